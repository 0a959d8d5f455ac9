package recovery

import (
	"cmp"
	"context"
	"slices"
	"time"

	"belay/backend/disk"
	"belay/backend/git"
)

// lostFromHead finds the commits that a reset, or leaving a detached HEAD, has
// taken off the disk as well as off every branch.
func (s *Store) lostFromHead(ctx context.Context, before, now Snapshot, wiped []git.Path) ([]LostBranch, error) {
	if before.Head == now.Head || before.Head.Commit == "" || len(wiped) == 0 || before.Operation != "" || now.Operation != "" ||
		before.Head.Branch != "" && before.Head.Branch != now.Head.Branch {
		return nil, nil
	}
	moved := LostBranch{Name: before.Head.Branch, Tip: before.Head.Commit, MovedTo: now.Head.Commit}
	changed, err := s.Repository().ChangedEntries(ctx, moved.MovedTo, moved.Tip)
	if err != nil || !slices.ContainsFunc(wiped, func(path git.Path) bool { return changed[path].ID != "" }) {
		return nil, err
	}
	return s.orphaned(ctx, moved)
}

// findLostRefs adds to a baseline's loss the branches and stashes that have gone.
func (s *Store) findLostRefs(ctx context.Context, before Point) error {
	was, err := s.readShared(ctx, before.Snapshot)
	if err != nil {
		return err
	}
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return err
	}
	worktrees, err := s.repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	for _, name := range union(was.Refs, nil) {
		moved := LostBranch{Name: name, Tip: was.Refs[name], MovedTo: refs.Find(name).Commit}
		isOut := slices.ContainsFunc(worktrees, func(w git.Worktree) bool { return w.Branch == name })
		if name.Kind() != git.Branch || moved.Tip == moved.MovedTo || isOut && moved.MovedTo != "" { // its own worktree judges it
			continue
		}
		lost, err := s.orphaned(ctx, moved)
		if before.Loss.Branches = append(before.Loss.Branches, lost...); err != nil {
			return err
		}
	}

	stashes, err := s.repo.Stashes(ctx)
	if err != nil {
		return err
	}
	for _, stash := range was.Stashes {
		if slices.ContainsFunc(stashes, func(other git.Stash) bool { return other.ID == stash.ID }) {
			continue
		}
		if applied, err := s.wasApplied(ctx, stash, worktrees, before.Time); err != nil {
			return err
		} else if !applied {
			before.Loss.Stashes = append(before.Loss.Stashes, LostStash{ID: stash.ID, Message: stash.Message})
		}
	}
	return nil
}

// orphaned returns the branch if commits have left it that nothing reaches, and
// that were neither rewritten nor merged by their content, as a squash does.
func (s *Store) orphaned(ctx context.Context, branch LostBranch) ([]LostBranch, error) {
	repo := s.Repository()
	tips, err := s.shownTips(ctx)
	if err != nil {
		return nil, err
	}
	if branch.Commits, err = repo.Count(ctx, git.Range{Include: []git.Hash{branch.Tip}, Exclude: tips}); err != nil || branch.Commits == 0 {
		return nil, err
	}
	if rewritten, err := s.wasRewritten(ctx, branch); err != nil || rewritten {
		return nil, err
	}
	head, err := s.repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if into := cmp.Or(branch.MovedTo, head.Commit); into != "" {
		if merged, err := s.addsNothing(ctx, branch.Tip, into); err != nil || merged {
			return nil, err
		}
	}
	return []LostBranch{branch}, nil
}

// shownTips are those of the branches, the tags and each HEAD. A commit that only a
// stash was made on is as good as lost.
func (s *Store) shownTips(ctx context.Context) ([]git.Hash, error) {
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	tips := refs.Tips(func(git.RefName) bool { return true })
	worktrees, err := s.repo.Worktrees(ctx)
	for _, w := range worktrees {
		tips = append(tips, w.Head.Commit)
	}
	return tips, err
}

// wasRewritten reports whether a branch has moved to a commit that was made for it,
// as by an amend or a rebase, and not to one that was there already.
func (s *Store) wasRewritten(ctx context.Context, branch LostBranch) (bool, error) {
	if branch.Name == "" || branch.MovedTo == "" {
		return false, nil
	}
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return false, err
	}
	elsewhere := refs.Tips(func(name git.RefName) bool { return name != branch.Name })
	own, err := s.Repository().Count(ctx, git.Range{Include: []git.Hash{branch.MovedTo}, Exclude: append(elsewhere, branch.Tip)})
	if err != nil || own > 0 {
		return own > 0, err
	}
	// It may have been pushed already. A rewritten commit keeps its author's date.
	ends, err := s.Repository().Commits(ctx, branch.Tip, branch.MovedTo)
	return err == nil && ends[0].Time == ends[1].Time && ends[0].Subject == ends[1].Subject, err
}

func (s *Store) addsNothing(ctx context.Context, tip, into git.Hash) (bool, error) {
	scratch, err := s.Repository().NewScratch()
	if err != nil {
		return false, err
	}
	defer scratch.Close()
	if err := scratch.SkipMergeDrivers(ctx); err != nil {
		return false, err
	}
	merged, err := scratch.MergeCommits(ctx, into, tip)
	if err != nil {
		return false, err
	}
	tree, err := scratch.TreeOf(ctx, into)
	return len(merged.Conflicts) == 0 && merged.Tree == tree, err
}

// wasApplied reports whether some worktree has each file as a stash had it, or has
// had it changed since the given time, as a pop that merges does.
func (s *Store) wasApplied(ctx context.Context, stash git.Stash, worktrees []git.Worktree, since time.Time) (bool, error) {
	files, err := s.Repository().StashedFiles(ctx, git.Revision(stash.ID))
	if err != nil {
		return false, err
	}
	files = slices.DeleteFunc(files, func(file git.StashedFile) bool { return file.File.Kind == git.Deleted })
	paths := make([]git.Path, len(files))
	for i, file := range files {
		paths[i] = file.File.Path
	}
	stashed, err := s.Repository().VersionsOf(ctx, paths, string(stash.ID), string(stash.ID)+"^3")
	if err != nil {
		return false, err
	}
	bases, err := s.Repository().VersionsOf(ctx, paths, string(stash.ID)+"^1")
	return slices.ContainsFunc(worktrees, func(w git.Worktree) bool {
		return !slices.ContainsFunc(paths, func(path git.Path) bool {
			entry, _ := disk.Stat(string(w.Path), path) // what cannot be read is not there
			if entry.Kind != disk.File {
				return entry.Kind != disk.Link
			}
			id, _ := disk.Hash(string(w.Path), path, s.repo.ObjectFormat())
			version := git.Version{Path: path, ID: id}
			return !stashed[version] && (bases[version] || entry.Stamp.Modified < since.UnixNano())
		})
	}), err
}
