package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"belay/backend/agent/guide"
	"belay/backend/git"
)

const (
	// listedLines is how much of each list an overview has.
	listedLines = 12
	// listedCommits is how much history it has.
	listedCommits = 6
)

// answerInquiry gathers what a question needs, and has the model answer from that.
func (e *exchange) answerInquiry(ctx context.Context, inquiry guide.Inquiry) (string, error) {
	b := briefing{task: e.taskOfAnswering()}
	if !inquiry.Since.IsZero() {
		if err := e.addRecentWork(ctx, &b, inquiry.Since); err != nil {
			return "", err
		}
		return e.askOnce(ctx, b, e.output.text())
	}
	status, err := e.host.Repository().Status(ctx)
	if err != nil {
		return "", err
	}
	if err := e.addOverview(ctx, &b, status); err != nil {
		return "", err
	}
	b.add("The exchange before this question", e.lastExchange())
	switch {
	case inquiry.Edits:
		err = e.addEdits(ctx, &b, "")
	case inquiry.Commit != "":
		err = e.addCommit(ctx, &b, git.Revision(inquiry.Commit), "")
	case inquiry.Branch != "":
		err = e.addBranch(ctx, &b, inquiry.Branch, status)
	default:
		e.addRead(ctx, &b, "search_code", "query", inquiry.Keyword)
		for _, path := range inquiry.Files {
			e.addRead(ctx, &b, "read_file", "filePath", string(path))
		}
	}
	if err != nil {
		return "", err
	}
	return e.askOnce(ctx, b, e.output.text())
}

func (e *exchange) taskOfAnswering() string {
	return e.question.inLanguage(prompt("answer") + "\nQuestion: " + e.question.Text + "\n")
}

// addRead adds what a tool says of one argument, unless that is empty.
func (e *exchange) addRead(ctx context.Context, b *briefing, tool, name, value string) {
	if value != "" {
		given, _ := json.Marshal(map[string]string{name: value}) // strings always encode
		b.add(fmt.Sprintf("%s %q", tool, value), e.callTool(ctx, tool, string(given)).JSON())
	}
}

// addOverview says in few words how the repository stands, since a small model reads slowly.
func (e *exchange) addOverview(ctx context.Context, b *briefing, status git.Status) error {
	repo := e.host.Repository()
	refs, err := repo.RefSummaries(ctx)
	if err != nil {
		return err
	}
	stashes, err := repo.Stashes(ctx)
	if err != nil {
		return err
	}
	commits, err := repo.Log(ctx, git.LogRequest{From: status.Head, Limit: listedCommits})
	if err != nil {
		return err
	}
	slices.SortStableFunc(refs, func(a, b git.RefSummary) int { return cmp.Compare(b.Time, a.Time) })
	refs = slices.DeleteFunc(refs, func(ref git.RefSummary) bool { return ref.Name.Kind() != git.Branch })
	facts := []string{
		standingOf(status),
		listed("Uncommitted files", status.Changes, func(change git.Change) string { return change.Path.String() }),
		listed("Local branches", refs, func(ref git.RefSummary) string { return ref.Name.Short() }),
		listed("Stashes", stashes, func(stash git.Stash) string { return stash.Message.String() }),
		listed("Latest commits, from the last one back", commits, subjectOf),
	}
	if status.Behind > 0 {
		incoming, err := repo.OnlyOn(ctx, "@{upstream}", status.Head, listedCommits)
		if err != nil {
			return err
		}
		facts = append(facts, listed("Commits that only the remote has", incoming, subjectOf))
	}
	for _, id := range e.allPlans()[max(0, len(e.allPlans())-recalledPlans):] {
		facts = append(facts, e.outcomeOf(id))
	}
	b.add("The repository", e.redactor.Redact(strings.Join(facts, "\n")))
	return nil
}

func subjectOf(commit git.Commit) string { return commit.Subject }

func standingOf(status git.Status) string {
	text := fmt.Sprintf("Current branch: %q.", cmp.Or(status.Branch, "none"))
	if status.Operation != "" {
		text += fmt.Sprintf(" A %s has stopped.", status.Operation)
	}
	if status.Upstream == "" {
		return text + " It has no remote branch."
	}
	return text + fmt.Sprintf("\nCommits not pushed to %s: %d. Commits to pull from there: %d.", status.Upstream, status.Ahead, status.Behind)
}

func listed[T any](title string, items []T, nameOf func(T) string) string {
	var names []string
	for _, item := range items[:min(len(items), listedLines)] {
		names = append(names, strconv.Quote(nameOf(item)))
	}
	if len(items) > listedLines {
		names = append(names, fmt.Sprintf("and %d more", len(items)-listedLines))
	}
	return title + ": " + cmp.Or(strings.Join(names, ", "), "none")
}

// addBranch adds the commits that it has and the current one lacks.
func (e *exchange) addBranch(ctx context.Context, b *briefing, name string, status git.Status) error {
	if name == status.Branch {
		return nil
	}
	commits, err := e.host.Repository().OnlyOn(ctx, git.Revision(name), status.Head, describedCommits)
	subjects := listed("It has these commits, which are not merged into the current branch", commits, subjectOf)
	b.add(fmt.Sprintf("The branch %q", name), e.redactor.Redact(subjects))
	return err
}
