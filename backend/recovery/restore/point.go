package restore

import (
	"context"
	"maps"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// ErrNotInPoint refuses to restore a path that there is nothing to do about.
const ErrNotInPoint fault.Code = "not_in_point"

// Worktree plans returning the worktree to a point. A ref or a stash that has vanished
// comes back and one that has moved stays, unless choices says otherwise for its key.
func Worktree(ctx context.Context, store *recovery.Store, point recovery.Point, choices map[git.Path]bool) (*Restoration, error) {
	if point.Worktree != store.Worktree().WorktreeID() {
		return nil, ErrOtherWorktree
	}
	p, err := plannerFor(ctx, store, point)
	if err != nil {
		return nil, err
	}
	files, err := p.restorableFiles(ctx)
	if err != nil {
		return nil, err
	}
	ignored, err := p.chooseIgnored(func(git.Path) bool { return true }, choices)
	if err != nil {
		return nil, err
	}
	if err := p.planFiles(p.withNewerFolders(slices.Concat(files, ignored))); err != nil {
		return nil, err
	}
	if p.IsOnlyFiles, err = p.forgetPurgedHistory(ctx); err != nil || p.IsOnlyFiles {
		return p.Restoration, err
	}

	elsewhere, err := p.st.Repo.CheckedOutElsewhere(ctx)
	if err != nil {
		return nil, err
	}
	p.Head = p.saved.Head
	if elsewhere[p.Head.Branch] != "" {
		p.Head.Branch = "" // two worktrees cannot be on one branch
	}
	p.planChosenRefs(elsewhere, choices)
	p.planChosenStashes(choices)
	if err := p.planRemovedWorktrees(ctx); err != nil {
		return nil, err
	}
	p.planIndex(p.saved.Index.Differences(p.now.Index)...)
	if err := p.planGitFiles(p.saved.GitFiles.Differences(p.now.GitFiles)); err != nil {
		return nil, err
	}
	return p.Restoration, nil
}

// Paths plans returning some files or folders to a point, and nothing else. The path "."
// stands for all files. Naming an ignored file itself chooses it.
func Paths(ctx context.Context, store *recovery.Store, point recovery.Point, paths []git.Path, choices map[git.Path]bool) (*Restoration, error) {
	p, err := plannerFor(ctx, store, point)
	if err != nil {
		return nil, err
	}
	files, err := p.restorableFiles(ctx)
	if err != nil {
		return nil, err
	}

	named := git.NewPathSet(paths)
	isNamed := func(file git.Path) bool { return named["."] || file.Within(named) }
	isChosen := maps.Clone(named)
	maps.Copy(isChosen, choices)
	ignored, err := p.chooseIgnored(isNamed, isChosen)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(slices.Clone(files), func(file git.Path) bool { return !isNamed(file) })
	if err := p.planFiles(p.withNewerFolders(slices.Concat(p.withAliases(chosen, files), ignored))); err != nil {
		return nil, err
	}

	isKnown := git.PathSet{".": true}
	for _, file := range slices.Concat(files, p.saved.Ignored.PathsWithContent()) {
		isKnown[file] = true
		for folder := range file.Ancestors() {
			isKnown[folder] = true
		}
	}
	for _, path := range paths {
		if !isKnown[path] {
			return nil, ErrNotInPoint.With("path", path)
		}
	}
	return p.Restoration, nil
}

// withAliases adds the other paths that lead to a chosen file. After a rename that changed only
// its case, restoring the new name alone would remove the file, and bring nothing back.
func (p planner) withAliases(chosen, files []git.Path) []git.Path {
	isChosen := git.NewPathSet(chosen)
	for alias, holder := range disk.Aliases(p.st.Repo.Root(), files) {
		wasRenamed := p.saved.Files[alias].Exists() != p.saved.Files[holder].Exists()
		if wasRenamed && (isChosen[alias] || isChosen[holder]) {
			chosen = append(chosen, alias, holder)
		}
	}
	return chosen
}

// restorableFiles lists the files that were saved, and those that restoring removes.
func (p planner) restorableFiles(ctx context.Context) ([]git.Path, error) {
	newer, err := madeSince(ctx, p.st, p.saved)
	if err != nil {
		return nil, err
	}
	return slices.Concat(p.saved.Files.PathsWithContent(), newer), nil
}

// withNewerFolders adds the folders that did not exist at the point, and sorts the
// result. Each is removed if that leaves it empty.
func (p planner) withNewerFolders(files []git.Path) []git.Path {
	paths := git.NewPathSet(files)
	for _, file := range files {
		if p.saved.Files[file].Exists() {
			continue
		}
		for folder := range file.Ancestors() {
			if !p.saved.Files[folder].Exists() && !p.saved.Ignored[folder].Exists() {
				paths[folder] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}
