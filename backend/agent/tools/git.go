package tools

import (
	"context"

	"belay/backend/agent/gitcall"
)

const gitName = "git"

func gitTool() Tool {
	tool := defineWith(gitName,
		"One structured git command. A write (branch with a name, checkout, saving a stash, worktree create or remove) "+
			"only asks for the user's approval, and returns a planId. There is no commit and no push.",
		gitcall.Choices, callGit)
	tool.Proposes = true
	return tool
}

func callGit(ctx context.Context, t Table, call gitcall.Call) (gitcall.Result, error) {
	view := gitcall.Redacted{Policy: t.Rules.Policy, Past: t.Host.Past(), Redactor: t.redactor}
	err := call.Check()
	switch {
	case err != nil:
		return gitcall.Result{}, err
	case !call.Writes():
		return call.Read(ctx, t.repo(), view)
	case t.Rules.ReadOnly:
		return gitcall.Result{}, ErrReadOnly
	}
	req, err := call.Request(ctx, t.repo())
	if err != nil {
		return gitcall.Result{}, err
	}
	proposed, err := t.Host.Propose(ctx, req)
	if err == nil {
		proposed, err = t.Host.RequestApproval(proposed.ID)
	}
	return gitcall.Describe(proposed, view), err
}
