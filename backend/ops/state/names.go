package state

import (
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops/pathlist"
	"belay/backend/platform/disk"
)

// This file is for a disk that ignores case or Unicode form, where a name can lead to a file
// that git knows by another.

// ErrCollision refuses to act on a path that only seems edited. See [git.Change.CollidesWith].
const ErrCollision fault.Code = "collision"

// CheckOwnFile refuses a change whose file holds another tracked path. To commit it would
// replace its content with the other's, and to write it would replace the other's file.
func CheckOwnFile(change git.Change) error {
	if change.CollidesWith == "" {
		return nil
	}
	return ErrCollision.With("path", change.Path, "other", change.CollidesWith)
}

// Reasons why a ref cannot be moved.
const (
	ErrRefsAlike      fault.Code = "refs_alike"
	ErrHeadMisspelled fault.Code = "head_misspelled"
)

// CheckSpellings refuses to move a branch or a tag, or to switch to a branch, while another
// name leads to the same file. Packed refs can be so, and so can HEAD after `git switch Main`.
func (s *State) CheckSpellings(moving []git.RefName, next git.Head) error {
	spelling := s.Repo.RefSpelling()
	used := slices.Clone(moving)
	if next.Branch != s.Head.Branch {
		used = append(used, next.Branch)
	}
	isMisspelled := s.Head.Commit != "" && s.Refs.Find(s.Head.Branch).Name == ""

	for _, ref := range s.Refs {
		if ref.Name.Kind() == git.RemoteBranch {
			continue
		}
		isAlike := func(name git.RefName) bool { return spelling.AreAlike(name, ref.Name) }
		if isMisspelled && isAlike(s.Head.Branch) && (slices.Contains(moving, ref.Name) || slices.Contains(moving, s.Head.Branch)) {
			return ErrHeadMisspelled.With("typed", s.Head.Branch.Short(), "branch", ref.Name.Short())
		}
		if i := slices.IndexFunc(used, isAlike); i >= 0 {
			return ErrRefsAlike.With("name", used[i].Short(), "other", ref.Name.Short())
		}
	}
	return nil
}

// Spellings returns the other paths under which a point may have the files at paths: git's
// name for each, and the disk's.
func (s *State) Spellings(paths []git.Path) []git.Path {
	names := disk.NewNames(s.Repo.Root(), s.Index)
	var others []git.Path
	for _, path := range paths {
		others = append(others, names.Of(path), names.OnDisk(path))
	}
	return pathlist.Union(pathlist.Without(others, paths))
}

// AsGitNames returns, in order, the paths by which git knows the files at paths.
func (s *State) AsGitNames(paths []git.Path) []git.Path {
	names := disk.NewNames(s.Repo.Root(), s.Index)
	var known []git.Path
	for _, path := range paths {
		if _, isWritten := s.Written(path); isWritten {
			known = append(known, path)
			continue
		}
		name := names.Of(path)
		if object, isWritten := s.Written(name); !isWritten || object.IsFile() {
			known = append(known, name)
		}
	}
	return pathlist.Union(known)
}
