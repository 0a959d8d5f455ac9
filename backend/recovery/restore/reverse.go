package restore

import (
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Reasons why an operation cannot be taken back from here.
const (
	ErrOtherWorktree fault.Code = "undo_other_worktree"
	ErrOtherBranch   fault.Code = "undo_other_branch"
	ErrOtherCommit   fault.Code = "undo_other_commit"
)

// Reverse plans taking back the operation that began with an entry: the refs, config,
// stashes, index entries and files that it changed, and nothing else.
func Reverse(ctx context.Context, store *recovery.Store, entry recovery.Entry) (*Restoration, error) {
	st := storage.Of(store.Worktree())
	if entry.Worktree != st.Repo.WorktreeID() {
		return nil, ErrOtherWorktree
	}
	effect, err := store.EffectOf(ctx, entry)
	if err != nil {
		return nil, err
	}
	now, err := snapshot.Observe(ctx, st, nil, snapshot.Scope{Refs: effect.Scope.Refs, Linked: effect.Scope.Linked})
	if err != nil {
		return nil, err
	}
	if err := checkPlace(ctx, st, effect, now); err != nil {
		return nil, err
	}

	p := newPlanner(st, effect.Before, now)
	p.isApart = effect.Scope.Apart
	if effect.SwitchedHead() {
		p.Head = effect.Before.Head
	}
	p.planRefs(effect.Refs)
	p.planConfigs(effect.Configs...)
	p.planIndex(effect.Index...)
	if effect.ChangedStashes() {
		p.planStashes(effect.DroppedStashes, effect.MadeStashes)
	}
	if err := p.planLinked(ctx, effect); err != nil {
		return nil, err
	}
	if err := p.checkBranchesAreFree(ctx); err != nil {
		return nil, err
	}
	if err := p.planGitFiles(effect.GitFiles); err != nil {
		return nil, err
	}
	if err := p.planFiles(effect.Files); err != nil {
		return nil, err
	}
	return p.Restoration, nil
}

// planLinked removes the worktrees that an operation made, and brings back those that it removed.
func (p planner) planLinked(ctx context.Context, effect recovery.Effect) error {
	for _, folder := range effect.MadeLinked() {
		if snapshot.LinkedAt(p.now.Linked, folder) != nil {
			p.Removes = append(p.Removes, folder)
		}
	}
	for _, linked := range effect.RemovedLinked() {
		if snapshot.LinkedAt(p.now.Linked, linked.Path) != nil {
			continue
		}
		if err := p.planWorktreeReturn(ctx, linked); err != nil {
			return err
		}
	}
	return nil
}

// checkBranchesAreFree refuses to move a branch from under someone's files.
func (p planner) checkBranchesAreFree(ctx context.Context) error {
	checkedOutIn, err := p.st.Repo.CheckedOutElsewhere(ctx)
	if err != nil {
		return err
	}
	if p.isApart {
		// This worktree's files stay as they are, so its branch must too.
		checkedOutIn[p.now.Head.Branch] = git.Path(p.st.Repo.Root())
	}

	var branches []git.RefName
	if p.switchesHead() {
		branches = append(branches, p.Head.Branch)
	}
	for _, update := range p.Refs {
		branches = append(branches, update.Name)
	}
	for _, branch := range branches {
		folder := checkedOutIn[branch]
		if folder != "" && !slices.Contains(p.Removes, folder) {
			return recovery.ErrCheckedOut.With("branch", branch.Short(), "path", folder)
		}
	}
	return nil
}

// checkPlace refuses to put one branch's files back on another, or to move HEAD from
// under a merge or a rebase that began since.
func checkPlace(ctx context.Context, st *storage.Storage, effect recovery.Effect, now snapshot.State) error {
	switch {
	case !effect.TouchedWorktree():
		return nil
	case effect.IsOpenEnded():
		return checkPlaceOfOpenEnded(ctx, st.Repo, effect)
	}

	then := effect.After
	if now.Operation != "" && now.Operation != then.Operation {
		return recovery.ErrBusy.With("operation", now.Operation)
	}
	if then.Head.Branch != "" {
		if now.Head.Branch != then.Head.Branch {
			return ErrOtherBranch.With("branch", then.Head.Branch.Short())
		}
		return nil
	}

	// HEAD was detached. It must still be, at that commit or at one made on top of it.
	base, err := st.RepoWithVault().MergeBase(ctx, then.Head.Commit, now.Head.Commit)
	if err != nil {
		return err
	}
	if now.Head.Branch != "" || base != then.Head.Commit {
		return ErrOtherCommit.With("commit", then.Head.Commit.Short())
	}
	return nil
}

// checkPlaceOfOpenEnded is for an operation that may have gone on, or ended, in a terminal.
// HEAD may then be wherever the operation could have left it.
func checkPlaceOfOpenEnded(ctx context.Context, repo *git.Repository, effect recovery.Effect) error {
	last := effect.Last
	if last.After == nil {
		return nil
	}
	stop, err := repo.Stop(ctx)
	if err != nil {
		return err
	}

	started := effect.Before.Head
	branches := slices.Concat(effect.Scope.Refs, []git.RefName{started.Branch, last.After.Head.Branch})
	switch {
	case stop.Operation != "" && stop.Identity() != last.Stop:
		return recovery.ErrBusy.With("operation", stop.Operation)
	case slices.Contains(branches, effect.After.Head.Branch):
		return nil
	case started.Branch == "":
		return ErrOtherCommit.With("commit", started.Commit.Short())
	}
	return ErrOtherBranch.With("branch", started.Branch.Short())
}
