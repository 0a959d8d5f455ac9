package tools

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/git"
)

// ErrOutside refuses a path that is not relative to the repository's root.
const ErrOutside fault.Code = "path_outside"

const (
	defaultCommits = 20
	maxCommits     = 50
	// maxTextLength bounds a subject or a message, in characters.
	maxTextLength = 4000
)

type commitSummary struct {
	ID      git.Hash   `json:"id"`
	Parents []git.Hash `json:"parents"`
	Author  string     `json:"author"`
	Date    string     `json:"date"`
	Subject string     `json:"subject"`
}

func summarise(commit git.Commit) commitSummary {
	return commitSummary{
		ID: commit.ID, Parents: commit.Parents, Author: policy.WithoutEmails(commit.Author),
		Date: time.Unix(commit.Time, 0).UTC().Format(time.RFC3339), Subject: shareable(commit.Subject),
	}
}

func shareable(text string) string {
	if characters := []rune(policy.WithoutEmails(text)); len(characters) > maxTextLength {
		return string(characters[:maxTextLength]) + "… [truncated]"
	}
	return policy.WithoutEmails(text)
}

type historyArgs struct {
	Limit    uint     `json:"limit,omitempty" jsonschema:"20 by default, at most 50"`
	Skip     uint32   `json:"skip,omitempty"`
	FilePath git.Path `json:"filePath,omitempty" jsonschema:"only commits that changed this path"`
	Query    string   `json:"query,omitempty" jsonschema:"only commits whose message has this text"`
}

type historyResult struct {
	Commits   []commitSummary `json:"commits"`
	Truncated bool            `json:"truncated"`
}

func (t *Table) historyTool() Tool {
	return define("get_commit_history", "Commits of the current branch, newest first.",
		func(ctx context.Context, args historyArgs) (historyResult, error) {
			if args.FilePath != "" && !filepath.IsLocal(string(args.FilePath)) {
				return historyResult{}, ErrOutside.With("path", args.FilePath)
			}
			repo := t.host.Repository()
			head, err := repo.Head(ctx)
			if err != nil {
				return historyResult{}, err
			}
			limit := int(min(cmp.Or(args.Limit, defaultCommits), maxCommits))
			commits, err := repo.Log(ctx, git.LogRequest{
				From: head.Commit, Skip: int(args.Skip), Limit: limit + 1, Path: args.FilePath, Message: args.Query,
			})
			result := historyResult{Commits: []commitSummary{}, Truncated: len(commits) > limit}
			for _, commit := range commits[:min(len(commits), limit)] {
				result.Commits = append(result.Commits, summarise(commit))
			}
			return result, err
		})
}

type commitArgs struct {
	CommitID git.Revision `json:"commitId" jsonschema:"an id, or a name such as HEAD~1"`
	Skip     uint         `json:"skip,omitempty" jsonschema:"files to skip, to get the rest of a truncated list"`
}

type commitResult struct {
	commitSummary
	Message    string           `json:"message"`
	Statistics statistics       `json:"statistics"`
	Files      []git.FileChange `json:"files"`
	Truncated  bool             `json:"truncated"`
}

type statistics struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

func (t *Table) commitDetailsTool() Tool {
	return define("get_commit_details", "One commit's message, and the files that it changed from its first parent.",
		func(ctx context.Context, args commitArgs) (commitResult, error) {
			repo := t.host.Repository()
			commit, err := repo.Commit(ctx, args.CommitID)
			if err != nil {
				return commitResult{}, err
			}
			files, err := repo.ChangedFiles(ctx, commit.FirstParent(), commit.ID)
			result := commitResult{
				commitSummary: summarise(commit),
				Message:       shareable(commit.Message()),
				Statistics:    statistics{Files: len(files)},
			}
			for _, file := range files {
				result.Statistics.Added += file.Added
				result.Statistics.Removed += file.Removed
			}
			result.Files = clip(skip(files, args.Skip), &result.Truncated)
			return result, err
		})
}
