package snapshot

import (
	"bytes"
	"encoding/json"
)

// OneOrMore is a list that earlier versions of a record had as a single object.
type OneOrMore[T any] []T

// UnmarshalJSON implements [json.Unmarshaler].
func (list *OneOrMore[T]) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("{")) {
		*list = make([]T, 1)
		return json.Unmarshal(text, &(*list)[0])
	}
	return json.Unmarshal(text, (*[]T)(list))
}
