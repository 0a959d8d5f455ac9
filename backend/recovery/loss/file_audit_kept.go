package loss

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
)

// withoutKept leaves out the work that the operation has committed, stashed or set aside.
func (a fileAudit) withoutKept(ctx context.Context, files []changedFile) ([]changedFile, error) {
	isCommitted, isStashed, err := a.takenPaths(ctx)
	if err != nil {
		return nil, err
	}
	isSetAside, err := a.op.SetAside()
	if err != nil {
		return nil, err
	}
	var wasToBeCommitted map[git.Version]bool
	if a.op.Committing != nil && len(isCommitted) > 0 {
		if wasToBeCommitted, err = a.op.Committing.Recorded(ctx, a.op.Scope.Paths); err != nil {
			return nil, err
		}
	}

	inScope := git.NewPathSet(a.op.Scope.Paths)
	return slices.DeleteFunc(files, func(file changedFile) bool {
		asSaved := git.Version{Path: file.path, ID: git.Hash(file.was.Content)}
		asConverted := git.Version{Path: file.path, ID: file.wasID}
		switch {
		case isStashed[file.path], isSetAside[asSaved]:
			return true
		case file.committed == file.base:
			return false
		case file.committed.ID == file.wasID:
			return true
		case a.op.Committing != nil && inScope[file.path]:
			// A formatter changes what is committed, and a commit of some lines takes only those.
			return isCommitted[file.path] && wasToBeCommitted[asConverted]
		}
		return isCommitted[file.path]
	}), nil
}

// takenPaths lists what the commits made since the baseline have changed, and what the
// stashes that were made on purpose have.
func (a fileAudit) takenPaths(ctx context.Context) (committed, stashed git.PathSet, err error) {
	now, err := readRefState(ctx, a.st)
	if err != nil {
		return nil, nil, err
	}
	was, err := snapshot.ReadShared(ctx, a.st, a.op.Before.Snapshot)
	if err != nil {
		return nil, nil, err
	}
	commits, err := now.committedSince(ctx, a.op.Before, was)
	if err != nil {
		return nil, nil, err
	}
	if committed, err = now.pathsChangedBy(ctx, commits); err != nil {
		return nil, nil, err
	}
	if !a.areNewStashesMeant() {
		return committed, nil, nil
	}

	var stashes []git.Revision
	for _, stash := range snapshot.StashesNotIn(now.stashes, was.Stashes) {
		stashes = append(stashes, commitsOf(stash)...)
	}
	stashed, err = now.pathsChangedBy(ctx, stashes)
	return committed, stashed, err
}

// areNewStashesMeant is true of the operation's own stashes, and of the user's during a
// transfer. If that did not complete, a hook may have had no chance to pop its stash.
func (a fileAudit) areNewStashesMeant() bool {
	return a.op.Scope.Stashes || a.op.RanToItsEnd && a.op.LeftQueue
}
