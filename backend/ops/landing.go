package ops

import (
	"context"
	"maps"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const (
	noteReturnConflict message.Key = "note.return_conflict"
	noteUnstaged       message.Key = "note.comes_back_unstaged"
)

// mergedBundle is uncommitted work merged into another state: once for what is
// staged, and once for what is on disk.
type mergedBundle struct{ staged, work git.Merged }

func (s *Site) mergeBundle(ctx context.Context, b recovery.Bundle, staged, work git.Hash) (m mergedBundle, err error) {
	// A new file stays where the user put it, even if its folder was renamed.
	const config = "merge.directoryRenames=false"
	if m.staged, err = s.scratch.MergeTrees(ctx, b.Base, staged, b.Staged, config); err != nil {
		return m, err
	}
	m.work, err = s.scratch.MergeTrees(ctx, b.Base, work, b.Work, config)
	return m, err
}

func (m mergedBundle) describe(preview *plan.Preview) {
	conflicts := m.work.ConflictedPaths()
	if len(conflicts) > 0 && len(preview.Conflicts) == 0 {
		preview.Conflicts = conflicts
		preview.Warn(about(noteReturnConflict, conflicts))
	}
	if unstaged := without(m.staged.ConflictedPaths(), conflicts); len(unstaged) > 0 {
		preview.Warn(about(noteUnstaged, unstaged))
	}
}

// landing is the changes that put a bundle on top of the worktree as it is,
// with whatever uncommitted work it has by now.
type landing struct {
	mergedBundle
	site *Site
	// from is the worktree as a tree.
	from  git.Hash
	files git.Tree
	index git.Index
	// lost are files in the way that took no part in the merge.
	lost []git.Path
	// stash is the one that the bundle came from, if any.
	stash git.Hash
}

func (s *Site) planLanding(ctx context.Context, b recovery.Bundle) (*landing, error) {
	incoming, err := s.scratch.ChangedEntries(ctx, b.Base, b.Work)
	if err != nil {
		return nil, err
	}
	present, err := s.inTheWay(incoming.Paths(), incoming)
	if err != nil {
		return nil, err
	}
	w, err := s.readWork(ctx)
	if err != nil {
		return nil, err
	}
	local := sorted(w.staged, w.unstaged, present)
	now, err := s.bundle(ctx, s.headFloor(), local)
	if err != nil {
		return nil, err
	}

	l := &landing{site: s, from: now.Work}
	if l.mergedBundle, err = s.mergeBundle(ctx, b, now.Staged, now.Work); err != nil {
		return nil, err
	}
	if l.files, err = s.scratch.ChangedEntries(ctx, now.Work, l.work.Tree); err != nil {
		return nil, err
	}
	staged, err := s.scratch.ChangedEntries(ctx, now.Staged, l.staged.Tree)
	if err != nil {
		return nil, err
	}
	l.index = staged.Index()
	maps.DeleteFunc(l.index, func(path git.Path, _ []git.IndexEntry) bool { return l.staged.Conflicts[path] != nil })

	victims, err := s.inTheWay(l.files.Paths(), l.files)
	l.lost = where(without(victims, local), func(path git.Path) bool { return len(s.Index[path]) == 0 || s.Index.IsHidden(path) })
	return l, err
}

func (l *landing) paths() []git.Path {
	return sorted(l.files.Paths(), l.index.Paths(), l.work.Conflicts.Paths(), l.lost)
}

// apply leaves each conflict in the index, as git would, and notes in pending how
// to stage it once it is resolved. It writes all files but those of except.
func (l *landing) apply(ctx context.Context, w *write.Writer, pending *recovery.Pending, except []git.Path) error {
	files, index := maps.Clone(l.files), maps.Clone(l.index)
	for _, path := range except {
		delete(files, path)
	}
	pending.Conflict = nil
	if len(l.work.Conflicts) > 0 {
		pending.Conflict = &recovery.ApplyConflict{Head: l.site.Head.Commit, Stash: l.stash, Index: git.Index{}}
	}
	for path, stages := range l.work.Conflicts {
		wanted, isEdited := index[path]
		if !isEdited {
			wanted = l.site.Index[path]
		}
		pending.Conflict.Index[path], index[path] = wanted, stages
	}

	if err := l.site.importObjects(ctx, w, blobsOf(files.Index(), index, l.index)...); err != nil {
		return err
	}
	if err := w.PutFiles(ctx, files); err != nil {
		return err
	}
	return w.SetIndexEntries(ctx, index)
}

func blobsOf(indexes ...git.Index) (ids []git.Hash) {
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

// landingInProgress is nil unless the conflicts in the index are a landing's.
func (s *Site) landingInProgress() *recovery.ApplyConflict {
	return s.Pending.ConflictAt(s.Head.Commit, s.Stop, s.conflicts())
}
