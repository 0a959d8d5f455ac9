package settings

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"belay/backend/fault"
)

// Count is a whole number from 1 to a maximum. Zero would expire every point. It may
// be in quotes, or have a decimal point.
type Count int

// Size is a [Count] that may be larger.
type Size int

// MaxSize is the largest [Size].
const MaxSize = 1_000_000_000

var maxima = map[reflect.Type]int{reflect.TypeFor[Count](): 100_000, reflect.TypeFor[Size](): MaxSize}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *Count) UnmarshalJSON(text []byte) error { return readNumber(c, text) }

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Size) UnmarshalJSON(text []byte) error { return readNumber(s, text) }

func readNumber[T ~int](into *T, text []byte) error {
	if string(text) == "null" {
		return nil
	}
	number, err := strconv.ParseFloat(strings.Trim(string(text), `" `), 64)
	*into = T(number)
	isWhole := err == nil && float64(*into) == number
	if !isWhole || *into < 1 || int(*into) > maxima[reflect.TypeFor[T]()] {
		// The decoder adds the key to an error of this type.
		return &json.UnmarshalTypeError{Value: string(text), Type: reflect.TypeFor[T]()}
	}
	return nil
}

// ErrBadContext refuses a context in which the tools alone would not fit.
const ErrBadContext fault.Code = "bad_context_size"

const minTokens = 4096

// Tokens is the size of a model's context, or 0 to go by the server.
type Tokens int

// ParseTokens takes a number as people type it, such as "8,192" or "32k", or nothing.
func ParseTokens(typed string) (Tokens, error) {
	compact := strings.NewReplacer(",", "", " ", "").Replace(typed)
	digits, isThousands := strings.CutSuffix(strings.ToLower(compact), "k")
	number, err := strconv.ParseFloat(cmp.Or(digits, "0"), 64)
	if isThousands {
		number *= 1024
	}
	isInRange := number >= minTokens && number <= MaxSize
	if err != nil || number != 0 && !isInRange {
		return 0, ErrBadContext.With("value", typed, "limit", minTokens)
	}
	return Tokens(number), nil
}

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Tokens) UnmarshalJSON(text []byte) (err error) {
	*t, err = ParseTokens(strings.Trim(strings.TrimPrefix(string(text), "null"), `"`))
	return err
}
