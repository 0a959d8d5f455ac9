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
	var only git.Path
	if e.question.Kind == ExplainDiff {
		only = e.question.Path
	}
	var err error
	if e.question.Commit == "" && e.question.Kind == ExplainDiff {
		err = e.addEdits(ctx, &b, only)
	} else {
		err = e.addCommit(ctx, &b, e.question.Commit, only)
	}
	if err != nil {
		return err
	}
	_, err = e.askOnce(ctx, b, e.output.text())
	return err
}

// addEdits adds the uncommitted changes of one file, or of all.
func (e *exchange) addEdits(ctx context.Context, b *briefing, only git.Path) error {
	repo := e.host.Repository()
	status, err := repo.Status(ctx)
	if err != nil {
		return err
	}
	files, err := keepTo(only, status.Changes)
	if err != nil {
		return err
	}
	return e.addChanges(ctx, b, repo, status.Head, "", files)
}

// addCommit adds a commit's message, and its changes to one file or to all.
func (e *exchange) addCommit(ctx context.Context, b *briefing, revision git.Revision, only git.Path) error {
	repo := e.host.Repository()
	commit, err := repo.Commit(ctx, revision)
	if err != nil {
		return err
	}
	b.add("The message of commit "+commit.ID.Short(), e.redactor.Redact(commit.Message()))
	files, err := repo.DifferingFiles(ctx, commit.FirstParent(), commit.ID)
	if err != nil {
		return err
	}
	if files, err = keepTo(only, files); err != nil {
		return err
	}
	return e.addChanges(ctx, b, repo, commit.FirstParent(), commit.ID, files, commit.ID)
}

func keepTo(only git.Path, files []git.Change) ([]git.Change, error) {
	if only == "" {
		return files, nil
	}
	files = slices.DeleteFunc(files, func(file git.Change) bool { return file.Path != only })
	if len(files) == 0 {
		return nil, git.ErrNotChanged.With("path", only)
	}
	return files, nil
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
