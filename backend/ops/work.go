package ops

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// work is the uncommitted paths, by where they differ. A path that is in
// conflict counts as staged.
type work struct{ staged, unstaged, untracked []git.Path }

// readWork leaves out what is inside submodules and nested repositories.
func (s *Site) readWork(ctx context.Context) (work, error) {
	status, err := s.Repo.Status(ctx)
	w := work{staged: s.editsToward(s.Tree).Paths()}
	for _, change := range status.Changes {
		switch {
		case s.committed[change.Path]:
		case change.Kind == git.Untracked:
			w.untracked = append(w.untracked, change.Path)
		case change.Unstaged && s.Index.Staged(change.Path).Mode != git.SubmoduleMode:
			w.unstaged = append(w.unstaged, change.Path)
		}
	}
	return w, err
}

// floor is what uncommitted work stands on, and what is left when it is cleared.
type floor struct {
	id   git.Hash
	tree git.Tree
}

func (s *Site) headFloor() floor { return floor{s.TreeID, s.Tree} }

// indexFloor counts what is staged as good as committed. There must be no conflict.
func (s *Site) indexFloor(ctx context.Context) (floor, error) {
	f, edits := floor{tree: git.Tree{}}, git.Index{}
	for path := range s.editsToward(s.Tree) {
		edits.Set(path, s.Index.Staged(path))
	}
	for path := range s.Index {
		f.tree[path] = s.Index.Staged(path)
	}
	var err error
	f.id, err = s.scratch.EditTree(ctx, s.TreeID, git.Selection{Entries: edits})
	return f, err
}

// under returns what the floor has at each of paths.
func (f floor) under(paths []git.Path) git.Tree {
	objects := make(git.Tree, len(paths))
	for _, path := range paths {
		objects[path] = f.tree[path]
	}
	return objects
}

// withCasualties adds the files that clearing paths would destroy, such as those
// in a folder that stands where a deleted file was.
func (s *Site) withCasualties(f floor, paths []git.Path) ([]git.Path, error) {
	victims, err := s.inTheWay(paths, f.under(paths))
	return sorted(paths, victims), err
}

// clearing makes paths as the floor has them, on disk and in the index.
func (f floor) clearing(paths []git.Path) step {
	return func(ctx context.Context, w *write.Writer) error {
		if len(paths) == 0 {
			return nil
		}
		// Stopping halfway would help nobody.
		ctx = context.WithoutCancel(ctx)
		if err := w.PutFiles(ctx, f.under(paths)); err != nil {
			return err
		}
		return w.SetIndexEntries(ctx, f.under(paths).Index())
	}
}

// bundle stores the uncommitted state of paths, in the scratch area.
func (s *Site) bundle(ctx context.Context, f floor, paths []git.Path) (b recovery.Bundle, err error) {
	listing, err := disk.Scan(s.Repo.Root(), paths, nil)
	if err != nil {
		return b, err
	}
	staged, onDisk := git.Selection{Entries: git.Index{}}, git.Selection{Entries: git.Index{}}
	for _, path := range paths {
		object := s.Index.Staged(path)
		if object != f.tree[path] {
			staged.Entries.Set(path, object)
		}
		if listing[path].Kind.HasContent() {
			onDisk.Files = append(onDisk.Files, path)
		} else if object.IsFile() && !s.Index.IsHidden(path) {
			onDisk.Entries[path] = nil
		}
	}
	b.Base = f.id
	if b.Staged, err = s.scratch.EditTree(ctx, b.Base, staged); err != nil {
		return b, err
	}
	b.Work, err = s.scratch.EditTree(ctx, b.Staged, onDisk)
	return b, err
}

// importObjects copies objects of the scratch area and the recovery store into
// the repository.
func (s *Site) importObjects(ctx context.Context, w *write.Writer, ids ...git.Hash) error {
	return w.ImportObjects(ctx, write.Import{From: []string{s.scratch.ObjectDir(), s.Points.ObjectDir()}, Roots: ids})
}
