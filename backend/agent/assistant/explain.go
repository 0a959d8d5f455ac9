package assistant

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
)

// ErrNoUpstream refuses to compare a branch with nothing.
const ErrNoUpstream fault.Code = "nothing_to_compare"

const noticeCached message.Key = "assistant.cached"

// explainChange explains a commit, or one file's change in a commit or on disk.
func (e *exchange) explainChange(ctx context.Context) error {
	b := briefing{task: e.question.inLanguage(prompt("explain"))}
	repo := e.host.Repository()
	var from, to git.Hash
	var files []git.Change
	if e.question.Commit == "" && e.question.Kind == ExplainDiff {
		status, err := repo.Status(ctx)
		if err != nil {
			return err
		}
		from = status.Head
		files = status.Changes
	} else {
		commit, err := repo.Commit(ctx, e.question.Commit)
		if err != nil {
			return err
		}
		from = commit.FirstParent()
		to = commit.ID
		b.add("The message of commit "+commit.ID.Short(), e.redactor.Redact(commit.Message()))
		if files, err = repo.DifferingFiles(ctx, from, to); err != nil {
			return err
		}
	}
	if e.question.Kind == ExplainDiff {
		files = slices.DeleteFunc(files, func(file git.Change) bool { return file.Path != e.question.Path })
		if len(files) == 0 {
			return git.ErrNotChanged.With("path", e.question.Path)
		}
	}
	if err := e.addChanges(ctx, &b, repo, from, to, files, to); err != nil {
		return err
	}
	_, err := e.askOnce(ctx, b, e.output.text())
	return err
}

// analyseSync fetches, which is all that it can do to a repository.
func (e *exchange) analyseSync(ctx context.Context) error {
	reply := e.callTool(ctx, "get_sync_analysis", `{"refreshRemote":true}`)
	analysis, isDone := reply.Value.(tools.SyncAnalysis)
	switch {
	case !isDone:
		return reply.Err
	case analysis.Upstream == "":
		return ErrNoUpstream
	case analysis.FetchError != "":
		e.output.notify(noticeCached)
	}
	b := briefing{task: e.question.inLanguage(prompt("sync"))}
	distance := fmt.Sprintf("The branch %q is %d commits ahead of %q, and %d behind it.",
		e.branch.Load().Short(), analysis.Ahead, analysis.Upstream, analysis.Behind)
	conflicts := fmt.Sprintf("A merge would conflict in %d files: %q", len(analysis.Conflicts), analysis.Conflicts)
	b.add("How they stand", distance+" "+conflicts)
	b.add("Commits only on the user's side", oneLineEach(analysis.LocalCommits))
	b.add("Commits only on the remote's side", oneLineEach(analysis.RemoteCommits))
	_, err := e.askOnce(ctx, b, e.output.text())
	return err
}

func oneLineEach(commits []tools.CommitSummary) string {
	var lines strings.Builder
	for _, commit := range commits {
		fmt.Fprintf(&lines, "%s %s (%s)\n", commit.ID.Short(), commit.Subject, commit.Author)
	}
	return lines.String()
}
