package recovery

import (
	"context"
	"maps"
	"slices"

	"belay/backend/git"
)

// Aftermath is what an operation has left that the user must be told of.
type Aftermath struct {
	// HalfDone is set if it did not complete, but had already changed something.
	HalfDone bool
	// Loss is the point that holds what disappeared while it ran, if anything did.
	Loss *Point
}

// Committing describes the commits of chosen files that an operation was to make. It
// is nil if there are none.
type Committing struct {
	// Paths are in the scope only because a hook may rewrite them. A commit writes no file itself.
	Paths []git.Path
	// Recorded returns the versions of some paths that were to be committed.
	Recorded func(context.Context, []git.Path) (map[git.Version]bool, error)
}

// isHalfDone judges an operation that did not complete. If its effect cannot be
// read, the worst is assumed.
func (s *Store) isHalfDone(ctx context.Context, entry Entry, isCommit bool) (isHalfDone, isEmpty bool) {
	done, err := s.effectOf(ctx, []Entry{entry})
	switch {
	case err != nil:
		return true, false
	case done.isEmpty():
		return false, true
	case entry.LeftQueue:
		return false, false // the changes are those of other operations
	case isCommit:
		// These were changed by a formatter, or by the user while the hook ran.
		done.files, done.index = nil, nil
	}
	return !done.isEmpty(), false
}

// noticeLossDuring compares the end of an operation with its point, and adds a point
// for the work that has gone. It returns nil if none has.
func (s *Store) noticeLossDuring(ctx context.Context, entry Entry, committing *Committing) (*Point, error) {
	before, err := s.points.read(entry.ID)
	if err != nil {
		return nil, err
	}

	var loss Loss
	if entry.LeftQueue {
		// Other operations, and saves, have accounted for all that came before them.
		before, _ = s.baseline(s.newest(isOf(entry.Worktree)), isOf(entry.Worktree))
	} else if loss, err = s.refsLostDuring(ctx, entry, before); err != nil {
		return nil, err
	}
	files := fileAudit{store: s, entry: entry, before: before, committing: committing}
	if err := files.addMissing(ctx, &loss); err != nil || loss.isEmpty() {
		return nil, err
	}

	loss.During = &entry.Title
	before.Loss = &loss
	added, err := s.addLoss(before, entry.Ended)
	if err != nil {
		return nil, err
	}
	return &added, nil
}

// refsLostDuring leaves out what an operation that ran to its end was meant to remove.
func (s *Store) refsLostDuring(ctx context.Context, entry Entry, before Point) (Loss, error) {
	if before.Snapshot.Refs == entry.After.Refs {
		return Loss{}, nil
	}
	was, err := s.readShared(ctx, before.Snapshot)
	if err != nil {
		return Loss{}, err
	}
	is, err := s.readShared(ctx, *entry.After)
	if err != nil {
		return Loss{}, err
	}

	maps.DeleteFunc(was.Refs, func(name git.RefName, tip git.Hash) bool {
		isMeant := entry.ranToItsEnd() && slices.Contains(entry.Scope.Refs, name)
		return isMeant || name.Kind() != git.Branch || is.Refs[name] == tip
	})
	was.Stashes = lacking(was.Stashes, is.Stashes)
	if entry.ranToItsEnd() && entry.Scope.Stashes {
		was.Stashes = nil
	}
	if len(was.Refs)+len(was.Stashes) == 0 {
		return Loss{}, nil
	}
	return s.lostOf(ctx, was, before.Time)
}
