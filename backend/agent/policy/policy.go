// Package policy decides what a model may see. Every file's content reaches one
// through a [Reader], and every other text of a repository through a [Redactor].
package policy

import (
	"belay/backend/fault"
	"belay/backend/platform/sensitive"
)

// Reasons to withhold a file's content.
const (
	ErrSecret     fault.Code = "secret_withheld"
	ErrNotSharing fault.Code = "content_not_shared"
	ErrOutside    fault.Code = "path_outside"
	ErrUnlisted   fault.Code = "file_unlisted"
	ErrNotAFile   fault.Code = "not_a_file"
	ErrBinary     fault.Code = "file_binary"
	ErrTooLarge   fault.Code = "file_too_large"
)

// Policy is the user's part of the rules. Names and commit messages are not
// content.
type Policy struct {
	ShareContent bool
	Secrets      sensitive.Patterns
}
