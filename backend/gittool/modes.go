package gittool

import (
	"context"
	"errors"
	"strings"

	"belay/backend/agent/gitcall"
	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/platform/settings"
	"belay/backend/workspace"
	"belay/backend/workspace/governed"
)

const (
	exitFailed  = 1
	exitInvalid = 2
)

type mode func(ctx context.Context, dir string, call gitcall.Call) (gitcall.Result, error)

func run(ctx context.Context, dir string, call gitcall.Call, mode mode) (Result, error) {
	if err := call.Check(); err != nil {
		return Result{Output: err.Error() + "\n", ExitCode: exitInvalid}, err
	}
	result, err := mode(ctx, dir, call)
	switch {
	case errors.Is(err, ops.ErrNothingToDo): // as git, on the branch that it is already on
		return Result{Output: err.Error() + "\n"}, nil
	case err != nil:
		return Result{Output: fault.From(err).Error() + "\n", ExitCode: exitFailed}, err
	case result.ExitCode != 0:
		return Result(result), errors.New(strings.TrimSpace(result.Output))
	}
	return Result(result), nil
}

func direct(ctx context.Context, dir string, call gitcall.Call) (gitcall.Result, error) {
	space, err := workspace.OpenUnattended(ctx, dir)
	if err != nil {
		return gitcall.Result{}, err
	}
	defer space.Close()
	if !call.Writes() {
		return call.Read(ctx, space.Repo, gitcall.Plain{})
	}
	req, err := call.Request(ctx, space.Repo)
	if err != nil {
		return gitcall.Result{}, err
	}
	ended, err := space.Pipeline.RunUnattended(ctx, req)
	if err != nil {
		return gitcall.Result{}, err
	}
	result := gitcall.Describe(ended, gitcall.Plain{})
	if failure := ended.Result.Error; failure != nil && failure.Detail != "" {
		result.Output += failure.Detail + "\n"
	}
	if home, err := settings.FindHome(); err == nil {
		_ = space.Pipeline.Tidy(ctx, home.Settings()) // the write is done, and a later one tries again
	}
	return result, nil
}

func underGovernance(ctx context.Context, dir string, call gitcall.Call) (gitcall.Result, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return gitcall.Result{}, err
	}
	if call.Writes() {
		socketDir, err := settings.SocketDir()
		if err != nil {
			return gitcall.Result{}, err
		}
		return governed.Ask(ctx, socketDir, repo, call)
	}
	rules, err := workspace.LoadAgentRules()
	if err != nil {
		return gitcall.Result{}, err
	}
	view := gitcall.Redacted{Policy: rules.Policy, Past: new(policy.Past), Redactor: rules.Policy.Redactor(repo)}
	return call.Read(ctx, repo, view)
}
