package write

import (
	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// AddWorktree checks out a branch in a new folder. If start is set, the branch
// is new.
func AddWorktree(path string, branch git.RefName, start git.Hash) Command {
	if start == "" {
		return Command{run.Command{Name: "worktree add", Operands: []string{path, branch.Short()}}}
	}
	return Command{run.Command{
		Name:     "worktree add",
		Flags:    []string{"--no-track", "-b" + branch.Short()},
		Operands: []string{path, string(start)},
	}}
}

// RemoveWorktree deletes a worktree with all that is in it.
func RemoveWorktree(path string) Command {
	return Command{run.Command{
		Name:     "worktree remove",
		Flags:    []string{"--force"},
		Operands: []string{path},
	}}
}
