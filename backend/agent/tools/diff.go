package tools

import (
	"cmp"
	"context"
	"path"
	"slices"

	"belay/backend/agent/policy"
	"belay/backend/git"
)

const (
	// patchPage is the number of characters in one result.
	patchPage     = 18_000
	maxPatchBytes = 8 << 20
)

type diffArgs struct {
	FilePath git.Path     `json:"filePath" jsonschema:"one changed file, relative to the repository root"`
	CommitID git.Revision `json:"commitId,omitempty" jsonschema:"show what this commit changed, instead of uncommitted changes"`
	Staged   bool         `json:"staged,omitempty" jsonschema:"only what is staged"`
	Offset   uint         `json:"offset,omitempty" jsonschema:"the nextOffset of a truncated result"`
}

type diffResult struct {
	FilePath   git.Path `json:"filePath"`
	Patch      string   `json:"patch"`
	Truncated  bool     `json:"truncated"`
	NextOffset uint     `json:"nextOffset,omitempty"`
}

func (t *Table) diffTool() Tool {
	return define("get_diff", "The patch of one file: by default, all of its uncommitted changes.",
		func(ctx context.Context, args diffArgs) (diffResult, error) {
			repo := t.host.Repository()
			args.FilePath = git.Path(path.Clean(string(args.FilePath)))
			request, err := findPatch(ctx, repo, args)
			if err != nil {
				return diffResult{}, err
			}
			newest := cmp.Or(request.To, request.From)
			if err := t.policy.CheckFile(ctx, repo, newest, request.File); err != nil {
				return diffResult{}, err
			}
			patch, err := repo.Patch(ctx, request)
			if err != nil {
				return diffResult{}, err
			}
			if err := policy.CheckContent(args.FilePath, patch); err != nil {
				return diffResult{}, err
			}
			rest := skip([]rune(string(patch)), args.Offset)
			result := diffResult{FilePath: args.FilePath, Patch: string(rest[:min(len(rest), patchPage)])}
			if len(rest) > patchPage {
				result.Truncated, result.NextOffset = true, args.Offset+patchPage
			}
			return result, nil
		})
}

// findPatch accepts only a file that git itself lists as changed. That rules out
// folders, ignored files, and anything outside the worktree or behind a link.
func findPatch(ctx context.Context, repo *git.Repository, args diffArgs) (git.PatchRequest, error) {
	if args.CommitID == "" {
		status, err := repo.Status(ctx)
		if err != nil {
			return git.PatchRequest{}, err
		}
		file, err := status.Find(args.FilePath)
		return git.PatchRequest{File: file, From: status.Head, Staged: args.Staged, MaxBytes: maxPatchBytes}, err
	}
	commit, err := repo.Commit(ctx, args.CommitID)
	if err != nil {
		return git.PatchRequest{}, err
	}
	files, err := repo.ChangedFiles(ctx, commit.FirstParent(), commit.ID)
	if err != nil {
		return git.PatchRequest{}, err
	}
	i := slices.IndexFunc(files, func(file git.FileChange) bool { return file.Path == args.FilePath })
	if i < 0 {
		return git.PatchRequest{}, git.ErrNotChanged.With("path", args.FilePath)
	}
	return git.PatchRequest{File: files[i].Change(), From: commit.FirstParent(), To: commit.ID, MaxBytes: maxPatchBytes}, nil
}
