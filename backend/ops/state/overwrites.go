package state

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops/pathlist"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// Base is a tree that uncommitted work stands on, and that is left when the work is discarded.
type Base struct {
	ID   git.Hash
	Tree git.Tree
}

// HeadBase is HEAD's tree.
func (s *State) HeadBase() Base { return Base{ID: s.TreeID, Tree: s.Tree} }

// IndexBase counts what is staged as good as committed. There must be no conflict.
func (s *State) IndexBase(ctx context.Context) (Base, error) {
	edits := git.Index{}
	for _, path := range s.StagedPaths() {
		edits.Set(path, s.Index.Staged(path))
	}
	tree := git.Tree{}
	for path := range s.Index {
		tree[path] = s.Index.Staged(path)
	}
	id, err := s.Scratch.EditTree(ctx, s.TreeID, git.Selection{Entries: edits})
	return Base{ID: id, Tree: tree}, err
}

// At returns what the base has at each of paths.
func (b Base) At(paths []git.Path) git.Tree {
	objects := make(git.Tree, len(paths))
	for _, path := range paths {
		objects[path] = b.Tree[path]
	}
	return objects
}

// CheckOut makes paths as the base has them, on disk and in the index.
func (b Base) CheckOut(ctx context.Context, w *write.Writer, paths []git.Path) error {
	if len(paths) == 0 {
		return nil
	}
	// Stopping halfway would help nobody.
	ctx = context.WithoutCancel(ctx)
	if err := w.PutFiles(ctx, b.At(paths)); err != nil {
		return err
	}
	return w.SetIndexEntries(ctx, b.At(paths).Index())
}

// InTheWay lists the files and links that git destroys when it makes the written
// paths as they are in target: those at the paths, those inside a folder that
// must become a file, and those where a folder must go. Each is named as git knows it.
func (s *State) InTheWay(written []git.Path, target git.Tree) ([]git.Path, error) {
	isWritten := git.NewPathSet(written)
	var becomeFiles []git.Path
	for _, path := range written {
		if target[path].IsFile() {
			becomeFiles = append(becomeFiles, path)
		}
		if target[path].ID != "" {
			for folder := range path.Ancestors() {
				isWritten[folder] = true
			}
		}
	}
	listing, err := s.Scan(written, becomeFiles)
	if err != nil {
		return nil, err
	}
	becomesFile := git.NewPathSet(becomeFiles)
	var inTheWay []git.Path
	for _, path := range listing.Paths() {
		entry := listing[path]
		switch {
		case !isWritten[path] && !path.Within(becomesFile):
		case entry.Repository:
			return nil, recovery.ErrRepositoryInTheWay.With("path", path)
		case entry.Kind == disk.Opaque:
			return nil, recovery.ErrUnreadableInTheWay.With("path", path)
		case entry.Kind.HasContent():
			inTheWay = append(inTheWay, path)
		}
	}
	return s.AsGitNames(inTheWay), nil
}

// WithObstacles adds to paths the files that checking them out from base would destroy,
// such as those in a folder that stands where a deleted file was.
func (s *State) WithObstacles(base Base, paths []git.Path) ([]git.Path, error) {
	obstacles, err := s.InTheWay(paths, base.At(paths))
	return pathlist.Union(paths, obstacles), err
}

// LostFromIndex lists the paths whose staged content will exist nowhere once
// the index has taken edits and the rewritten files have been replaced.
func (s *State) LostFromIndex(ctx context.Context, edits git.Index, rewritten git.PathSet) ([]git.Path, error) {
	var lost []git.Path
	maybeOnDisk := git.Tree{}
	for path := range edits {
		staged := s.Index.Staged(path)
		switch {
		case !staged.IsFile(), staged == s.Tree[path], staged == edits.Staged(path):
		case rewritten[path]:
			lost = append(lost, path)
		default:
			maybeOnDisk[path] = staged
		}
	}
	notOnDisk, err := s.Differing(ctx, maybeOnDisk.Paths(), maybeOnDisk)
	return pathlist.Union(lost, notOnDisk), err
}

// EditsToward returns the index edits after which the index holds target.
func (s *State) EditsToward(target git.Tree) git.Index {
	edits := git.Index{}
	for path := range s.Index {
		if staged := s.Index.Staged(path); staged.ID == "" || staged != target[path] {
			edits.Set(path, target[path])
		}
	}
	for path, object := range target {
		if len(s.Index[path]) == 0 {
			edits.Set(path, object)
		}
	}
	return edits
}

// StagedPaths lists, in order, where the index differs from HEAD.
func (s *State) StagedPaths() []git.Path { return s.EditsToward(s.Tree).Paths() }

// IsTracked reports whether the index has a path.
func (s *State) IsTracked(path git.Path) bool { return len(s.Index[path]) > 0 }
