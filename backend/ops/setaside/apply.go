package setaside

import (
	"context"
	"maps"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const (
	noteReturnConflict message.Key = "note.return_conflict"
	noteUnstaged       message.Key = "note.comes_back_unstaged"
)

// Merged is uncommitted work merged into another state: once for what is staged, and
// once for what is on disk.
type Merged struct{ Staged, Work git.Merged }

// Merge merges a bundle into two trees, one for the index and one for the files.
func Merge(ctx context.Context, s *state.State, bundle recovery.Bundle, staged, work git.Hash) (merged Merged, err error) {
	// A new file stays where the user put it, even if its folder was renamed.
	const config = "merge.directoryRenames=false"
	if merged.Staged, err = s.Scratch.MergeTrees(ctx, bundle.Base, staged, bundle.Staged, config); err != nil {
		return Merged{}, err
	}
	merged.Work, err = s.Scratch.MergeTrees(ctx, bundle.Base, work, bundle.Work, config)
	return merged, err
}

// DescribeConflicts warns of what will not come back as it was.
func (m Merged) DescribeConflicts(preview *plan.Preview) {
	conflicts := m.Work.ConflictedPaths()
	if len(conflicts) > 0 && len(preview.Conflicts) == 0 {
		preview.Conflicts = conflicts
		preview.Warn(pathlist.Sentence(noteReturnConflict, conflicts))
	}
	if unstaged := pathlist.Without(m.Staged.ConflictedPaths(), conflicts); len(unstaged) > 0 {
		preview.Warn(pathlist.Sentence(noteUnstaged, unstaged))
	}
}

// Application is the changes that apply a bundle to the worktree, with whatever
// uncommitted work that has by now.
type Application struct {
	Merged
	// Before is the worktree as a tree.
	Before git.Hash
	// Overwrites are files in the way that took no part in the merge.
	Overwrites []git.Path

	state *state.State
	files git.Tree
	index git.Index
}

// Plan works out how a bundle applies to a state.
func Plan(ctx context.Context, s *state.State, bundle recovery.Bundle) (*Application, error) {
	incoming, err := s.Scratch.ChangedEntries(ctx, bundle.Base, bundle.Work)
	if err != nil {
		return nil, err
	}
	present, err := s.InTheWay(incoming.Paths(), incoming)
	if err != nil {
		return nil, err
	}
	work, err := s.Work(ctx)
	if err != nil {
		return nil, err
	}
	local := pathlist.Union(work.Staged, work.Unstaged, present)
	now, err := Bundle(ctx, s, s.HeadBase(), local)
	if err != nil {
		return nil, err
	}

	a := &Application{state: s, Before: now.Work}
	if a.Merged, err = Merge(ctx, s, bundle, now.Staged, now.Work); err != nil {
		return nil, err
	}
	if a.files, err = s.Scratch.ChangedEntries(ctx, now.Work, a.Work.Tree); err != nil {
		return nil, err
	}
	staged, err := s.Scratch.ChangedEntries(ctx, now.Staged, a.Staged.Tree)
	if err != nil {
		return nil, err
	}
	a.index = staged.Index()
	for path := range a.Staged.Conflicts {
		delete(a.index, path)
	}

	inTheWay, err := s.InTheWay(a.files.Paths(), a.files)
	if err != nil {
		return nil, err
	}
	isWritten := collidesWith(a.files)
	isLocal := git.NewPathSet(local)
	isEdited := git.NewPathSet(work.Unstaged)
	a.Overwrites = pathlist.Where(inTheWay, func(path git.Path) bool {
		if isWritten(path) {
			return !isLocal[path] && (!s.IsTracked(path) || s.Index.IsHidden(path))
		}
		// It is in the way under another spelling, of which the merge knows nothing. A file
		// with no edits may give way to a conflict, which the user is going to look at.
		return isEdited[path] || !s.IsTracked(path) || a.Work.Conflicts[lookalikeIn(a.files, path)] == nil
	})
	return a, nil
}

// Paths lists all that it touches.
func (a *Application) Paths() []git.Path {
	return pathlist.Union(a.files.Paths(), a.index.Paths(), a.Work.Conflicts.Paths(), a.Overwrites)
}

// ApplyStash writes the changes, for a bundle that came from this stash, or from none.
func (a *Application) ApplyStash(ctx context.Context, w *write.Writer, stash git.Hash) error {
	conflict, err := a.write(ctx, w, nil)
	if err != nil {
		return err
	}
	if conflict != nil {
		conflict.Stash = stash
	}
	pending := a.state.Pending
	pending.Conflict = conflict
	return a.state.Points.Pending.Write(pending)
}

// Predict makes the changes in the next state. A conflict counts as resolved.
func (a *Application) Predict(next state.Next) {
	for _, path := range a.Overwrites {
		next.PutFiles(git.Tree{path: {}})
	}
	next.PutFiles(a.files)
	next.SetIndexEntries(a.index)
}

// write leaves each conflict in the index, as git would, and returns how to stage
// it once it is resolved. It writes all files but those of except.
func (a *Application) write(ctx context.Context, w *write.Writer, except []git.Path) (conflict *recovery.ApplyConflict, _ error) {
	files := maps.Clone(a.files)
	for _, path := range except {
		delete(files, path)
	}
	index := maps.Clone(a.index)
	if len(a.Work.Conflicts) > 0 {
		conflict = &recovery.ApplyConflict{Head: a.state.Head.Commit, Index: git.Index{}}
	}
	for path, stages := range a.Work.Conflicts {
		wanted, isEdited := index[path]
		if !isEdited {
			wanted = a.state.Index[path]
		}
		conflict.Index[path] = wanted
		index[path] = stages
	}

	if err := a.state.ImportObjects(ctx, w, BlobsOf(files.Index(), index, a.index)...); err != nil {
		return nil, err
	}
	if err := w.PutFiles(ctx, files); err != nil {
		return nil, err
	}
	return conflict, w.SetIndexEntries(ctx, index)
}

// BlobsOf lists the objects that a repository needs before it can take these entries.
func BlobsOf(indexes ...git.Index) (ids []git.Hash) {
	for _, index := range indexes {
		for _, entries := range index {
			for _, entry := range entries {
				if entry.IsFile() && !entry.IntentToAdd {
					ids = append(ids, entry.ID)
				}
			}
		}
	}
	return ids
}
