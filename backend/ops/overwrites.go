package ops

import (
	"context"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// inTheWay lists the files and links that git destroys when it makes the written
// paths as they are in target: those at the paths, those inside a folder that
// must become a file, and those where a folder must go.
func (s *Site) inTheWay(written []git.Path, target git.Tree) ([]git.Path, error) {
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
	listing, err := disk.Scan(s.Repo.Root(), written, becomeFiles)
	if err != nil {
		return nil, err
	}
	becomesFile := git.NewPathSet(becomeFiles)
	var victims []git.Path
	for _, path := range listing.Paths() {
		switch entry := listing[path]; {
		case !isWritten[path] && !path.Within(becomesFile):
		case entry.Repository:
			return nil, recovery.ErrRepositoryInTheWay.With("path", path)
		case entry.Kind == disk.Opaque:
			return nil, recovery.ErrUnreadableInTheWay.With("path", path)
		case entry.Kind.HasContent():
			victims = append(victims, path)
		}
	}
	return victims, nil
}

// uncommitted keeps the files whose content on disk is in none of the trees.
func (s *Site) uncommitted(ctx context.Context, files []git.Path, trees ...git.Tree) ([]git.Path, error) {
	for _, tree := range trees {
		committed, err := s.Repo.FilesMatching(ctx, tree, files)
		if err != nil {
			return nil, err
		}
		files = where(files, func(path git.Path) bool { return !committed[path] })
	}
	return files, nil
}

// lostFromIndex lists the paths whose staged content will exist nowhere once
// the index has taken edits and the rewritten files have been replaced.
func (s *Site) lostFromIndex(ctx context.Context, edits git.Index, rewritten git.PathSet) ([]git.Path, error) {
	staged := git.Tree{}
	var lost, maybeOnDisk []git.Path
	for path := range edits {
		switch object := s.Index.Staged(path); {
		case !object.IsFile(), object == s.Tree[path], object == edits.Staged(path):
		case rewritten[path]:
			lost = append(lost, path)
		default:
			staged[path], maybeOnDisk = object, append(maybeOnDisk, path)
		}
	}
	notOnDisk, err := s.uncommitted(ctx, maybeOnDisk, staged)
	return sorted(lost, notOnDisk), err
}

// editsToward returns the index edits after which the index holds target.
func (s *Site) editsToward(target git.Tree) git.Index {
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
