package ops

import (
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
)

// Resets that git itself would refuse.
const (
	ErrSoftResetInMerge fault.Code = "soft_reset_in_merge"
	ErrHiddenEdits      fault.Code = "hidden_edits"
)

const (
	titleResetSoft  message.Key = "title.reset_soft"
	titleResetMixed message.Key = "title.reset_mixed"
	titleResetHard  message.Key = "title.reset_hard"

	noteResetSoft     message.Key = "note.reset_soft"
	noteResetMixed    message.Key = "note.reset_mixed"
	noteEndsOperation message.Key = "note.ends_operation"
)

// Reset moves the current branch to another commit.
type Reset struct {
	Mode write.ResetMode
	To   git.Revision
}

// Prepare implements [Operation].
func (op Reset) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if site.Head.Commit == "" {
		return nil, ErrNoCommits
	}
	target, err := site.resolve(ctx, op.To)
	if err != nil {
		return nil, err
	}
	prepared, err := site.beginMove(ctx, target.ID)
	if err != nil {
		return nil, err
	}
	command := write.Reset(op.Mode, target.ID)
	prepared.Preview.Target, prepared.Preview.Commands, prepared.Run = target.ID, write.Describe(command), running(command)

	var title message.Key
	switch op.Mode {
	case write.Soft:
		title, err = titleResetSoft, prepareSoftReset(site, prepared)
	case write.Mixed:
		title, err = titleResetMixed, prepareMixedReset(ctx, site, prepared)
	case write.Hard:
		title, err = titleResetHard, prepareHardReset(ctx, site, prepared)
	}
	if err != nil {
		return nil, err
	}
	prepared.Preview.Title = title.With("branch", site.branchName(), "subject", target.Subject)

	if site.awaitsCommit() {
		prepared.Preview.Warn(noteEndsOperation.With("operation", site.Stop.Operation))
		return prepared, site.thenBringBack(ctx, prepared, site.Pending.SetAside)
	}
	if target.ID == site.Head.Commit && len(prepared.Inputs) == 0 {
		return nil, ErrNothingToDo
	}
	return prepared, nil
}

func prepareSoftReset(site *Site, p *Prepared) error {
	if site.Stop.Operation == git.Merging || len(site.conflicts()) > 0 {
		return ErrSoftResetInMerge
	}
	p.Preview.Note(noteResetSoft.With())
	return nil
}

func prepareMixedReset(ctx context.Context, site *Site, p *Prepared) error {
	target, err := site.Repo.Tree(ctx, p.Preview.Target)
	if err != nil {
		return err
	}
	edits := site.editsToward(target)
	p.Inputs = edits.Paths()
	p.Preview.Note(noteResetMixed.With())
	p.Preview.Overwrites, err = site.lostFromIndex(ctx, edits, nil)
	return err
}

func prepareHardReset(ctx context.Context, site *Site, p *Prepared) error {
	target, err := site.Repo.Tree(ctx, p.Preview.Target)
	if err != nil {
		return err
	}
	edits := site.editsToward(target)
	if err := site.checkHiddenEdits(ctx, edits.Paths()); err != nil {
		return err
	}
	// Git also rewrites each file that it cannot tell from its times is unchanged.
	suspect, err := site.Repo.TouchedFiles(ctx)
	if err != nil {
		return err
	}
	for path, entries := range site.Index {
		if entries[0].AssumeUnchanged && !entries[0].SkipWorktree {
			suspect = append(suspect, path)
		}
	}
	written := sorted(edits.Paths(), suspect)

	victims, err := site.inTheWay(written, target)
	if err != nil {
		return err
	}
	edited, err := site.uncommitted(ctx, sorted(victims, suspect), site.Tree)
	if err != nil {
		return err
	}
	isEdited := git.NewPathSet(edited)
	lostFiles, err := site.uncommitted(ctx, slices.DeleteFunc(victims, func(p git.Path) bool { return !isEdited[p] }), target)
	if err != nil {
		return err
	}
	lostStaged, err := site.lostFromIndex(ctx, edits, git.NewPathSet(written))
	if err != nil {
		return err
	}

	p.Scope.Paths, p.Scope.AllTracked = sorted(written, edited), true
	p.Inputs = sorted(edits.Paths(), edited)
	p.Preview.Overwrites = sorted(lostFiles, lostStaged)
	return site.showChanges(ctx, p, site.Head.Commit, p.Preview.Target)
}

// checkHiddenEdits refuses, as git will, to replace a file that has edits and is
// marked assume-unchanged or skip-worktree.
func (s *Site) checkHiddenEdits(ctx context.Context, replaced []git.Path) error {
	staged := git.Tree{}
	var flagged []git.Path
	for _, path := range replaced {
		if entries := s.Index[path]; len(entries) > 0 && (entries[0].AssumeUnchanged || entries[0].SkipWorktree) {
			staged[path], flagged = entries[0].Object, append(flagged, path)
		}
	}
	present, err := s.inTheWay(flagged, nil)
	if err != nil {
		return err
	}
	edited, err := s.uncommitted(ctx, present, staged)
	if len(edited) > 0 {
		return ErrHiddenEdits.With("path", edited[0])
	}
	return err
}
