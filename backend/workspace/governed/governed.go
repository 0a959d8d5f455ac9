// Package governed carries a program's git write to the window, where it waits
// for a person's decision.
package governed

import (
	"context"
	"encoding/json"
	"io"
	"net"

	"belay/backend/agent/gitcall"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/platform/socket"
	"belay/backend/workspace"
)

// ServiceName is what a program asks for on the window's socket.
const ServiceName = "git"

// Reasons why a write gets no decision.
const (
	ErrNotOpen    fault.Code = "governed_not_open"
	ErrWindowLeft fault.Code = "governed_window_left"
)

const maxQuestionBytes = 2 << 20

type question struct {
	Worktree git.Path     `json:"worktree"`
	Call     gitcall.Call `json:"call"`
}

type verdict struct {
	Result gitcall.Result `json:"result"`
	Error  *fault.Error   `json:"error,omitempty"`
}

// Ask returns once the plan has ended. Cancelling ctx withdraws it.
func Ask(ctx context.Context, socketDir string, repo *git.Repository, call gitcall.Call) (gitcall.Result, error) {
	conn, err := socket.Dial(ctx, socketDir, ServiceName)
	if err != nil {
		return gitcall.Result{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	_ = json.NewEncoder(conn).Encode(question{Worktree: git.Path(repo.Root()), Call: call}) // reading the answer reports a failure
	var answer verdict
	err = json.NewDecoder(conn).Decode(&answer)
	switch {
	case err != nil && ctx.Err() != nil:
		return gitcall.Result{}, ctx.Err()
	case err != nil:
		return gitcall.Result{}, ErrWindowLeft
	case answer.Error != nil:
		return gitcall.Result{}, answer.Error
	}
	return answer.Result, nil
}

// Service is the window's side. It returns the workspace that is open in a folder, or nil.
type Service func(folder git.Path) *workspace.Workspace

// Admit implements [socket.Service]. The MCP setting has no say here.
func (Service) Admit() error { return nil }

// Serve implements [socket.Service].
func (open Service) Serve(ctx context.Context, conn net.Conn) {
	var asked question
	if json.NewDecoder(io.LimitReader(conn, maxQuestionBytes)).Decode(&asked) != nil {
		return
	}
	ctx, hungUp := context.WithCancel(ctx)
	defer hungUp()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		hungUp()
	}()
	var answer verdict
	ended, err := decide(ctx, open(asked.Worktree), asked)
	if err != nil {
		answer.Error = fault.From(err).Detailed("") // another program's output may quote a file
	} else {
		answer.Result = gitcall.Describe(ended, gitcall.Redacted{})
	}
	if ctx.Err() == nil {
		_ = json.NewEncoder(conn).Encode(answer)
	}
}

func decide(ctx context.Context, space *workspace.Workspace, asked question) (plan.Plan, error) {
	if space == nil {
		return plan.Plan{}, ErrNotOpen.With("path", asked.Worktree)
	}
	host := space.Host(plan.Proposer{Origin: plan.FromProgram})
	if err := asked.Call.Check(); err != nil {
		return plan.Plan{}, err
	}
	req, err := asked.Call.Request(ctx, host.Repository())
	if err != nil {
		return plan.Plan{}, err
	}
	current, err := host.Propose(ctx, req)
	if err == nil {
		current, err = host.AwaitPlan(ctx, current.ID)
	}
	// The user may have asked for a fresh preview, and not yet decided.
	for err == nil && current.Status == plan.Stale && current.ReplacedBy != "" {
		current, err = host.AwaitPlan(ctx, current.ReplacedBy)
	}
	if err == nil && current.Status.IsWaiting() {
		return space.Plans.Withdraw(current.ID, plan.Cancelled) // nobody waits for it now
	}
	return current, err
}
