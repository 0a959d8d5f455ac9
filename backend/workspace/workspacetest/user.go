// Package workspacetest drives the write pipeline on a real repository, as a person
// at the window would. It is for the tests of operations, recovery and the pipeline.
package workspacetest

import (
	"context"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/workspace"
)

// Main runs a package's tests. Git starts the test program again to ask for a
// password, and then Main answers instead.
func Main(m *testing.M) {
	askpass.ExitIfAsked()
	gittest.Main(m)
}

// User has one worktree open, both in Belay and in a terminal. Its methods fail the
// test on an error; a test that expects one calls Pipeline or Space itself.
type User struct {
	gittest.Repo
	Space    *workspace.Workspace
	Pipeline *workspace.Pipeline
}

// Open opens a repository in Belay until the test ends.
func Open(repo gittest.Repo) User {
	return OpenWith(repo, workspace.Options{})
}

// OpenWith opens a repository with these options until the test ends.
func OpenWith(repo gittest.Repo, options workspace.Options) User {
	space := gittest.Must(workspace.Open(repo.T.Context(), repo.Dir, options))
	repo.T.Cleanup(space.Close)
	return User{Repo: repo, Space: space, Pipeline: space.Pipeline}
}

// Restart opens the repository as a new process would.
func (u User) Restart() User {
	u.T.Helper()
	again := Open(u.Repo)
	again.CatchUp()
	gittest.Must(again.Space.Points.SaveAutomatically(u.T.Context()))
	return again
}

// CatchUp lets Belay notice what has ended outside it, in a terminal or in a crash.
func (u User) CatchUp() {
	u.T.Helper()
	u.ExpectError(u.Pipeline.CatchUp(u.T.Context()), nil)
}

// Situation is what the window's banners show.
func (u User) Situation() workspace.Situation {
	return gittest.Must(u.Space.Situation(u.T.Context()))
}

// Propose returns the plan for a request, which must not be refused.
func (u User) Propose(req plan.Request) plan.Plan {
	u.T.Helper()
	proposed, err := u.Pipeline.Propose(u.T.Context(), plan.FromUser, req)
	if err != nil {
		u.T.Fatalf("propose %s: %#v", Describe(req), err)
	}
	return proposed
}

// Approve runs a plan with its warnings acknowledged. It must end with the wanted status.
func (u User) Approve(proposed plan.Plan, want plan.Status) plan.Plan {
	u.T.Helper()
	ended, err := u.Pipeline.Approve(u.T.Context(), proposed.ID, true)
	if err != nil || ended.Status != want {
		u.T.Fatalf("%s: status %q, want %q; error %v; result %#v",
			proposed.Preview.Title, ended.Status, want, err, ended.Result.Error)
	}
	return ended
}

// ApproveInBackground starts a plan, and returns a channel that gets it once it has ended.
func (u User) ApproveInBackground(ctx context.Context, proposed plan.Plan) <-chan plan.Plan {
	ended := make(chan plan.Plan, 1)
	go func() {
		ended <- gittest.Must(u.Pipeline.Approve(ctx, proposed.ID, true))
	}()
	return ended
}

// Do proposes and approves a request, which must complete.
func (u User) Do(req plan.Request) plan.Plan {
	u.T.Helper()
	return u.Approve(u.Propose(req), plan.Completed)
}

// Undo takes back the latest operation.
func (u User) Undo() plan.Plan {
	u.T.Helper()
	return u.Do(plan.NewRequest("undo", nil))
}

// Explanation is all that a plan tells of how it ended.
func Explanation(ended plan.Plan) string {
	var text string
	if ended.Result.Error != nil {
		text = ended.Result.Error.Error()
	}
	if ended.Result.Deviation != nil {
		text += ended.Result.Deviation.String()
	}
	return text
}
