package app

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/desktop"
	"belay/backend/platform/login"
)

// Installation tells of the programs on this computer that Belay needs or comes with.
type Installation struct{ repositories *Repositories }

// GitProblem is why Belay cannot work with this computer's git.
type GitProblem struct {
	Cause *fault.Error `json:"cause"`
	// System is "darwin", "windows" or "linux", whose ways to install git differ.
	System string `json:"system"`
}

// CheckGit returns nil if there is a git that will do.
func (*Installation) CheckGit() *GitProblem {
	err := git.CheckInstalled(context.Background())
	if !errors.Is(err, git.ErrNotInstalled) && !errors.Is(err, git.ErrTooOld) {
		return nil // the first command reports any other failure
	}
	return &GitProblem{Cause: fault.From(err), System: runtime.GOOS}
}

// FindGitAgain is for a user who has installed it since Belay started. If it will do, the
// repository that Belay was to start with is opened.
func (i *Installation) FindGitAgain() *GitProblem {
	login.Restart()
	problem := i.CheckGit()
	if problem == nil {
		i.repositories.preload.retry()
	}
	return problem
}

// CommandLine is the full path of the program that has the subcommands. It has forward
// slashes, which every shell on Windows takes.
func (*Installation) CommandLine() (string, error) {
	program, err := desktop.OwnProgram(desktop.CommandLine)
	return filepath.ToSlash(program), err
}
