package workspace

import (
	"context"

	"belay/backend/agent/tools"
	"belay/backend/forge"
)

// PullRequest reads that of the current branch.
func (h Host) PullRequest(ctx context.Context) (tools.PullRequest, error) {
	details, err := h.pipeline.pulls.OfBranch(ctx)
	if err != nil {
		return tools.PullRequest{}, err
	}
	told := tools.PullRequest{Summary: summaryForAgent(details.PullRequest), Checks: []tools.ForgeCheck{}}
	for _, check := range details.Checks {
		told.Checks = append(told.Checks, tools.ForgeCheck{
			Name:    check.Name,
			Outcome: string(check.Outcome),
			Summary: check.Summary,
			URL:     check.URL,
		})
	}
	for _, thread := range details.Threads {
		if !thread.Resolved {
			told.Threads = append(told.Threads, threadForAgent(thread))
		}
	}
	return told, nil
}

func summaryForAgent(pull forge.PullRequest) tools.PullRequestSummary {
	return tools.PullRequestSummary{
		Number:  pull.Number,
		Title:   pull.Title,
		Body:    pull.Body,
		Head:    pull.Head,
		Base:    pull.Base,
		Commit:  pull.Commit,
		State:   string(pull.State),
		Draft:   pull.Draft,
		URL:     pull.URL,
		Author:  pull.Author,
		Checks:  string(pull.Checks),
		Verdict: string(pull.Verdict),
	}
}

func threadForAgent(thread forge.Thread) tools.ForgeThread {
	told := tools.ForgeThread{Path: thread.Path, Line: thread.Line, Removed: thread.Removed, Commit: thread.Commit}
	for _, comment := range thread.Comments {
		told.Comments = append(told.Comments, tools.ForgeComment{Author: comment.Author, Text: comment.Text, Time: comment.Time})
	}
	return told
}
