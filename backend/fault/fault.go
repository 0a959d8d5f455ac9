// Package fault gives an error a stable code and a sentence that says what
// happened and what to do next.
package fault

import (
	"context"
	"errors"
	"strings"

	"belay/backend/message"
)

// Code names one kind of failure. It is an error itself, so a constant serves
// both as a sentinel for [errors.Is] and as the name of its sentence in the
// "error" section of the message catalog.
type Code string

// Codes for errors that arrive without one.
const (
	Unexpected Code = "unexpected"
	Cancelled  Code = "cancelled"
)

func (c Code) Error() string { return c.With().Error() }

// With fills the sentence's placeholders from alternating names and values.
func (c Code) With(pairs ...any) *Error {
	return &Error{Code: c, Message: message.Key("error." + c).With(pairs...)}
}

// Error is a failure in the form that crosses to the window.
type Error struct {
	Code    Code            `json:"code"`
	Message message.Message `json:"message"`
	// Detail is another program's own output. It can quote file content, so it
	// is for the user's eyes and is never part of the sentence.
	Detail string `json:"detail,omitempty"`
}

// Detailed attaches another program's output.
func (e *Error) Detailed(output string) *Error {
	return &Error{Code: e.Code, Message: e.Message, Detail: strings.TrimSpace(output)}
}

func (e *Error) Error() string { return e.Message.String() }

func (e *Error) Unwrap() error { return e.Code }

// From returns the outermost coded error in err's chain, or wraps err in one.
// It returns nil for nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	if code, ok := errors.AsType[Code](err); ok {
		return code.With()
	}
	if errors.Is(err, context.Canceled) {
		return Cancelled.With()
	}
	return Unexpected.With("cause", err)
}
