package recovery

import (
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
)

// Reasons why an operation cannot be taken back from here.
const (
	ErrOtherWorktree fault.Code = "undo_other_worktree"
	ErrOtherBranch   fault.Code = "undo_other_branch"
	ErrOtherCommit   fault.Code = "undo_other_commit"
	ErrBusy          fault.Code = "operation_in_progress"
	ErrCheckedOut    fault.Code = "checked_out"
)

// Reverse plans taking back one operation with all its steps: the refs, config,
// stashes, index entries and files that it changed, and nothing else.
func (s *Store) Reverse(ctx context.Context, entry Entry) (*Restoration, error) {
	if entry.Worktree != s.repo.WorktreeID() {
		return nil, ErrOtherWorktree
	}
	steps, err := s.stepsOf(entry)
	if err != nil {
		return nil, err
	}
	done, err := s.effectOf(ctx, steps)
	if err != nil {
		return nil, err
	}
	now, err := s.observe(ctx, nil, Scope{Refs: done.scope.Refs, Linked: done.scope.Linked})
	if err != nil {
		return nil, err
	}
	switch {
	case !done.touchedWorktree():
	case done.isOpenEnded:
		err = s.checkStillThere(ctx, done, steps[len(steps)-1])
	default:
		err = s.checkSamePlace(ctx, done.after, now)
	}
	if err != nil {
		return nil, err
	}

	r := s.newRestoration(done.before, now)
	r.apart = done.scope.Apart
	if done.movedHead() {
		r.Head = done.before.Head
	}
	r.planRefs(done.refs)
	r.planConfig(done.configs)
	r.planIndex(done.index)
	if done.changedStashes() {
		before, after := done.before.shared.Stashes, done.after.shared.Stashes
		r.planStashes(lacking(before, after), lacking(after, before))
	}
	if err := r.planLinked(ctx, done); err != nil {
		return nil, err
	}
	if err := r.checkBranchesAreFree(ctx); err != nil {
		return nil, err
	}
	if r.gitFiles, err = s.planFiles(s.repo.GitDir(), done.before.gitFiles, done.gitFiles); err != nil {
		return nil, err
	}
	r.Files, err = s.planFiles(s.repo.Root(), done.before.files, done.files)
	return r, err
}

func (r *Restoration) planLinked(ctx context.Context, done effect) error {
	switch before, after, now := done.before.Linked, done.after.Linked, r.now.Linked; {
	case (before == nil && after != nil || done.refilledLinked()) && now != nil:
		r.Removes = now.Path
	case before != nil && after == nil && now == nil:
		return r.planReturn(ctx, before)
	}
	return nil
}

// checkBranchesAreFree refuses to move a branch from under someone's files.
func (r *Restoration) checkBranchesAreFree(ctx context.Context) error {
	busy, err := r.store.repo.CheckedOutElsewhere(ctx)
	if err != nil {
		return err
	}
	var branches []git.RefName
	if r.setsHead() {
		branches = append(branches, r.Head.Branch)
	}
	if r.apart {
		busy[r.now.Head.Branch] = git.Path(r.store.repo.Root())
	}
	for _, update := range r.Refs {
		branches = append(branches, update.Name)
	}
	for _, branch := range branches {
		if path := busy[branch]; path != "" && path != r.Removes {
			return ErrCheckedOut.With("branch", branch.Short(), "path", path)
		}
	}
	return nil
}

// checkSamePlace refuses to put one branch's files back on another, or to move
// HEAD from under a merge or a rebase that began since.
func (s *Store) checkSamePlace(ctx context.Context, then, now state) error {
	if now.Operation != "" && now.Operation != then.Operation {
		return ErrBusy.With("operation", now.Operation)
	}
	if then.Head.Branch != "" {
		if now.Head.Branch != then.Head.Branch {
			return ErrOtherBranch.With("branch", then.Head.Branch.Short())
		}
		return nil
	}
	base, err := s.Repository().MergeBase(ctx, then.Head.Commit, now.Head.Commit)
	if err == nil && (now.Head.Branch != "" || base != then.Head.Commit) {
		return ErrOtherCommit.With("commit", then.Head.Commit.Short())
	}
	return err
}

// checkStillThere is [Store.checkSamePlace] for an operation that may have gone
// on, or ended, in a terminal.
func (s *Store) checkStillThere(ctx context.Context, done effect, last Entry) error {
	if last.After == nil {
		return nil
	}
	stop, err := s.repo.Stop(ctx)
	places := slices.Concat(done.scope.Refs, []git.RefName{done.before.Head.Branch, last.After.Head.Branch})
	switch {
	case err != nil:
		return err
	case stop.Operation != "" && stop.Identity() != last.Stop:
		return ErrBusy.With("operation", stop.Operation)
	case slices.Contains(places, done.after.Head.Branch):
		return nil
	case done.before.Head.Branch == "":
		return ErrOtherCommit.With("commit", done.before.Head.Commit.Short())
	}
	return ErrOtherBranch.With("branch", done.before.Head.Branch.Short())
}
