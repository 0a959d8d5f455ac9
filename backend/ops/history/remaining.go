package history

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

const noteStandsAlone message.Key = "note.stands_alone"

// remaining returns the list that git is to follow after the stop. It differs from
// git's own where that would fold a fixup into the wrong commit, or open an editor.
func (c *conclusion) remaining(ctx context.Context, preview *plan.Preview) (git.Todo, error) {
	if !c.HasTodo {
		return c.Remaining, nil
	}
	rest := c.Remaining
	if c.isRepeated() && (c.commits || c.how == write.Skip) {
		rest = rest[1:]
	}
	if c.Current.Verb.Pauses() && c.commits && !c.IsPaused {
		// Git takes the conflict for the pause, but nobody has been asked for a message yet.
		rest = slices.Concat(git.Todo{{Verb: git.VerbBreak}}, rest)
	}
	list := todoList{state: c.state}
	if err := c.openGroup(ctx, &list); err != nil {
		return nil, err
	}
	for i, instruction := range rest {
		if err := list.addAfterStop(ctx, preview, instruction); err != nil {
			return nil, err
		}
		// What comes after a pause is settled at that pause.
		if slices.ContainsFunc(list.todo, func(in git.Instruction) bool { return in.Verb.Pauses() }) {
			return slices.Concat(list.todo, rest[i+1:]), nil
		}
	}
	return list.end()
}

// openGroup says which commit the next fixup joins, if any may.
func (c *conclusion) openGroup(ctx context.Context, list *todoList) error {
	head := c.state.Head.Commit
	switch {
	case c.commits && !c.amendsHead():
		list.group = group{first: git.Revision(c.applying.ID), message: c.message}
		return nil
	case head == c.Onto, c.isLeftOut() && !c.Current.Verb.Joins():
		return nil
	}
	text, isDraft, err := c.state.Repo.MessageSoFar(ctx, c.Stop, head)
	if err != nil {
		return err
	}
	list.group = group{first: git.Revision(head), message: text, isNew: isDraft}
	if !c.commits || !c.Current.Verb.Joins() {
		return nil
	}
	// Git would amend HEAD with its own draft.
	if err := list.takeMessage(ctx, c.Current); err != nil {
		return err
	}
	c.message, err = list.message(ctx)
	list.group.message = c.message
	list.group.isNew = true
	return err
}

// addAfterStop adds an instruction from a list that may have been written in a terminal,
// and whose commits the user may have left out since.
func (l *todoList) addAfterStop(ctx context.Context, preview *plan.Preview, instruction git.Instruction) error {
	verb := instruction.Verb
	switch {
	case verb == git.VerbReword:
		instruction.Verb = git.VerbEdit // with no editor, git would pass over it
	case verb == git.VerbSquash && l.isAfterOpaque:
		// The message that it adds to is known only by then.
		l.todo = append(l.todo, git.Instruction{Verb: git.VerbBreak}, instruction)
		return nil
	case verb.Joins() && !l.isOpen() && !l.isAfterOpaque:
		return l.addOrphan(ctx, preview, instruction)
	}
	return l.add(ctx, instruction)
}

// addOrphan takes a fixup whose commit has been left out. Git would fold it into the
// commit before that one, which may not even be part of the rebase.
func (l *todoList) addOrphan(ctx context.Context, preview *plan.Preview, instruction git.Instruction) error {
	commit, err := l.state.Scratch.Commit(ctx, instruction.Commit)
	if err != nil {
		return err
	}
	below, err := l.state.Scratch.TreeOf(ctx, commit.FirstParent())
	if err != nil || below == commit.Tree { // it brings a message at most, which goes with its commit
		return err
	}
	preview.Warn(noteStandsAlone.With("subject", commit.Subject))
	instruction.Verb = git.VerbPick
	instruction.TakesMessage = false
	return l.add(ctx, instruction)
}
