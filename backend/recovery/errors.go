package recovery

import (
	"belay/backend/fault"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Failures of the store.
const (
	// ErrNotSaved means that a point could not be saved, so nothing may be changed.
	ErrNotSaved     fault.Code = "recovery_not_saved"
	ErrUnknownPoint fault.Code = "unknown_point"
	ErrUnreadable              = storage.ErrUnreadable
	ErrNewerFormat             = storage.ErrNewerFormat
	// ErrDiskFull stops the automatic points, so that the user's own writes still succeed.
	ErrDiskFull fault.Code = "disk_nearly_full"
	// ErrDamaged means that the repository lacks something, which the store may have.
	ErrDamaged fault.Code = "repository_damaged"
	// ErrNotMirrored means that a point is saved only inside the project.
	ErrNotMirrored fault.Code = "not_mirrored"
	// ErrPointInUse keeps the point of an operation that has not ended.
	ErrPointInUse fault.Code = "point_in_use"
	// ErrInNoPoint refuses to purge a path that no point has.
	ErrInNoPoint fault.Code = "in_no_point"
)

// Refusals of a change that no point could take back. An operation and the way back
// from it give the same ones.
const (
	// ErrBusy refuses to move HEAD from under a merge or a rebase.
	ErrBusy fault.Code = "operation_in_progress"
	// ErrCheckedOut refuses to move a branch from under a worktree's files.
	ErrCheckedOut fault.Code = "checked_out"
	// ErrFolderTaken refuses to make a folder, as for a worktree or a clone, where something else is.
	ErrFolderTaken fault.Code = "folder_taken"
	// ErrRepositoryInTheWay refuses to replace a nested repository, which no point holds.
	ErrRepositoryInTheWay = manifest.ErrRepositoryInTheWay
	// ErrUnreadableInTheWay refuses to replace what cannot be saved.
	ErrUnreadableInTheWay = manifest.ErrUnreadableInTheWay
	// ErrChangedMeanwhile refuses to replace a file that was written after it was saved.
	ErrChangedMeanwhile = manifest.ErrChangedMeanwhile
)
