package assistant

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git"
)

const describedCommits = 30

// describePullRequest offers a title and a description. Nothing publishes them.
func (e *exchange) describePullRequest(ctx context.Context) error {
	repo := e.host.Repository()
	older, newer, _ := git.SplitRange(string(e.question.Commit))
	base, err := repo.Resolve(ctx, older)
	if err != nil {
		return err
	}
	tip, err := repo.Resolve(ctx, newer)
	if err != nil {
		return err
	}
	if base, err = repo.MergeBase(ctx, base, tip); err != nil {
		return err
	}
	commits, err := repo.Log(ctx, git.LogRequest{From: tip, Not: base, Limit: describedCommits})
	if err != nil {
		return err
	}
	files, err := repo.DifferingFiles(ctx, base, tip)
	if err != nil {
		return err
	}
	var messages []string
	for _, commit := range slices.Backward(commits) {
		messages = append(messages, cutTo(e.redactor.Redact(commit.Message()), maxRecentTokens))
	}
	b := briefing{task: prompt("pull_request")}
	b.add("The text so far", e.redactor.Redact(e.question.Text))
	b.add("The commits", strings.Join(messages, "\n---\n"))
	if err := e.addChanges(ctx, &b, repo, base, tip, files, base, tip); err != nil {
		return err
	}
	_, err = e.askForDraft(ctx, b, Draft{})
	return err
}
