package tools

import (
	"context"
	"slices"

	"belay/backend/agent/policy"
	"belay/backend/git"
)

type diffArgs struct {
	FilePath git.Path     `json:"filePath" jsonschema:"one changed file, relative to the repository root"`
	CommitID git.Revision `json:"commitId,omitempty" jsonschema:"show what this commit changed, instead of uncommitted changes"`
	Staged   bool         `json:"staged,omitempty" jsonschema:"only what is staged"`
	Offset   uint         `json:"offset,omitempty" jsonschema:"the nextOffset of a truncated result"`
}

type diffResult struct {
	FilePath git.Path `json:"filePath"`
	Patch    string   `json:"patch"`
	more
}

func diffTool() Tool {
	return define("get_diff", "The patch of one file: by default, all of its uncommitted changes.", fileDiff)
}

func fileDiff(ctx context.Context, t Table, args diffArgs) (result diffResult, err error) {
	if args.FilePath, err = policy.CleanPath(args.FilePath); err != nil {
		return result, err
	}
	var commit git.Commit
	if args.CommitID != "" {
		if commit, err = t.repo().Commit(ctx, args.CommitID); err != nil {
			return result, err
		}
	}
	guard, err := t.guard(ctx, commit.ID)
	if err != nil {
		return result, err
	}
	// Only a file that git lists as changed is accepted. That rules out folders, ignored
	// files, and anything outside the worktree or behind a link.
	request := git.PatchRequest{From: guard.Status().Head, Staged: args.Staged}
	if commit.ID == "" {
		request.File, err = guard.Status().Find(args.FilePath)
	} else {
		request, err = patchIn(ctx, t.repo(), commit, args.FilePath)
	}
	if err != nil {
		return result, err
	}
	patch, err := guard.Patch(ctx, request)
	result.FilePath = args.FilePath
	result.Patch, result.more = pageOf(patch, args.Offset)
	return result, err
}

func patchIn(ctx context.Context, repo *git.Repository, commit git.Commit, path git.Path) (git.PatchRequest, error) {
	files, err := repo.DifferingFiles(ctx, commit.FirstParent(), commit.ID)
	if err != nil {
		return git.PatchRequest{}, err
	}
	i := slices.IndexFunc(files, func(file git.Change) bool { return file.Path == path })
	if i < 0 {
		return git.PatchRequest{}, git.ErrNotChanged.With("path", path)
	}
	return git.PatchRequest{File: files[i], From: commit.FirstParent(), To: commit.ID}, nil
}
