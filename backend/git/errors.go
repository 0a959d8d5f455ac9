package git

import (
	"belay/backend/fault"
	"belay/backend/git/internal/run"
)

// Failures that callers tell apart with [errors.Is].
const (
	ErrNotInstalled     = run.ErrNotInstalled
	ErrFailed           = run.ErrFailed
	ErrKilled           = run.ErrKilled
	ErrTimeout          = run.ErrTimeout
	ErrUnsafeValue      = run.ErrUnsafeValue
	ErrOutputTooLarge   = run.ErrOutputTooLarge
	ErrFolderMissing    = run.ErrFolderMissing
	ErrNotARepository   = run.ErrNotARepository
	ErrDubiousOwnership = run.ErrDubiousOwnership
	ErrLocked           = run.ErrLocked
	ErrNoIdentity       = run.ErrNoIdentity
	ErrSigningFailed    = run.ErrSigningFailed
	ErrNotDownloaded    = run.ErrNotDownloaded

	ErrTooOld          fault.Code = "git_too_old"
	ErrBare            fault.Code = "bare_repository"
	ErrUnknownRevision fault.Code = "unknown_revision"
	ErrBadName         fault.Code = "bad_name"
	ErrNotChanged      fault.Code = "not_changed"
)
