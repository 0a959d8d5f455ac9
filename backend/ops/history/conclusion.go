package history

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/ops/predict"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// conclusion is the user's answer to a stop, and what git is to do about it.
type conclusion struct {
	git.Stop
	state *state.State
	how   write.Resumption
	// applying is the commit that git has stopped at.
	applying git.Commit
	// message is the one that it is to have.
	message string
	// result is the tree to go on from. commits is set if that needs a commit.
	result  state.Base
	commits bool
}

// readApplying reads the commit that git has stopped at. A patch has only a subject.
func (c *conclusion) readApplying(ctx context.Context) (err error) {
	c.message = c.Message()
	if c.Applying == "" {
		c.applying.Subject = predict.SubjectOf(c.message)
		return nil
	}
	if c.applying, err = c.state.Scratch.Commit(ctx, git.Revision(c.Applying)); err != nil {
		return err
	}
	// What looked like git's list of conflicts may have been the end of the commit's own message.
	own, err := c.state.Scratch.RawMessage(ctx, c.Applying)
	if c.Draft == own || c.Draft == "" {
		c.message = own
	}
	return err
}

// amendsHead reports whether git puts what is staged into HEAD, and not into a new commit.
func (c *conclusion) amendsHead() bool { return c.Amends != "" && c.Amends == c.state.Head.Commit }

// isAtRoot reports whether a rebase from the root has yet to make its first commit.
func (c *conclusion) isAtRoot() bool {
	return c.Placeholder != "" && c.Placeholder == c.state.Head.Commit
}

// isRepeated reports whether git could not begin its instruction, and has listed it again.
func (c *conclusion) isRepeated() bool {
	return c.HasTodo && len(c.Remaining) > 0 && c.Remaining[0] == c.Current
}

// isLeftOut reports whether the changes of the commit that git stopped at end up nowhere.
func (c *conclusion) isLeftOut() bool {
	if c.how == write.Skip {
		return true
	}
	return !c.commits && !c.IsPaused && !c.isRepeated()
}

// predict follows the operation to its end.
func (c *conclusion) predict(ctx context.Context, preview *plan.Preview, todo git.Todo) (*predict.Replay, error) {
	s := c.state
	replay := predict.NewReplay(s.Scratch, "", s.TreeID)
	if s.Head.Commit != "" && !c.isAtRoot() {
		head, err := s.Repo.Commit(ctx, git.Revision(s.Head.Commit))
		if err != nil {
			return nil, err
		}
		replay.Tip = head.ID
		replay.Last = predict.DraftOf(head)
	}
	if c.commits {
		if err := c.predictCommit(ctx, preview, replay); err != nil {
			return nil, err
		}
	}

	sequencer := predict.Sequencer{Replay: replay, WhenEmptied: c.WhenEmptied, FastForwards: c.Operation == git.Rebasing}
	if err := sequencer.Follow(ctx, todo); err != nil {
		return nil, err
	}
	if replay.Tip == "" && replay.Stop == nil && c.isAtRoot() {
		return nil, ErrDropsAll
	}
	for _, commit := range sequencer.LeftOut {
		preview.Warn(noteEmptied.With("subject", commit.Subject))
	}
	replay.DescribeStop(preview)
	return replay, nil
}

func (c *conclusion) predictCommit(ctx context.Context, preview *plan.Preview, replay *predict.Replay) error {
	draft := replay.CopyOf(c.applying, c.Operation == git.Reverting)
	switch {
	case c.amendsHead():
		draft = replay.Last
		isEmpty, err := replay.WouldEmpty(ctx, c.result.ID)
		if err != nil {
			return err
		}
		if isEmpty {
			preview.Warn(noteLeftEmpty.With("subject", c.applying.Subject))
		}
	case len(c.state.MergeHeads) > 0:
		draft = predict.Draft{
			Parents:    append(draft.Parents, c.state.MergeHeads...),
			Message:    predict.SubjectOf(c.message),
			IsComposed: true,
		}
	case !c.setsMessage():
	case !utf8.ValidString(c.message):
		draft.IsComposed = true // git has it in i18n.commitEncoding
	default:
		draft.Message = c.message // a new one, or with what -x or --signoff has added
	}
	replay.Tree = c.result.ID // the files are there already
	return replay.Commit(ctx, git.Merged{Tree: c.result.ID}, draft, c.applying)
}

func (c *conclusion) transition(replay *predict.Replay, todo git.Todo) (_ ops.Transition, err error) {
	s := c.state
	how := c.how
	// Only a rebase with a list goes on by itself when nothing is staged.
	if c.isLeftOut() && !c.HasTodo || c.IsPaused && !c.commits && c.usesPatches() {
		how = write.Skip
	}
	resume := write.Resume(c.Operation, how)
	transition := ops.Replaying(s, replay, resume, c.requirement(how))
	transition.From = c.result
	transition.Commands = c.commands(resume)
	transition.Run = ops.InOrder(c.preparing(todo), ops.Running(transition.Commands...))
	if c.HasTodo {
		transition.Run = handingOverMessage(s.Repo, c.keepingTodoIfStuck(transition.Run, todo))
	}
	if replay.Stop != nil && replay.Stop.Pause != "" {
		transition.Run = expectingPause(s.Repo, transition.Run, replay.Stop.At)
	}
	if c.how == write.Skip {
		transition.Discarded, err = s.WithObstacles(c.result, s.StagedPaths())
	}
	return transition, err
}

func (c *conclusion) requirement(how write.Resumption) setaside.Requirement {
	switch {
	case c.Operation != git.Rebasing:
		return setaside.AnyState
	case how == write.Skip:
		return setaside.NoHiddenEdits
	}
	return setaside.NothingEdited
}

// setsMessage reports whether git would spoil the message, unless it is handed it.
func (c *conclusion) setsMessage() bool { return c.HasTodo || c.Operation == git.CherryPicking }

func (c *conclusion) usesPatches() bool {
	return c.Operation == git.Applying || c.Operation == git.Rebasing && !c.HasTodo
}

// commands first makes the commit, wherever git's own way of going on would spoil it.
func (c *conclusion) commands(resume write.Command) []write.Command {
	switch {
	case !c.commits:
	case c.Operation == git.CherryPicking && len(c.Remaining) == 0:
		return []write.Command{write.CommitPick()}
	case c.Operation == git.CherryPicking:
		return []write.Command{write.CommitPick(), resume}
	case c.HasTodo && c.Current.Verb.StartsCommit() && (c.isAtRoot() || c.message == ""):
		// Git would leave its placeholder in history, or refuse the empty message.
		return []write.Command{write.CommitAs(c.applying.ID, c.isAtRoot() || c.amendsHead()), resume}
	}
	return []write.Command{resume}
}

// preparing tells git the message of the commit that it stopped at, and what is to follow.
func (c *conclusion) preparing(todo git.Todo) ops.Run {
	return func(ctx context.Context, w *write.Writer) error {
		if c.commits && c.setsMessage() {
			if err := w.SetMessage(c.Operation, c.message); err != nil {
				return err
			}
		}
		if !c.HasTodo {
			return nil
		}
		if err := importingMessages(c.state, todo)(ctx, w); err != nil {
			return err
		}
		return w.SetTodo(todo)
	}
}

// keepingTodoIfStuck puts git's list back if git fails before it leaves the stop. The
// new list suits only this answer, and the user's next one may be another.
func (c *conclusion) keepingTodoIfStuck(run ops.Run, todo git.Todo) ops.Run {
	return func(ctx context.Context, w *write.Writer) error {
		restore, err := w.SaveTodo()
		if err != nil {
			return err
		}
		err = run(ctx, w)
		if err == nil || !c.isStuck(context.WithoutCancel(ctx), todo) {
			return err
		}
		if restoreErr := restore(); restoreErr != nil {
			return errors.Join(err, restoreErr)
		}
		return err
	}
}

// isStuck reports whether git is known to be still at this stop, with all of todo ahead.
func (c *conclusion) isStuck(ctx context.Context, todo git.Todo) bool {
	head, headErr := c.state.Repo.Head(ctx)
	now, stopErr := c.state.Repo.Stop(ctx)
	if headErr != nil || stopErr != nil {
		return false
	}
	return head == c.state.Head && now.Current == c.Current && slices.Equal(now.Remaining, todo)
}

// expectingPause takes it for no failure that git stops at a commit, as the preview said.
func expectingPause(repo *git.Repository, run ops.Run, at git.Hash) ops.Run {
	return func(ctx context.Context, w *write.Writer) error {
		err := run(ctx, w)
		if !errors.Is(err, git.ErrFailed) {
			return err
		}
		stop, _ := repo.Stop(ctx) // if that fails too, err is the one to report
		if at != "" && stop.Applying == at {
			return nil
		}
		return err
	}
}
