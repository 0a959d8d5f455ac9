package restore

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/loss"
)

// ErrNoLoss refuses to recover from a point that records no loss.
const ErrNoLoss fault.Code = "no_loss"

// Recovery is a restoration of only what a loss took. It replaces no later work.
type Recovery struct {
	*Restoration
	// Merged are the files that have both the lost edits and later ones.
	Merged []git.Path
	// Beside maps each file that could not be merged to the name of its lost version.
	Beside map[git.Path]git.Path
}

// Recover plans bringing back a point's loss. The merged files are put in scratch,
// for a preview.
func Recover(ctx context.Context, store *recovery.Store, point recovery.Point, scratch *git.Scratch) (*Recovery, error) {
	lost := point.Loss
	if lost == nil {
		return nil, ErrNoLoss.With("id", point.ID)
	}
	isHere := point.Worktree == store.Worktree().WorktreeID()
	if len(lost.Files) > 0 && !isHere {
		return nil, ErrOtherWorktree
	}
	p, err := plannerFor(ctx, store, point)
	if err != nil {
		return nil, err
	}

	p.planLostStashes(lost.Stashes)
	for _, branch := range lost.Branches {
		if err := p.planLostBranch(ctx, branch, isHere); err != nil {
			return nil, err
		}
	}
	files := &lostFilePlanner{
		planner: p,
		scratch: scratch,
		wanted:  manifest.Manifest{},
		beside:  map[git.Path]git.Path{},
	}
	if err := files.plan(ctx, lost); err != nil {
		return nil, err
	}
	p.isApart = len(p.Files) == 0 && len(p.Index) == 0 && p.Head == p.now.Head
	return &Recovery{Restoration: p.Restoration, Merged: files.merged, Beside: files.beside}, nil
}

func (p planner) planLostStashes(lost []loss.Stash) {
	var returning []git.Stash
	for _, stash := range p.saved.Shared.Stashes {
		if slices.ContainsFunc(lost, func(other loss.Stash) bool { return other.ID == stash.ID }) {
			returning = append(returning, stash)
		}
	}
	p.planStashes(returning, nil)
}

// planLostBranch puts a branch back where it was. If work has gone on there, its old
// commits get a new branch instead. isHere is set if it was lost in this worktree.
func (p planner) planLostBranch(ctx context.Context, lost loss.Branch, isHere bool) error {
	isStillLost, err := lost.IsStillLost(ctx, p.st)
	if err != nil || !isStillLost {
		return err
	}
	elsewhere, err := p.st.Repo.CheckedOutElsewhere(ctx)
	if err != nil {
		return err
	}

	update := write.RefUpdate{Name: lost.Name, From: p.now.Shared.Refs[lost.Name], To: lost.Tip}
	isDeleted := update.From == ""
	isCurrent := lost.Name == p.now.Head.Branch
	hasMovedOn := update.From != lost.MovedTo
	isInUse := elsewhere[lost.Name] != "" || isCurrent && (!isHere || p.now.Operation != "")
	switch {
	case lost.Name == "", hasMovedOn, isInUse, isDeleted && p.isNameTaken(lost.Name):
		update.Name = p.recoveredName(cmp.Or(lost.Name, git.BranchRef("detached")))
		update.From = ""
	case isCurrent:
		p.Head.Commit = lost.Tip
	case isDeleted:
		p.planConfigs(lost.Name)
	}
	p.Refs = append(p.Refs, update)
	return nil
}
