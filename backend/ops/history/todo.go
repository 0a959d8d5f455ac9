package history

import (
	"context"
	"regexp"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/ops/predict"
	"belay/backend/ops/state"
)

// todoList builds a list that git can follow with no editor.
//
// A group is a commit and the fixups that join it. Where a group needs a new
// message, it ends with `fixup -C` of an empty commit that has that message. So the
// message keeps its bytes, and outlasts a stop and a restart.
type todoList struct {
	state *state.State
	todo  git.Todo
	group group
	// isAfterOpaque is set while the commit that a fixup would join cannot be known.
	isAfterOpaque bool
}

type group struct {
	// first is the commit whose message it starts with. It is empty if there is
	// nothing that a fixup may join.
	first git.Revision
	// message, if set, takes the place of that commit's.
	message string
	// isNew is set while git has yet to be given the message.
	isNew bool
	// isTyped is set if the user wrote the message, and so a squash adds nothing to it.
	isTyped bool
}

func (l *todoList) isOpen() bool { return l.group.first != "" }

// add appends an instruction. A squash becomes a fixup, since git would ask for its message.
func (l *todoList) add(ctx context.Context, instruction git.Instruction) (err error) {
	verb := instruction.Verb
	switch {
	case verb.Joins():
		err = l.takeMessage(ctx, instruction)
		instruction.Verb = git.VerbFixup
	case verb.StartsCommit():
		err = l.endGroup()
		l.group.first = instruction.Commit
		l.isAfterOpaque = false
	case verb == git.VerbBreak, verb.IsOpaque():
		err = l.endGroup()
		l.isAfterOpaque = verb.IsOpaque()
	}
	l.todo = append(l.todo, instruction)
	return err
}

// end returns the whole list.
func (l *todoList) end() (git.Todo, error) {
	err := l.endGroup()
	return l.todo, err
}

// reword gives the group the user's own message.
func (l *todoList) reword(message string) {
	l.group.message = message
	l.group.isNew = true
	l.group.isTyped = true
}

// These subjects only tell --autosquash where a commit belongs, and git drops them.
var autosquashSubject = regexp.MustCompile(`\A(squash|fixup|amend)!.*\n*`)

// takeMessage makes the change that a squash or a `fixup -C` makes to the group's message.
func (l *todoList) takeMessage(ctx context.Context, instruction git.Instruction) error {
	if instruction.TakesMessage {
		l.group = group{first: instruction.Commit}
		return nil
	}
	if instruction.Verb != git.VerbSquash || l.group.isTyped {
		return nil
	}
	message, err := l.message(ctx)
	if err != nil {
		return err
	}
	added, err := l.state.Scratch.RawMessage(ctx, git.Hash(instruction.Commit))
	if err != nil {
		return err
	}
	added = autosquashSubject.ReplaceAllString(added, "")
	l.group.message = strings.Trim(message+"\n\n"+added, "\n")
	l.group.isNew = true
	return nil
}

// message is the one that the group has so far.
func (l *todoList) message(ctx context.Context) (string, error) {
	if l.group.message != "" {
		return l.group.message, nil
	}
	message, err := l.state.Scratch.RawMessage(ctx, git.Hash(l.group.first))
	return predict.WithoutAmendSubject(message), err
}

func (l *todoList) endGroup() error {
	ended := l.group
	l.group = group{}
	if !ended.isNew {
		return nil
	}
	// The first line is there for git to drop, in case the user's own starts with "amend!".
	s := l.state
	id, err := s.Scratch.CommitTree(s.TreeID, "amend! message\n\n"+ended.message, s.Head.Commit)
	l.todo = append(l.todo, git.Instruction{Verb: git.VerbFixup, TakesMessage: true, Commit: git.Revision(id)})
	return err
}

// importingMessages gives the repository the commits that bring a new message. Nothing
// refers to them, so git may have collected one during a stop.
func importingMessages(s *state.State, todo git.Todo) ops.Run {
	var commits []git.Hash
	for _, instruction := range todo {
		if instruction.TakesMessage {
			commits = append(commits, git.Hash(instruction.Commit))
		}
	}
	return func(ctx context.Context, w *write.Writer) error { return s.ImportObjects(ctx, w, commits...) }
}

// asComment shows a list among a preview's commands.
func asComment(todo git.Todo) string {
	return "# " + strings.ReplaceAll(strings.TrimSpace(todo.String()), "\n", "\n# ")
}
