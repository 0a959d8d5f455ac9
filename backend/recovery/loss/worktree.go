package loss

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/ignored"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// comparison is a snapshot beside a baseline of the same worktree.
type comparison struct {
	snapshot.Changes
	st     *storage.Storage
	before Baseline
	now    snapshot.Snapshot
}

// InWorktree says which files, and commits of HEAD, were lost between a baseline and a
// recent snapshot of the same worktree.
func InWorktree(ctx context.Context, st *storage.Storage, before Baseline, now snapshot.Snapshot) (lost Loss, err error) {
	c := comparison{st: st, before: before, now: now}
	if c.Changes, err = snapshot.ReadChanges(ctx, st, before.Snapshot, now); err != nil {
		return Loss{}, err
	}
	gone, rewritten := c.classify()
	gone, goneIgnored, err := c.splitOffIgnored(ctx, gone)
	if err != nil {
		return Loss{}, err
	}
	reverted, err := c.reverted(ctx, rewritten)
	if err != nil {
		return Loss{}, err
	}
	wiped := slices.Concat(gone, reverted)

	var kept []git.Path
	if lost.Files, kept, err = c.lostFiles(ctx, wiped, without(rewritten, reverted)); err != nil {
		return Loss{}, err
	}
	if lost.Staged, err = c.lostFromIndex(ctx); err != nil {
		return Loss{}, err
	}
	lost.Files = sortedSet(slices.Concat(lost.Files, lost.Staged, those(goneIgnored, ignored.LooksHandWritten)))
	if lost.Branches, err = c.lostFromHead(ctx, slices.Concat(wiped, c.reshaped())); err != nil || lost.IsEmpty() {
		return lost, err
	}
	if len(lost.Branches) == 0 && c.wasResetBack(ctx) {
		lost.ResetTo = now.Head.Commit
	}
	companions, err := c.companions(ctx)
	lost.Companions = sortedSet(without(slices.Concat(companions, kept, goneIgnored), lost.Files))
	return lost, err
}

// lostFiles judges the files that were wiped, and those that have merely other content now. It
// also returns the wiped ones that are no loss, unless a commit, a switch or a stash explains them.
func (c comparison) lostFiles(ctx context.Context, wiped, edited []git.Path) (lost, kept []git.Path, _ error) {
	wipedFirst, err := c.wipedBeforeEdited(ctx, edited)
	if err != nil {
		return nil, nil, err
	}
	empty := string(c.st.Repo.ObjectFormat().EmptyBlob())
	hadText := those(slices.Concat(wiped, wipedFirst), func(path git.Path) bool { return c.Was[path].Content != empty })
	if lost, err = keptNowhere(ctx, c.st, c.before, c.Was, hadText, c.now); err != nil {
		return nil, nil, err
	}
	if snapshot.AreSameInRepository(c.before.Snapshot, c.now) && c.before.Snapshot.Head == c.now.Head {
		kept = without(wiped, lost)
	} else {
		kept = without(wiped, hadText)
	}
	if lost, err = c.withoutRenamed(ctx, lost); err != nil {
		return nil, nil, err
	}
	lost, err = withoutGenerated(ctx, c.st, c.before.Snapshot, lost)
	return lost, kept, err
}

// OfVanished finds the uncommitted work that went with a linked worktree's folder, and the
// commits that only its HEAD had.
func OfVanished(ctx context.Context, st *storage.Storage, last Baseline) (Loss, error) {
	files, ignoredFiles, err := manifest.ReadTwo(ctx, st, last.Snapshot.Files, last.Snapshot.Ignored)
	if err != nil {
		return Loss{}, err
	}
	lost := Loss{Folder: true}
	if lost.Files, err = keptNowhere(ctx, st, last, files, without(files.PathsWithContent(), ignoredFiles.Paths())); err != nil {
		return Loss{}, err
	}
	lost.Files = slices.DeleteFunc(lost.Files, isTemporary)
	if lost.Files, err = withoutGenerated(ctx, st, last.Snapshot, lost.Files); err != nil {
		return Loss{}, err
	}
	lost.Files = sortedSet(append(lost.Files, notInWorktree(st.Repo, ignoredFiles)...))

	head := last.Snapshot.Head
	if head.Branch != "" {
		return lost, nil
	}
	refs, err := readRefState(ctx, st)
	if err != nil {
		return lost, err
	}
	refs.worktrees = slices.DeleteFunc(refs.worktrees, func(worktree git.Worktree) bool { return worktree.ID() == last.Worktree })
	lost.Branches, err = refs.withLostCommits(ctx, []Branch{{Tip: head.Commit}})
	return lost, err
}

// notInWorktree returns the hand-written ones among some ignored files, but for those that
// are mere copies of a worktree's own, as a .env often is.
func notInWorktree(repo *git.Repository, files manifest.Manifest) []git.Path {
	return those(files.PathsWithContent(), func(path git.Path) bool {
		own, _ := disk.Hash(repo.Root(), path, repo.ObjectFormat()) // without it, the file is no copy
		return ignored.LooksHandWritten(path) && files[path].Kind == disk.File && string(own) != files[path].Content
	})
}

// classify tells the files that were deleted or emptied from those that have other
// content now. A file that is new, was moved, or is merely no longer saved is in neither.
func (c comparison) classify() (gone, rewritten []git.Path) {
	hasArrived := map[string]bool{}
	for _, path := range c.Paths {
		hasArrived[c.Is[path].Content] = true
	}
	empty := string(c.st.Repo.ObjectFormat().EmptyBlob())
	kindOnDisk := onDisk(c.st.Repo.Root(), c.Paths)

	for _, path := range c.Paths {
		was, is := c.Was[path], c.Is[path]
		switch {
		case !was.Kind.HasContent(), hasArrived[was.Content], isTemporary(path):
		case is.Content == empty:
			gone = append(gone, path)
		case is.Kind == disk.File:
			rewritten = append(rewritten, path)
		case !is.Kind.HasContent() && !kindOnDisk(path).HasContent():
			gone = append(gone, path)
		}
	}
	return gone, rewritten
}

// reshaped lists the files that have appeared, or whose mode has changed.
func (c comparison) reshaped() []git.Path {
	return those(c.Paths, func(path git.Path) bool {
		return !c.Was[path].Kind.HasContent() || c.Was[path].Content == c.Is[path].Content
	})
}

func (c comparison) splitOffIgnored(ctx context.Context, paths []git.Path) (others, wereIgnored []git.Path, _ error) {
	if len(paths) == 0 {
		return nil, nil, nil
	}
	files, err := manifest.Read(ctx, c.st, c.before.Snapshot.Ignored)
	wereIgnored = those(paths, func(path git.Path) bool { return files[path].Exists() })
	return without(paths, wereIgnored), wereIgnored, err
}

// withoutGenerated leaves out what lies in a tool's folder that is not ignored, unless the
// project tracks something in it.
func withoutGenerated(ctx context.Context, st *storage.Storage, before snapshot.Snapshot, files []git.Path) ([]git.Path, error) {
	if !slices.ContainsFunc(files, func(path git.Path) bool { return ignored.ToolFolderOf(path) != "" }) {
		return files, nil
	}
	index, err := before.Index.Read(ctx, st)
	isTracked := git.PathSet{}
	for path := range index {
		for folder := range path.Ancestors() {
			isTracked[folder] = true
		}
	}
	return those(files, func(path git.Path) bool {
		folder := ignored.ToolFolderOf(path)
		return folder == "" || isTracked[folder]
	}), err
}

// companions lists the uncommitted deletions, renames and modes that were taken back.
func (c comparison) companions(ctx context.Context) ([]git.Path, error) {
	reshaped := c.reshaped()
	base, err := c.st.RepoWithVault().TreeAt(ctx, c.before.Snapshot.Head.Commit, reshaped)
	if err != nil {
		return nil, err
	}
	index, err := c.before.Snapshot.Index.Read(ctx, c.st)
	if err != nil {
		return nil, err
	}
	// Git puts a file back from HEAD, or from the index.
	companions := those(reshaped, func(path git.Path) bool {
		was, is, staged := c.Was[path], c.Is[path], index.Staged(path)
		if !was.Kind.HasContent() {
			return base[path].IsFile() || staged.IsFile() && string(staged.ID) == is.Content
		}
		mode := git.FileMode(is.Perm)
		return mode != git.FileMode(was.Perm) && (mode == base[path].Mode || mode == staged.Mode)
	})

	isBack := map[string]bool{}
	for _, path := range companions {
		isBack[c.Is[path].Content] = !c.Was[path].Kind.HasContent()
	}
	newNames := those(c.Paths, func(path git.Path) bool { return !c.Is[path].Kind.HasContent() && isBack[c.Was[path].Content] })
	return append(companions, newNames...), nil
}

func those(paths []git.Path, isWanted func(git.Path) bool) []git.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool { return !isWanted(path) })
}

func without(paths, others []git.Path) []git.Path {
	isOther := git.NewPathSet(others)
	return those(paths, func(path git.Path) bool { return !isOther[path] })
}

func sortedSet(paths []git.Path) []git.Path {
	slices.Sort(paths)
	return slices.Compact(paths)
}
