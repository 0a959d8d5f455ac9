// Package history holds the operations that move the current branch, and those that
// leave a stop on the way.
package history

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/ops/undo"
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

	noteResetMixed message.Key = "note.reset_mixed"
)

// The resets move the current branch to another commit.
var (
	ResetSoft = ops.Declare(ops.Declaration{
		Action:    "reset_soft",
		Hint:      "reset_soft drops commits and keeps their changes staged.",
		ForAgents: true,
		InPlans:   true,
	}, reset{mode: write.Soft, title: titleResetSoft, addWork: addSoftReset}.prepare)

	ResetMixed = ops.Declare(ops.Declaration{
		Action:    "reset_mixed",
		Hint:      "reset_mixed drops commits and keeps their changes unstaged.",
		ForAgents: true,
		InPlans:   true,
	}, reset{mode: write.Mixed, title: titleResetMixed, addWork: addMixedReset}.prepare)

	ResetHard = ops.Declare(ops.Declaration{
		Action:    "reset_hard",
		Hint:      "reset_hard throws away commits, along with uncommitted edits.",
		ForAgents: true,
		InPlans:   true,
	}, reset{mode: write.Hard, title: titleResetHard, addWork: addHardReset}.prepare)
)

// TargetArgs are those of an operation that takes one commit.
type TargetArgs struct {
	Target string `json:"target" help:"the commit or branch, such as HEAD~2"`
}

type reset struct {
	mode  write.ResetMode
	title message.Key
	// addWork says what becomes of the index and the files.
	addWork func(context.Context, *state.State, *ops.Prepared) error
}

func (r reset) prepare(ctx context.Context, s *state.State, args TargetArgs) (*ops.Prepared, error) {
	if s.Head.Commit == "" {
		return nil, state.ErrNoCommits
	}
	target, err := s.Resolve(ctx, args.Target)
	if err != nil {
		return nil, err
	}
	p, err := ops.BeginMove(ctx, s, target.ID)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = r.title.With("branch", s.BranchName(), "subject", target.Subject)
	p.Preview.Target = target.ID
	p.AddCommands(write.Reset(r.mode, target.ID))
	if err := r.addWork(ctx, s, p); err != nil {
		return nil, err
	}

	// A reset to HEAD is meant to drop no commit, and pinned it would drop each later one.
	staysPut := target.ID == s.Head.Commit
	if !staysPut {
		p.PinIfRelative(args.Target)
	}
	if s.AwaitsCommit() {
		p.Preview.Warn(undo.NoteEndsOperation.With("operation", s.Stop.Operation))
		return p, p.ThenBringBack(ctx, s.Pending.SetAside)
	}
	if staysPut && len(p.Inputs) == 0 {
		return nil, ops.ErrNothingToDo
	}
	return p, nil
}

func addSoftReset(_ context.Context, s *state.State, p *ops.Prepared) error {
	if s.Stop.Operation == git.Merging || len(s.Conflicts()) > 0 {
		return ErrSoftResetInMerge
	}
	p.Preview.Note(commit.NoteStaysStaged.With())
	return nil
}

func addMixedReset(ctx context.Context, s *state.State, p *ops.Prepared) error {
	target, err := s.Scratch.Tree(ctx, p.Preview.Target)
	if err != nil {
		return err
	}
	edits := s.EditsToward(target)
	p.Inputs = edits.Paths()
	p.Preview.Note(noteResetMixed.With())
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.SetIndexEntries(edits)
		return nil
	})
	p.Preview.Overwrites, err = s.LostFromIndex(ctx, edits, nil)
	return err
}

func addHardReset(ctx context.Context, s *state.State, p *ops.Prepared) error {
	target, err := s.Scratch.Tree(ctx, p.Preview.Target)
	if err != nil {
		return err
	}
	edits := s.EditsToward(target)
	if err := checkHiddenEdits(ctx, s, edits.Paths()); err != nil {
		return err
	}
	// Git also rewrites each file that it cannot tell from its times is unchanged.
	suspect, err := s.TouchedFiles(ctx)
	if err != nil {
		return err
	}
	for path, entries := range s.Index {
		if entries[0].AssumeUnchanged && !entries[0].SkipWorktree {
			suspect = append(suspect, path)
		}
	}
	written := pathlist.Union(edits.Paths(), suspect)

	inTheWay, err := s.InTheWay(written, target)
	if err != nil {
		return err
	}
	edited, err := s.Differing(ctx, pathlist.Union(inTheWay, suspect), s.Tree)
	if err != nil {
		return err
	}
	isEdited := git.NewPathSet(edited)
	lostFiles, err := s.Differing(ctx, pathlist.Where(inTheWay, func(path git.Path) bool { return isEdited[path] }), target)
	if err != nil {
		return err
	}
	lostStaged, err := s.LostFromIndex(ctx, edits, git.NewPathSet(written))
	if err != nil {
		return err
	}

	p.Scope.Paths = pathlist.Union(written, edited)
	p.Scope.AllTracked = true
	p.Inputs = pathlist.Union(edits.Paths(), edited)
	p.Preview.Overwrites = pathlist.Union(lostFiles, lostStaged)
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.CheckOut(next.HeadBase().At(pathlist.Union(p.Inputs, inTheWay)))
		return nil
	})
	return p.ShowChanges(ctx, s.Head.Commit, p.Preview.Target)
}

// checkHiddenEdits refuses, as git will, to replace a file that has edits and is
// marked assume-unchanged or skip-worktree.
func checkHiddenEdits(ctx context.Context, s *state.State, replaced []git.Path) error {
	staged := git.Tree{}
	for _, path := range pathlist.Where(replaced, s.Index.IsHidden) {
		staged[path] = s.Index[path][0].Object
	}
	present, err := s.InTheWay(staged.Paths(), nil)
	if err != nil {
		return err
	}
	edited, err := s.Differing(ctx, present, staged)
	if len(edited) > 0 {
		return ErrHiddenEdits.With("path", edited[0])
	}
	return err
}
