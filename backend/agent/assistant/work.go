package assistant

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
)

// ErrNoWork refuses to speak of a review that has no changes.
const ErrNoWork fault.Code = "no_work_to_read"

const noticeSince message.Key = "assistant.since"

// summariseWork tells what a review, or the part of it that is on show, has.
func (e *exchange) summariseWork(ctx context.Context) error {
	work := cmp.Or(e.question.Work, new(tools.Work))
	b := briefing{task: e.question.inLanguage(prompt("summarise"))}
	count, err := e.addWork(ctx, &b, *work)
	if err != nil {
		return err
	}
	if count == 0 {
		return ErrNoWork
	}
	_, err = e.askOnce(ctx, b, e.output.text())
	return err
}

// addWork returns how many files it has.
func (e *exchange) addWork(ctx context.Context, b *briefing, work tools.Work) (int, error) {
	repo, err := e.host.RepositoryOf(ctx, work)
	if err != nil {
		return 0, err
	}
	files, err := repo.DifferingFiles(ctx, work.From, work.To)
	if err != nil {
		return 0, err
	}
	about := []string{fmt.Sprintf("It is on %q.", work.Name)}
	for _, turn := range work.Turns {
		line := fmt.Sprintf("The agent %q did it.", turn.Agent)
		if turn.Prompt != "" && e.Rules.Policy.ShareContent { // a prompt can quote code
			line += fmt.Sprintf(" It was asked: %q", cutTo(turn.Prompt, maxRecentTokens))
		}
		about = append(about, line)
	}
	b.add("The work", e.Rules.Policy.Redactor(repo).Redact(strings.Join(about, "\n")))

	// Only the first few patches are sent, so those that nobody need read go last.
	skipped := git.NewPathSet(e.question.Skip)
	var first, last []git.Change
	for _, file := range files {
		if skipped[file.Path] {
			last = append(last, file)
		} else {
			first = append(first, file)
		}
	}
	return len(files), e.addChanges(ctx, b, repo, work.From, work.To, append(first, last...), work.Head)
}

// addRecentWork adds what has been edited in each worktree since some time, and tells the user that time.
func (e *exchange) addRecentWork(ctx context.Context, b *briefing, since time.Time) error {
	e.output.tell(noticeSince.With("time", since.Format(timeLayout)))
	all, err := e.host.WorkSince(ctx, since)
	if err != nil {
		return err
	}
	title := "Edits since " + since.Format(timeLayout)
	if len(all) == 0 {
		b.add(title, "None have been recorded.")
		return nil
	}
	b.add(title, "They follow. Where no agent is named, it is not known who made them.")
	for _, work := range all {
		if _, err := e.addWork(ctx, b, work); err != nil {
			return err
		}
	}
	return nil
}
