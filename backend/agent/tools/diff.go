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
	Checked  bool         `json:"checked,omitempty" jsonschema:"only the lines that the user has checked for the next commit"`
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

// fileDiff accepts only a file that git lists as changed. That rules out folders, and
// anything outside the worktree or behind a link.
func fileDiff(ctx context.Context, t Table, args diffArgs) (result diffResult, err error) {
	if result.FilePath, err = policy.CleanPath(args.FilePath); err != nil {
		return result, err
	}
	var patch string
	switch {
	case args.CommitID != "":
		patch, err = t.committedPatch(ctx, result.FilePath, args.CommitID)
	case args.Checked:
		patch, err = t.checkedPatch(ctx, result.FilePath)
	default:
		patch, err = t.uncommittedPatch(ctx, result.FilePath, args.Staged)
	}
	result.Patch, result.more = pageOf(patch, args.Offset)
	return result, err
}

func (t Table) uncommittedPatch(ctx context.Context, path git.Path, staged bool) (string, error) {
	reader, err := t.reader(ctx)
	if err != nil {
		return "", err
	}
	file, err := reader.Status().Find(path)
	if err != nil {
		return "", err
	}
	return onePatch(ctx, reader, policy.Comparison{
		From:   reader.Status().Head,
		Staged: staged,
		Files:  []git.Change{file},
	})
}

func (t Table) committedPatch(ctx context.Context, path git.Path, revision git.Revision) (string, error) {
	commit, err := t.repo().Commit(ctx, revision)
	if err != nil {
		return "", err
	}
	reader, err := t.reader(ctx, commit.ID)
	if err != nil {
		return "", err
	}
	comparison, err := compareFile(ctx, t.repo(), commit.FirstParent(), commit.ID, path)
	if err != nil {
		return "", err
	}
	return onePatch(ctx, reader, comparison)
}

func (t Table) checkedPatch(ctx context.Context, path git.Path) (string, error) {
	checked, err := t.Host.Checked(ctx)
	if err != nil {
		return "", err
	}
	defer checked.Close()
	reader, err := t.Rules.Policy.Reader(ctx, checked.Repo, t.Host.Past())
	if err != nil {
		return "", err
	}
	comparison, err := compareFile(ctx, checked.Repo, checked.Head, checked.Tree, path)
	if err != nil {
		return "", err
	}
	return onePatch(ctx, reader, comparison)
}

// compareFile compares all files and keeps one, since only then does git see a rename.
func compareFile(ctx context.Context, repo *git.Repository, from, to git.Hash, path git.Path) (policy.Comparison, error) {
	files, err := repo.DifferingFiles(ctx, from, to)
	if err != nil {
		return policy.Comparison{}, err
	}
	i := slices.IndexFunc(files, func(file git.Change) bool { return file.Path == path })
	if i < 0 {
		return policy.Comparison{}, git.ErrNotChanged.With("path", path)
	}
	return policy.Comparison{From: from, To: to, Files: files[i : i+1]}, nil
}

func onePatch(ctx context.Context, reader *policy.Reader, comparison policy.Comparison) (string, error) {
	patchOf, err := reader.Compare(ctx, comparison)
	if err != nil {
		return "", err
	}
	return patchOf(ctx, comparison.Files[0])
}
