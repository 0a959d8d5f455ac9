package restore

import (
	"cmp"
	"context"
	"maps"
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

// Recover plans bringing back a point's loss, or if paths are given, only what it took of
// those. The merged files are put in scratch, for a preview.
func Recover(ctx context.Context, store *recovery.Store, point recovery.Point, paths []git.Path, scratch *git.Scratch) (*Recovery, error) {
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
	if err := p.planLostBranches(ctx, lost.Branches, isHere); err != nil {
		return nil, err
	}
	p.planResetBranch(lost.ResetTo)
	p.takeIgnored(lost.Paths())
	files := &lostFilePlanner{
		planner: p,
		scratch: scratch,
		wanted:  manifest.Manifest{},
		beside:  map[git.Path]git.Path{},
	}
	if err := files.plan(ctx, lost); err != nil {
		return nil, err
	}
	recovered := &Recovery{Restoration: p.Restoration, Merged: files.merged, Beside: files.beside}
	if len(paths) > 0 {
		recovered.limitTo(git.NewPathSet(paths))
	}
	p.isApart = len(p.Files) == 0 && len(p.Index) == 0 && p.Head == p.now.Head
	return recovered, nil
}

// limitTo leaves only the changes to some files, which are then as they would be with the rest.
func (r *Recovery) limitTo(named git.PathSet) {
	isLeftOut := func(path git.Path) bool { return !named["."] && !path.Within(named) }
	r.Merged = slices.DeleteFunc(r.Merged, isLeftOut)
	maps.DeleteFunc(r.Beside, func(path, _ git.Path) bool { return isLeftOut(path) })

	isWritten := git.NewPathSet(slices.Collect(maps.Values(r.Beside)))
	for _, change := range r.Files {
		isWritten[change.Path] = isWritten[change.Path] || !isLeftOut(change.Path)
	}
	for _, change := range r.Files {
		for folder := range change.Path.Ancestors() {
			isWritten[folder] = isWritten[folder] || isWritten[change.Path]
		}
	}
	r.Files = slices.DeleteFunc(r.Files, func(change FileChange) bool { return !isWritten[change.Path] })
	maps.DeleteFunc(r.Index, func(path git.Path, _ []git.IndexEntry) bool { return isLeftOut(path) || r.Head != r.now.Head })

	r.Head = r.now.Head
	r.Refs = nil
	r.configs = nil
	r.Stashes = r.now.Shared.Stashes
	r.Returning = nil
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

// planResetBranch takes back the reset that lost some files, unless work has gone on from there.
func (p planner) planResetBranch(resetTo git.Hash) {
	was := p.saved.Head
	if resetTo != "" && p.now.Operation == "" && p.now.Head == (git.Head{Branch: was.Branch, Commit: resetTo}) {
		p.Head = was
		p.Refs = append(p.Refs, write.RefUpdate{Name: was.Branch, From: resetTo, To: was.Commit})
	}
}

// planLostBranches takes those that are still lost. isHere is set if that happened in this worktree.
func (p planner) planLostBranches(ctx context.Context, branches []loss.Branch, isHere bool) error {
	branches, err := loss.StillLost(ctx, p.st, branches)
	if err != nil || len(branches) == 0 {
		return err
	}
	elsewhere, err := p.st.Repo.CheckedOutElsewhere(ctx)
	if err != nil {
		return err
	}
	var tips []git.Hash
	for _, branch := range branches {
		p.planLostBranch(branch, elsewhere, isHere)
		tips = append(tips, branch.Tip)
	}
	purged, err := p.purgedAmong(ctx, tips)
	if err == nil && len(purged) > 0 {
		return ErrHistoryPurged
	}
	return err
}

// planLostBranch puts a branch back where it was. If work has gone on there, its old
// commits get a new branch instead.
func (p planner) planLostBranch(lost loss.Branch, elsewhere map[git.RefName]git.Path, isHere bool) {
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
}
