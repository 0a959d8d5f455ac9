package plan

import (
	"encoding/json"

	"belay/backend/git"
)

// RefValue is the id that a ref holds. It is empty if there is no such ref, which
// JSON writes as null.
type RefValue git.Hash

// UnknownRefValue stands for an object that is yet to be made. JSON leaves it out.
const UnknownRefValue RefValue = "unknown"

// IsUnknown reports whether the id cannot be known before the operation has run.
func (v RefValue) IsUnknown() bool { return v == UnknownRefValue }

// IsZero tells encoding/json which value to leave out.
func (v RefValue) IsZero() bool { return v.IsUnknown() }

// MarshalJSON implements [json.Marshaler].
func (v RefValue) MarshalJSON() ([]byte, error) {
	if v == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(v))
}

// RefUpdate is a ref that an operation makes, moves or deletes.
type RefUpdate struct {
	Name git.RefName `json:"name"`
	// From is unknown only in a later step of a plan.
	From RefValue `json:"from,omitzero" ts_type:"string | null | undefined"`
	To   RefValue `json:"to,omitzero" ts_type:"string | null | undefined"`
	// Tree is the one that the ref will have. It is empty if a conflict comes first.
	Tree git.Hash `json:"tree,omitempty"`
}

// RemoteEffect is a ref that an operation makes, moves or deletes on a server.
type RemoteEffect struct {
	Remote string      `json:"remote"`
	Name   git.RefName `json:"name"`
	From   RefValue    `json:"from,omitzero" ts_type:"string | null | undefined"`
	To     RefValue    `json:"to,omitzero" ts_type:"string | null | undefined"`
	// Forced is set if it may drop commits there.
	Forced bool `json:"forced"`
	// Reversible is set if Undo can take it back, for as long as nobody has built on it.
	Reversible bool `json:"reversible"`
}
