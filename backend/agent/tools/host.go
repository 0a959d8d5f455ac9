package tools

import (
	"context"
	"time"

	"belay/backend/agent/feedback"
	"belay/backend/agent/policy"
	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/view/probe"
	"belay/backend/view/worktrees"
)

// Host is all that the tools can reach.
type Host interface {
	Repository() *git.Repository
	Past() *policy.Past
	// CheckOf says how much of a change the user has chosen for the next commit.
	CheckOf(git.Change) Check
	// Checked is the tree that committing all they chose would make. The caller closes it.
	Checked(context.Context) (git.Candidate, error)
	Fetch(context.Context) error
	Worktrees(context.Context) (worktrees.Survey, error)
	Sibling(git.Worktree) Hosts
	RecoveryPoints() ([]Point, error)

	Propose(context.Context, plan.Request) (plan.Plan, error)
	RequestApproval(plan.ID) (plan.Plan, error)
	AwaitPlan(context.Context, plan.ID) (plan.Plan, error)
	IsUndone(plan.Plan) bool

	OpenThreads(context.Context) ([]feedback.Thread, error)
	AwaitComment(context.Context)
	Delivered(context.Context, []feedback.Thread) error
	Answer(context.Context, feedback.Answer) error
	AskForReview(ctx context.Context, summary string) error
	PullRequest(context.Context) (PullRequest, error)
	SaveCheckpoint(ctx context.Context, label string) (id string, _ error)
}

// Check is the state of a changed file's box in the window.
type Check int

// A file is checked in part if some of its lines are, or only what is staged of it.
const (
	Unchecked Check = iota
	CheckedInPart
	CheckedWhole
)

// Hosts returns one worktree's view for a client.
type Hosts func(client string) Host

// Point is a recovery point.
type Point struct {
	ID        string    `json:"id"`
	Time      time.Time `json:"time"`
	Label     string    `json:"label"`
	Branch    string    `json:"branch"`
	Pinned    bool      `json:"pinned"`
	Automatic bool      `json:"automatic,omitempty"`
	// Loss marks the state just before work disappeared. Its label says what did.
	Loss bool `json:"loss,omitempty"`
	// SavedBefore is the action that it was saved for, if any.
	SavedBefore string `json:"savedBefore,omitempty"`
	Origin      string `json:"origin,omitempty"`
	Outcome     string `json:"outcome,omitempty"`
}

// Work is the difference between two states of a worktree's files.
type Work struct {
	// Name is its branch's or its folder's.
	Name string `json:"name"`
	// Worktree is empty for the open one, and for work that has none.
	Worktree git.Path `json:"worktree,omitempty"`
	From     git.Hash `json:"from"`
	To       git.Hash `json:"to"`
	// Head is the newest commit that it has.
	Head git.Hash `json:"head"`
	// Turns are those of the agents that did it, as far as that is known.
	Turns []Turn `json:"-"`
}

// Turn is what an agent did for one prompt.
type Turn struct {
	Agent, Prompt string
}

// Rules are the terms on which an agent is served.
type Rules struct {
	Policy policy.Policy
	Probe  probe.Limits
	// ReadOnly rules out plans and fetches.
	ReadOnly bool
}
