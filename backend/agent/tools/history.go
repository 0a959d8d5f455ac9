package tools

import (
	"context"
	"math"

	"strings"
	"time"

	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/git"
)

// ErrBadQuery refuses a search for nothing, or for more than a line.
const ErrBadQuery fault.Code = "bad_query"

const (
	defaultCommits = 20
	maxCommits     = 50
	maxQueryBytes  = 1000
)

func checkQuery(query string) error {
	if query == "" || len(query) > maxQueryBytes || strings.ContainsAny(query, "\n\x00") {
		return ErrBadQuery.With("limit", maxQueryBytes)
	}
	return nil
}

// CommitSummary is a commit as a model may see it.
type CommitSummary struct {
	ID      git.Hash   `json:"id"`
	Parents []git.Hash `json:"parents"`
	Author  string     `json:"author"`
	Date    string     `json:"date"`
	Subject string     `json:"subject"`
}

func (t Table) summarise(commits ...git.Commit) []CommitSummary {
	summaries := make([]CommitSummary, len(commits))
	for i, commit := range commits {
		summaries[i] = CommitSummary{
			ID:      commit.ID,
			Parents: commit.Parents,
			Author:  t.shareable(commit.Author),
			Date:    time.Unix(commit.Time, 0).UTC().Format(time.RFC3339),
			Subject: t.shareable(commit.Subject),
		}
	}
	return summaries
}

type historyArgs struct {
	Limit uint `json:"limit,omitempty" jsonschema:"20 by default, at most 50"`
	skipArg
	FilePath git.Path `json:"filePath,omitempty" jsonschema:"only commits that changed this path"`
	Query    string   `json:"query,omitempty" jsonschema:"only commits whose message has this text"`
}

type historyResult struct {
	Commits   []CommitSummary `json:"commits"`
	Truncated bool            `json:"truncated"`
}

func historyTool() Tool {
	return define("get_commit_history", "Commits of the current branch, newest first.", history)
}

func history(ctx context.Context, t Table, args historyArgs) (result historyResult, err error) {
	limit := limitOf(args.Limit, defaultCommits, maxCommits)
	req := git.LogRequest{
		From:    git.Hash(git.HeadRef),
		Skip:    int(min(args.Skip, math.MaxInt32)),
		Limit:   limit + 1,
		Message: args.Query,
	}
	if req.Path, err = policy.CleanPath(args.FilePath); err != nil {
		return result, err
	}
	var commits []git.Commit
	if args.Query == "" {
		commits, err = t.repo().Log(ctx, req)
	} else {
		commits, err = t.searchMessages(ctx, req)
	}
	result.Commits = t.summarise(page(commits, 0, limit, &result.Truncated)...)
	return result, err
}

// searchMessages counts only matches that survive redaction. Git's own would
// confirm a guess at a token, one character at a time.
func (t Table) searchMessages(ctx context.Context, req git.LogRequest) (found []git.Commit, err error) {
	if err := checkQuery(req.Message); err != nil {
		return nil, err
	}
	query := strings.ToLower(req.Message)
	batch := req
	batch.Skip = 0
	for len(found) < req.Skip+req.Limit {
		commits, err := t.repo().Log(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, commit := range commits {
			if err := ctx.Err(); err != nil {
				return nil, err // redacting is slow
			}
			if strings.Contains(strings.ToLower(t.redactor.Redact(commit.Message())), query) {
				found = append(found, commit)
			}
		}
		if len(commits) < batch.Limit {
			break
		}
		batch.Skip += batch.Limit
		batch.Limit *= 4
	}
	return found[min(req.Skip, len(found)):], ctx.Err()
}

type commitArgs struct {
	CommitID git.Revision `json:"commitId" jsonschema:"an id, or a name such as HEAD~1"`
	skipArg
	Offset uint `json:"offset,omitempty" jsonschema:"the nextOffset of a truncated message"`
}

type commitResult struct {
	CommitSummary
	Message    string           `json:"message"`
	Statistics statistics       `json:"statistics"`
	Files      []git.FileChange `json:"files"`
	more
}

type statistics struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

func commitDetailsTool() Tool {
	return define("get_commit_details", "One commit's message, and the files that it changed from its first parent.", commitDetails)
}

func commitDetails(ctx context.Context, t Table, args commitArgs) (commitResult, error) {
	commit, err := t.repo().Commit(ctx, args.CommitID)
	if err != nil {
		return commitResult{}, err
	}
	files, err := t.repo().ChangedFiles(ctx, commit.FirstParent(), commit.ID)
	result := commitResult{CommitSummary: t.summarise(commit)[0], Statistics: statistics{Files: len(files)}}
	result.Message, result.more = pageOf(t.redactor.Redact(commit.Message()), args.Offset)
	for _, file := range files {
		result.Statistics.Added += file.Added
		result.Statistics.Removed += file.Removed
	}
	result.Files = page(files, args.Skip, maxListed, &result.Truncated)
	return result, err
}
