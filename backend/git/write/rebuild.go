package write

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"belay/backend/git"
	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing/alter"
)

// PlaceRepository says in a git directory's config whether it is bare, and that its worktree
// is otherwise the folder around it.
func PlaceRepository(ctx context.Context, gitDir string, isBare bool) error {
	const noSuchKey = 5
	file := "--file=" + filepath.Join(gitDir, "config")
	for _, command := range []run.Command{
		{Name: "config", Flags: []string{file, "--unset-all"}, Operands: []string{"core.worktree"}, Accept: []int{noSuchKey}},
		{Name: "config", Flags: []string{file}, Operands: []string{"core.bare", strconv.FormatBool(isBare)}},
	} {
		if _, err := run.Writer(os.TempDir()).Run(ctx, command); err != nil {
			return err
		}
	}
	return nil
}

// RegisterWorktree ties a folder to a repository as its linked worktree id. Unlike
// `git worktree add`, it takes a folder that has files. HEAD is still to be set.
func RegisterWorktree(commonDir, id, folder string) error {
	gitDir := filepath.Join(commonDir, "worktrees", id)
	head, err := os.ReadFile(filepath.Join(commonDir, "HEAD"))
	if err != nil {
		return err
	}
	folders := []string{folder, filepath.Join(gitDir, "refs")}
	if _, err := os.Stat(filepath.Join(commonDir, "reftable")); err == nil {
		folders = append(folders, filepath.Join(gitDir, "reftable"))
	}
	for _, name := range folders {
		if err := os.MkdirAll(name, 0o777); err != nil {
			return err
		}
	}
	return errors.Join(
		os.WriteFile(filepath.Join(gitDir, "HEAD"), head, 0o666),
		os.WriteFile(filepath.Join(gitDir, "commondir"), []byte("../..\n"), 0o666),
		LinkWorktree(gitDir, folder),
	)
}

// LinkWorktree makes a linked worktree's folder and its git directory name each other.
func LinkWorktree(gitDir, folder string) error {
	link := filepath.Join(folder, ".git")
	return errors.Join(
		os.WriteFile(filepath.Join(gitDir, "gitdir"), []byte(filepath.ToSlash(link)+"\n"), 0o666),
		alter.WriteFile(link, []byte("gitdir: "+filepath.ToSlash(gitDir)+"\n"), 0o644),
	)
}

// SetSymbolicRef makes one ref stand for another.
func SetSymbolicRef(name, target git.RefName) Command {
	return Command{run.Command{Name: "symbolic-ref", Operands: []string{string(name), string(target)}}}
}

// ReadTree makes the index as a commit has it, and writes no file.
func ReadTree(commit git.Hash) Command {
	return Command{run.Command{Name: "read-tree", Operands: []string{string(commit)}}}
}

// CheckOutMissing writes files from the index. It fails for one that exists, and leaves that.
func CheckOutMissing(paths []git.Path) Command {
	return Command{run.Command{Name: "checkout-index", Flags: []string{"--index", "-z", "--stdin"}, Stdin: run.Records(paths, 0)}}
}
