package settings

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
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
	if *into = T(number); err != nil || float64(*into) != number || *into < 1 || int(*into) > maxima[reflect.TypeFor[T]()] {
		// The decoder adds the key to an error of this type.
		return &json.UnmarshalTypeError{Value: string(text), Type: reflect.TypeFor[T]()}
	}
	return nil
}
