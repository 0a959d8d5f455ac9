package ops

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/plan"
)

// conclusion is the user's answer to a stop, and what git is to do about it.
type conclusion struct {
	git.Stop
	site *Site
	step write.Resumption
	// applying is the commit that git has stopped at.
	applying git.Commit
	// message is the one that it is to have.
	message string
	// result is the tree to go on from. commits is set if that needs a commit.
	result  floor
	commits bool
}

// readApplying reads the commit that git has stopped at. A patch has only a subject.
func (c *conclusion) readApplying(ctx context.Context) (err error) {
	c.message = c.Message()
	if c.Applying == "" {
		c.applying.Subject = subjectOf(c.message)
		return nil
	}
	if c.applying, err = c.site.scratch.Commit(ctx, git.Revision(c.Applying)); err != nil {
		return err
	}
	// What looked like git's list of conflicts may have been the end of the commit's own message.
	own, err := c.site.scratch.RawMessage(ctx, c.Applying)
	if c.Draft == own || c.Draft == "" {
		c.message = own
	}
	return err
}

// amendsHead reports whether git puts what is staged into HEAD, and not into a new commit.
func (c *conclusion) amendsHead() bool { return c.Amends != "" && c.Amends == c.site.Head.Commit }

// isAtRoot reports whether a rebase from the root has yet to make its first commit.
func (c *conclusion) isAtRoot() bool {
	return c.Placeholder != "" && c.Placeholder == c.site.Head.Commit
}

// isRepeated reports whether git could not begin its instruction, and has listed it again.
func (c *conclusion) isRepeated() bool {
	return c.HasTodo && len(c.Remaining) > 0 && c.Remaining[0] == c.Current
}

// isLeftOut reports whether the changes of the commit that git stopped at end up nowhere.
func (c *conclusion) isLeftOut() bool {
	if c.step == write.Skip {
		return true
	}
	return !c.commits && !c.IsPaused && !c.isRepeated()
}

// predict follows the operation to its end.
func (c *conclusion) predict(ctx context.Context, preview *plan.Preview, todo git.Todo) (*replay, error) {
	r := c.site.startReplay("", c.site.TreeID)
	if c.site.Head.Commit != "" && !c.isAtRoot() {
		head, err := c.site.Repo.Commit(ctx, git.Revision(c.site.Head.Commit))
		if err != nil {
			return nil, err
		}
		r.tip = head.ID
		r.last = draftOf(head)
	}
	if c.commits {
		if err := c.predictCommit(ctx, preview, r); err != nil {
			return nil, err
		}
	}

	s := r.rebasing(c.WhenEmptied)
	s.fastForwards = c.Operation == git.Rebasing
	if err := s.follow(ctx, todo); err != nil {
		return nil, err
	}
	if r.tip == "" && r.halt == nil && c.isAtRoot() {
		return nil, ErrDropsAll
	}
	for _, commit := range s.leftOut {
		preview.Warn(noteEmptied.With("subject", commit.Subject))
	}
	r.describe(preview)
	return r, nil
}

func (c *conclusion) predictCommit(ctx context.Context, preview *plan.Preview, r *replay) error {
	next := r.copyOf(c.applying, c.Operation == git.Reverting)
	switch mergeHeads := c.site.Repo.MergeHeads(); {
	case c.amendsHead():
		next = r.last
		isEmpty, err := r.wouldEmpty(ctx, c.result.id)
		if err != nil {
			return err
		}
		if isEmpty {
			preview.Warn(noteLeftEmpty.With("subject", c.applying.Subject))
		}
	case len(mergeHeads) > 0:
		next = draft{parents: append(next.parents, mergeHeads...), message: subjectOf(c.message), isComposed: true}
	case !c.setsMessage():
	case !utf8.ValidString(c.message):
		next.isComposed = true // git has it in i18n.commitEncoding
	default:
		next.message = c.message // a new one, or with what -x or --signoff has added
	}
	r.tree = c.result.id // the files are there already
	return r.commit(ctx, git.Merged{Tree: c.result.id}, next, c.applying)
}

func (c *conclusion) journey(r *replay, todo git.Todo) (_ journey, err error) {
	step := c.step
	if c.isLeftOut() && !c.HasTodo || c.IsPaused && !c.commits && c.usesPatches() {
		step = write.Skip // only a rebase with a list goes on by itself when nothing is staged
	}
	j := r.journey(write.Resume(c.Operation, step), anyState)
	j.from = c.result
	j.branch = c.site.finalHead("").Branch
	j.commands = c.commands(j.commands[0])
	j.run = inOrder(c.preparing(todo), running(j.commands...))
	if c.HasTodo {
		j.run = c.site.handingOverMessage(c.keepingTodoIfStuck(j.run, todo))
	}
	if r.halt != nil && r.halt.pause != "" {
		j.run = c.site.expectingPause(j.run, r.halt.at)
	}

	if c.Operation == git.Rebasing {
		j.needs = map[write.Resumption]cleanliness{write.Continue: nothingEdited, write.Skip: nothingHidden}[step]
	}
	if c.step == write.Skip {
		j.abandoned, err = c.site.withCasualties(c.result, c.site.editsToward(c.site.Tree).Paths())
	}
	return j, err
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
func (c *conclusion) preparing(todo git.Todo) step {
	return func(ctx context.Context, w *write.Writer) error {
		if c.commits && c.setsMessage() {
			if err := w.SetMessage(c.Operation, c.message); err != nil {
				return err
			}
		}
		if !c.HasTodo {
			return nil
		}
		if err := c.site.importingCarriers(todo)(ctx, w); err != nil {
			return err
		}
		return w.SetTodo(todo)
	}
}

// keepingTodoIfStuck puts git's list back if git fails before it leaves the stop. The
// new list suits only this answer, and the user's next one may be another.
func (c *conclusion) keepingTodoIfStuck(run step, todo git.Todo) step {
	return func(ctx context.Context, w *write.Writer) error {
		restore, err := w.SaveTodo()
		if err != nil {
			return err
		}
		if err = run(ctx, w); err == nil {
			return nil
		}
		ctx = context.WithoutCancel(ctx)
		head, headErr := c.site.Repo.Head(ctx)
		now, stopErr := c.site.Repo.Stop(ctx)
		isStuck := head == c.site.Head && now.Current == c.Current && slices.Equal(now.Remaining, todo)
		if headErr != nil || stopErr != nil || !isStuck {
			return err
		}
		if restoreErr := restore(); restoreErr != nil {
			return errors.Join(err, restoreErr)
		}
		return err
	}
}

// expectingPause takes it for no failure that git stops at a commit, as the preview said.
func (s *Site) expectingPause(run step, at git.Hash) step {
	return func(ctx context.Context, w *write.Writer) error {
		err := run(ctx, w)
		if !errors.Is(err, git.ErrFailed) {
			return err
		}
		if stop, _ := s.Repo.Stop(ctx); at != "" && stop.Applying == at { // else err is the one to report
			return nil
		}
		return err
	}
}
