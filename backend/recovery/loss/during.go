package loss

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Operation is one of Belay's own, which has just ended.
type Operation struct {
	Title  message.Message
	Before Baseline
	After  snapshot.Snapshot
	Scope  snapshot.Scope
	// RanToItsEnd is set if it did as previewed. The user has then agreed to what it
	// removed within its scope.
	RanToItsEnd bool
	// LeftQueue is set if others could write while it ran.
	LeftQueue bool
	// Committing is nil unless it was to commit chosen files.
	Committing *Committing
	// SetAside returns the files that wait to be put back, each with its saved content.
	// It is called only if a file seems lost.
	SetAside func() (map[git.Version]bool, error)
}

// Committing describes the commits of chosen files that an operation was to make.
type Committing struct {
	// Paths are in the scope only because a hook may rewrite them. A commit writes no file itself.
	Paths []git.Path
	// Recorded returns the versions of some paths that were to be committed.
	Recorded func(context.Context, []git.Path) (map[git.Version]bool, error)
}

// During finds the work that disappeared, unasked, while an operation ran. If it cannot
// check everything, it returns what it has found with the error. The caller holds the
// storage's lock.
func During(ctx context.Context, st *storage.Storage, op Operation) (Loss, error) {
	lost, refsErr := refsLostDuring(ctx, st, op)
	lost.During = &op.Title
	filesErr := fileAudit{st: st, op: op}.addLostFiles(ctx, &lost)
	return lost, errors.Join(refsErr, filesErr)
}

// refsLostDuring leaves out what an operation that ran to its end was meant to remove.
// If it left the queue, the refs were moved by others, who have answered for that.
func refsLostDuring(ctx context.Context, st *storage.Storage, op Operation) (Loss, error) {
	if op.LeftQueue || op.Before.Snapshot.Shared == op.After.Shared {
		return Loss{}, nil
	}
	was, err := snapshot.ReadShared(ctx, st, op.Before.Snapshot)
	if err != nil {
		return Loss{}, err
	}
	is, err := snapshot.ReadShared(ctx, st, op.After)
	if err != nil {
		return Loss{}, err
	}

	suspects := snapshot.Shared{Refs: was.Refs}
	maps.DeleteFunc(suspects.Refs, func(name git.RefName, tip git.Hash) bool {
		isMeant := op.RanToItsEnd && slices.Contains(op.Scope.Refs, name)
		return isMeant || name.Kind() != git.Branch || is.Refs[name] == tip
	})
	areStashesMeant := op.RanToItsEnd && op.Scope.Stashes
	if !areStashesMeant {
		suspects.Stashes = snapshot.StashesNotIn(was.Stashes, is.Stashes)
	}
	if len(suspects.Refs) == 0 && len(suspects.Stashes) == 0 {
		return Loss{}, nil
	}
	return lostRefs(ctx, st, suspects, is, func(time.Time) []snapshot.Snapshot { return nil })
}
