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

	versions := map[git.Path]*pathVersions{}
	for _, path := range paths {
		now, _ := present.Find(path) // it need not be changed now
		versions[path] = &pathVersions{
			now:              now,
			committed:        s.Tree[path],
			exists:           listing[path].Kind.HasContent(),
			differsFromIndex: isDiffering[path],
		}
	}
	if err := s.findStagedRenames(ctx, versions); err != nil {
		return nil, err
	}
	if err := s.findUnstagedRenames(ctx, versions); err != nil {
		return nil, err
	}

	var changes []git.Change
	for _, path := range paths {
		if change := s.changeAt(path, *versions[path]); change.Kind != "" {
			changes = append(changes, change)
		}
	}
	return s.withoutIgnored(ctx, changes)
}

// pathVersions is what a path's change follows from, beside the index.
type pathVersions struct {
	// now is its change before the first step.
	now       git.Change
	committed git.Object
	// exists and differsFromIndex are about its file.
	exists, differsFromIndex bool
	// original is the path that it was renamed from, if any.
	original git.Path
}

// withoutIgnored leaves out the untracked files that the present rules ignore, such as one
// that a step has taken out of the index.
func (s *State) withoutIgnored(ctx context.Context, changes []git.Change) ([]git.Change, error) {
	var untracked []git.Path
	for _, change := range changes {
		if change.Kind == git.Untracked {
			untracked = append(untracked, change.Path)
		}
	}
	ignored, err := s.Repo.Ignored(ctx, untracked)
	isIgnored := git.NewPathSet(ignored)
	return slices.DeleteFunc(changes, func(change git.Change) bool { return isIgnored[change.Path] }), err
}

// changeAt returns a change with no kind if there is none.
func (s *State) changeAt(path git.Path, v pathVersions) git.Change {
	isCommitted := v.committed.ID != ""
	if !s.IsTracked(path) {
		switch {
		case isCommitted:
			return git.Change{Path: path, Kind: git.Deleted, Staged: true}
		case v.exists:
			return git.Change{Path: path, Kind: git.Untracked}
		case v.now.Kind == git.Nested:
			return v.now
		}
		return git.Change{}
	}

	staged := s.Index.Staged(path)
	change := git.Change{Path: path, OriginalPath: v.original, Kind: git.Modified, Staged: staged != v.committed}
	switch {
	case isCommitted && staged.ID == "": // only the intent to add it is left
		change.Kind = git.Deleted
	case v.original != "":
		change.Kind = git.Renamed
	case !isCommitted:
		change.Kind = git.Added
	}
	switch {
	case staged.Mode == git.SubmoduleMode:
		change.Unstaged = v.now.Unstaged
	case s.Index.IsHidden(path):
	case !v.exists:
		change.Kind = git.Deleted
		change.Unstaged = true
	default:
		change.Unstaged = v.differsFromIndex
		if _, isWritten := s.Written(path); !isWritten {
			change.CollidesWith = v.now.CollidesWith
		}
	}
	if !change.Staged && !change.Unstaged {
		return git.Change{}
	}
	return change
}

// findStagedRenames joins the two ends of each, as git's status does. The old path then
// counts as one that was never committed.
func (s *State) findStagedRenames(ctx context.Context, versions map[git.Path]*pathVersions) error {
	isDeleted := func(path git.Path) bool { return s.Index.Staged(path).ID == "" && s.Tree[path].ID != "" }
	if !slices.ContainsFunc(s.StagedPaths(), isDeleted) {
		return nil
	}
	index, err := s.IndexBase(ctx)
	if err != nil {
		return err
	}
	files, err := s.Scratch.DifferingFiles(ctx, s.TreeID, index.ID)
	for _, file := range files {
		if file.OriginalPath != "" {
			versions[file.Path].original = file.OriginalPath
			versions[file.OriginalPath].committed = git.Object{}
		}
	}
	return err
}

// findUnstagedRenames pairs deleted files with those that the user intends to add, as git's
// status does. The old path's file then counts as unchanged.
func (s *State) findUnstagedRenames(ctx context.Context, versions map[git.Path]*pathVersions) error {
	deleted := git.Tree{}
	var intended []git.Path
	for path, v := range versions {
		switch {
		case !s.IsTracked(path), s.Index.IsHidden(path):
		case v.exists && s.Index[path][0].IntentToAdd:
			intended = append(intended, path)
		case !v.exists && s.Index.Staged(path).IsFile():
			deleted[path] = s.Index.Staged(path)
		}
	}
	if len(deleted) == 0 || len(intended) == 0 {
		return nil
	}
	from, err := s.EditTree(ctx, "", git.Selection{Entries: deleted.Index()})
	if err != nil {
		return err
	}
	to, err := s.EditTree(ctx, "", git.Selection{Files: intended})
	if err != nil {
		return err
	}
	files, err := s.Scratch.DifferingFiles(ctx, from, to)
	for _, file := range files {
		if file.OriginalPath != "" {
			versions[file.Path].original = file.OriginalPath
			versions[file.OriginalPath].exists = true
			versions[file.OriginalPath].differsFromIndex = false
		}
	}
	return err
}

// Work is the uncommitted paths, by where they differ. A path that is in conflict counts as staged.
type Work struct {
	Staged, Unstaged, Untracked []git.Path
	// Collisions only seem edited, so they are not among Unstaged. See [git.Change.CollidesWith].
	Collisions []git.Change
}

// Work leaves out what is inside submodules and nested repositories.
func (s *State) Work(ctx context.Context) (Work, error) {
	status, err := s.Status(ctx)
	if err != nil {
		return Work{}, err
	}
	work := Work{Staged: s.StagedPaths()}
	for _, change := range status.Changes {
		switch {
		case change.CollidesWith != "":
			work.Collisions = append(work.Collisions, change)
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
