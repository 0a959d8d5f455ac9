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

// ErrHeadMisspelled is for after `git switch Main`, which leads to main under another name.
const ErrHeadMisspelled fault.Code = "head_misspelled"

// CheckHeadSpelling refuses to move the current branch while HEAD spells it in another way
// than git lists it. A commit would then rename it, and deleting it would be allowed.
func (s *State) CheckHeadSpelling(moving []git.RefName) error {
	if s.Head.Commit == "" || s.Refs.Find(s.Head.Branch).Name != "" {
		return nil
	}
	spelling := s.Repo.RefSpelling()
	isCurrent := func(name git.RefName) bool { return spelling.Excludes(name, s.Head.Branch) }
	for _, ref := range s.Refs {
		if isCurrent(ref.Name) && slices.ContainsFunc(moving, isCurrent) {
			return ErrHeadMisspelled.With("typed", s.Head.Branch.Short(), "branch", ref.Name.Short())
		}
	}
	return nil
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
