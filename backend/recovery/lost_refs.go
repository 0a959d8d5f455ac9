package recovery

import (
	"cmp"
	"context"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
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
	p, err := s.readPresent(ctx)
	if err != nil {
		return nil, err
	}
	return p.orphaned(ctx, moved)
}

// lostRefs finds the branches and stashes of a baseline that have gone.
func (s *Store) lostRefs(ctx context.Context, before Point) (Loss, error) {
	was, err := s.readShared(ctx, before.Snapshot)
	if err != nil {
		return Loss{}, err
	}
	return s.lostOf(ctx, was, before.Time)
}

// lostOf finds which of the branches and stashes that existed at some time have gone.
func (s *Store) lostOf(ctx context.Context, was sharedState, then time.Time) (loss Loss, err error) {
	p, err := s.readPresent(ctx)
	if err != nil {
		return Loss{}, err
	}
	if loss.Branches, err = p.lostBranches(ctx, was); err != nil {
		return Loss{}, err
	}
	loss.Stashes, err = p.lostStashes(ctx, was, then)
	return loss, err
}

func (p present) lostBranches(ctx context.Context, was sharedState) (lost []LostBranch, _ error) {
	tips := make(map[git.RefName]git.Hash, len(p.refs))
	for _, ref := range p.refs {
		tips[ref.Name] = ref.Commit
	}
	for _, name := range union(was.Refs, nil) {
		moved := LostBranch{Name: name, Tip: was.Refs[name], MovedTo: tips[name]}
		isOut := slices.ContainsFunc(p.worktrees, func(w git.Worktree) bool { return w.Branch == name })
		if name.Kind() != git.Branch || moved.Tip == moved.MovedTo || isOut && moved.MovedTo != "" { // its own worktree judges it
			continue
		}
		orphaned, err := p.orphaned(ctx, moved)
		if err != nil {
			return nil, err
		}
		lost = append(lost, orphaned...)
	}
	return lost, nil
}

func (p present) lostStashes(ctx context.Context, was sharedState, since time.Time) (lost []LostStash, _ error) {
	for _, stash := range was.Stashes {
		if slices.ContainsFunc(p.stashes, func(other git.Stash) bool { return other.ID == stash.ID }) {
			continue
		}
		applied, err := p.wasApplied(ctx, stash, since)
		if err != nil {
			return nil, err
		}
		if !applied {
			lost = append(lost, LostStash{ID: stash.ID, Message: stash.Message})
		}
	}
	return lost, nil
}

// orphaned returns the branch if commits have left it that nothing reaches, and
// that were neither rewritten nor merged by their content, as a squash does.
func (p present) orphaned(ctx context.Context, branch LostBranch) (_ []LostBranch, err error) {
	if branch.Commits, err = p.countUnreached(ctx, branch.Tip); err != nil || branch.Commits == 0 {
		return nil, err
	}
	if rewritten, err := p.wasRewritten(ctx, branch); err != nil || rewritten {
		return nil, err
	}
	if into := cmp.Or(branch.MovedTo, p.head.Commit); into != "" {
		if merged, err := p.addsNothing(ctx, branch.Tip, into); err != nil || merged {
			return nil, err
		}
	}
	return []LostBranch{branch}, nil
}

// wasRewritten reports whether a branch has moved to a commit that was made for it,
// as by an amend or a rebase, and not to one that was there already.
func (p present) wasRewritten(ctx context.Context, branch LostBranch) (bool, error) {
	if branch.Name == "" || branch.MovedTo == "" {
		return false, nil
	}
	elsewhere := p.refs.Tips(func(name git.RefName) bool { return name != branch.Name })
	own, err := p.Repository().Count(ctx, git.Range{Include: []git.Hash{branch.MovedTo}, Exclude: append(elsewhere, branch.Tip)})
	if err != nil || own > 0 {
		return own > 0, err
	}
	// It may have been pushed already. A rewritten commit keeps its author's date.
	ends, err := p.Repository().Commits(ctx, branch.Tip, branch.MovedTo)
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
func (p present) wasApplied(ctx context.Context, stash git.Stash, since time.Time) (bool, error) {
	files, err := p.Repository().StashedFiles(ctx, git.Revision(stash.ID))
	if err != nil {
		return false, err
	}
	files = slices.DeleteFunc(files, func(file git.StashedFile) bool { return file.File.Kind == git.Deleted })
	paths := make([]git.Path, len(files))
	for i, file := range files {
		paths[i] = file.File.Path
	}
	stashed, err := p.Repository().VersionsOf(ctx, paths, string(stash.ID), string(stash.ID)+"^3")
	if err != nil {
		return false, err
	}
	bases, err := p.Repository().VersionsOf(ctx, paths, string(stash.ID)+"^1")
	return slices.ContainsFunc(p.worktrees, func(w git.Worktree) bool {
		return !slices.ContainsFunc(paths, func(path git.Path) bool {
			entry, _ := disk.Stat(string(w.Path), path) // what cannot be read is not there
			if entry.Kind != disk.File {
				return entry.Kind != disk.Link
			}
			id, _ := disk.Hash(string(w.Path), path, p.repo.ObjectFormat())
			version := git.Version{Path: path, ID: id}
			return !stashed[version] && (bases[version] || entry.Stamp.Modified < since.UnixNano())
		})
	}), err
}
