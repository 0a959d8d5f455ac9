package state

import (
	"context"
	"io/fs"
	"maps"
	"os"

	"belay/backend/git"
	"belay/backend/ops/pathlist"
	"belay/backend/platform/disk"
)

// Written returns what an earlier step has left at a path, if it wrote or removed that.
func (s *State) Written(path git.Path) (object git.Object, isWritten bool) {
	if s.predicted == nil {
		return git.Object{}, false
	}
	object, isWritten = s.predicted.files[path]
	return object, isWritten
}

// Scan lists paths in the worktree, and with each of deep, all that is inside it. The
// listing may have other paths too.
func (s *State) Scan(paths, deep []git.Path) (disk.Listing, error) {
	listing, err := disk.Scan(s.Repo.Root(), paths, deep)
	if err != nil || s.predicted == nil {
		return listing, err
	}
	for path, object := range s.predicted.files {
		if !object.IsFile() && listing[path].Kind.HasContent() {
			delete(listing, path)
		}
	}
	for path, object := range s.predicted.files {
		if !object.IsFile() {
			continue
		}
		listing[path] = entryOf(object)
		for folder := range path.Ancestors() {
			if listing[folder].Kind != disk.Folder {
				listing[folder] = disk.Entry{Kind: disk.Folder}
			}
		}
	}
	return listing, nil
}

func entryOf(object git.Object) disk.Entry {
	const plain, executable fs.FileMode = 0o644, 0o755
	switch object.Mode {
	case git.LinkMode:
		return disk.Entry{Kind: disk.Link}
	case git.FileMode(executable):
		return disk.Entry{Kind: disk.File, Perm: executable}
	}
	return disk.Entry{Kind: disk.File, Perm: plain}
}

// Differing keeps the files whose content in the worktree is in none of the trees.
func (s *State) Differing(ctx context.Context, files []git.Path, trees ...git.Tree) ([]git.Path, error) {
	repo := s.Repo.Borrowing(s.Scratch.ObjectDir())
	for _, tree := range trees {
		matching, err := repo.FilesMatching(ctx, tree, s.unwritten(files))
		if err != nil {
			return nil, err
		}
		files = pathlist.Where(files, func(path git.Path) bool {
			if object, isWritten := s.Written(path); isWritten {
				return !object.IsFile() || object != tree[path]
			}
			return !matching[path]
		})
	}
	return files, nil
}

func (s *State) unwritten(paths []git.Path) []git.Path {
	return pathlist.Where(paths, func(path git.Path) bool {
		_, isWritten := s.Written(path)
		return !isWritten
	})
}

// EditTree returns the tree that a selection of the worktree's files makes of a commit or a tree.
func (s *State) EditTree(ctx context.Context, base git.Hash, selection git.Selection) (git.Hash, error) {
	return s.Scratch.EditTree(ctx, base, s.withWritten(git.Index{}, selection))
}

// TreeToCommit returns the tree that the index has once a selection is staged.
func (s *State) TreeToCommit(ctx context.Context, selection git.Selection) (git.Hash, error) {
	// A new repository has no index to copy over what an earlier step has left.
	if err := os.RemoveAll(s.Scratch.File()); err != nil {
		return "", err
	}
	if err := s.Scratch.CopyIndex(); err != nil {
		return "", err
	}
	predicted := git.Index{}
	if s.predicted != nil {
		for _, path := range s.predicted.present.Index.Differences(s.Index) {
			predicted[path] = s.Index[path]
		}
	}
	if err := s.Scratch.Stage(ctx, s.withWritten(predicted, selection)); err != nil {
		return "", err
	}
	return s.Scratch.WriteTree(ctx)
}

// withWritten adds a selection to entries. A file that an earlier step writes is not on
// disk yet, so it becomes an entry too.
func (s *State) withWritten(entries git.Index, selection git.Selection) git.Selection {
	maps.Copy(entries, selection.Entries)
	for _, path := range selection.Files {
		if object, isWritten := s.Written(path); isWritten {
			entries.Set(path, object)
		}
	}
	return git.Selection{Entries: entries, Files: s.unwritten(selection.Files)}
}
