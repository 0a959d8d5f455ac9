package state

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/ops/pathlist"
)

// Status lists the uncommitted changes. Nothing else in the result is to be relied on.
func (s *State) Status(ctx context.Context) (git.Status, error) {
	status, err := s.Repo.Status(ctx)
	if err != nil || s.predicted == nil {
		return status, err
	}
	changes, err := s.predictChanges(ctx, status)
	return git.Status{Changes: changes}, err
}

// predictChanges looks only at the paths that are changed now, and those that a step has touched.
func (s *State) predictChanges(ctx context.Context, present git.Status) ([]git.Change, error) {
	paths := slices.Concat(s.predicted.files.Paths(), s.predicted.present.Index.Differences(s.Index), s.StagedPaths())
	for _, change := range present.Changes {
		paths = append(paths, change.Paths()...)
	}
	paths = pathlist.Union(paths)
	listing, err := s.Scan(paths, nil)
	if err != nil {
		return nil, err
	}
	staged := git.Tree{}
	for _, path := range paths {
		staged[path] = s.Index.Staged(path)
	}
	differing, err := s.Differing(ctx, paths, staged)
	if err != nil {
		return nil, err
	}
	isDiffering := git.NewPathSet(differing)

	var changes []git.Change
	for _, path := range paths {
		now, _ := present.Find(path) // it need not be changed now
		change := s.changeAt(path, now, listing[path].Kind.HasContent(), isDiffering[path])
		if change.Kind != "" {
			changes = append(changes, change)
		}
	}
	return s.withRenames(ctx, changes)
}

// changeAt returns a change with no kind if there is none. now is the path's present change.
func (s *State) changeAt(path git.Path, now git.Change, exists, differsFromIndex bool) git.Change {
	isCommitted := s.Tree[path].ID != ""
	if len(s.Index[path]) == 0 {
		switch {
		case isCommitted:
			return git.Change{Path: path, Kind: git.Deleted, Staged: true}
		case exists:
			return git.Change{Path: path, Kind: git.Untracked}
		case now.Kind == git.Nested:
			return now
		}
		return git.Change{}
	}

	staged := s.Index.Staged(path)
	change := git.Change{Path: path, Kind: git.Modified, Staged: staged != s.Tree[path]}
	if !isCommitted {
		change.Kind = git.Added
	}
	switch {
	case staged.Mode == git.SubmoduleMode:
		change.Unstaged = now.Unstaged
	case s.Index.IsHidden(path):
	case !exists:
		change.Kind = git.Deleted
		change.Unstaged = true
	default:
		change.Unstaged = differsFromIndex
	}
	if !change.Staged && !change.Unstaged {
		return git.Change{}
	}
	return change
}

// withRenames joins the two ends of each staged rename, as git's status does.
func (s *State) withRenames(ctx context.Context, changes []git.Change) ([]git.Change, error) {
	hasStagedDeletion := slices.ContainsFunc(changes, func(change git.Change) bool { return change.Staged && change.Kind == git.Deleted })
	if !hasStagedDeletion {
		return changes, nil
	}
	index, err := s.IndexBase(ctx)
	if err != nil {
		return nil, err
	}
	files, err := s.Scratch.DifferingFiles(ctx, s.TreeID, index.ID)
	if err != nil {
		return nil, err
	}
	originalOf := map[git.Path]git.Path{}
	isOriginal := git.PathSet{}
	for _, file := range files {
		if file.OriginalPath != "" {
			originalOf[file.Path] = file.OriginalPath
			isOriginal[file.OriginalPath] = true
		}
	}
	changes = slices.DeleteFunc(changes, func(change git.Change) bool { return isOriginal[change.Path] })
	for i, change := range changes {
		changes[i].OriginalPath = originalOf[change.Path]
		if originalOf[change.Path] != "" && change.Kind == git.Added {
			changes[i].Kind = git.Renamed
		}
	}
	return changes, nil
}

// Work is the uncommitted paths, by where they differ. A path that is in conflict counts as staged.
type Work struct{ Staged, Unstaged, Untracked []git.Path }

// Work leaves out what is inside submodules and nested repositories.
func (s *State) Work(ctx context.Context) (Work, error) {
	status, err := s.Status(ctx)
	if err != nil {
		return Work{}, err
	}
	work := Work{Staged: s.StagedPaths()}
	for _, change := range status.Changes {
		switch {
		case change.Kind == git.Untracked:
			work.Untracked = append(work.Untracked, change.Path)
		case change.Unstaged && s.Index.Staged(change.Path).Mode != git.SubmoduleMode:
			work.Unstaged = append(work.Unstaged, change.Path)
		}
	}
	return work, nil
}

// TouchedFiles lists the tracked files that git cannot tell from their times are unchanged.
func (s *State) TouchedFiles(ctx context.Context) ([]git.Path, error) {
	if s.predicted == nil {
		return s.Repo.TouchedFiles(ctx)
	}
	work, err := s.Work(ctx)
	return work.Unstaged, err
}
