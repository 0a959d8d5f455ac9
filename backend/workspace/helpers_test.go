package workspace_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/workspace"
)

// requestVariable makes this program run one request, for a test to kill it.
const requestVariable = "BELAY_TEST_REQUEST"

func TestMain(m *testing.M) {
	askpass.ExitIfAsked()
	var req plan.Request
	if json.Unmarshal([]byte(os.Getenv(requestVariable)), &req) != nil {
		gittest.Main(m)
		return
	}
	ctx := context.Background()
	space := gittest.Must(workspace.Open(ctx, ".", workspace.Options{}))
	defer space.Close()
	proposed := gittest.Must(space.Pipeline.Propose(ctx, plan.FromUser, req))
	_ = gittest.Must(os.Create(".git/approving")).Close()
	gittest.Must(space.Pipeline.Approve(ctx, proposed.ID, true))
}

// user drives one worktree through the pipeline, as the window does.
type user struct {
	gittest.Repo
	*workspace.Pipeline
	space *workspace.Workspace
}

func open(repo gittest.Repo) user { return openWith(repo, workspace.Options{}) }

func openWith(repo gittest.Repo, options workspace.Options) user {
	space := gittest.Must(workspace.Open(repo.T.Context(), repo.Dir, options))
	repo.T.Cleanup(space.Close)
	return user{Repo: repo, Pipeline: space.Pipeline, space: space}
}

func (u user) propose(req plan.Request) plan.Plan {
	u.T.Helper()
	proposed, err := u.Propose(u.T.Context(), plan.FromUser, req)
	if err != nil {
		u.T.Fatalf("propose %+v: %#v", req, err)
	}
	return proposed
}

func (u user) approve(proposed plan.Plan, want plan.Status) plan.Plan {
	u.T.Helper()
	ended, err := u.Approve(u.T.Context(), proposed.ID, true)
	if err != nil || ended.Status != want {
		u.T.Fatalf("%s: status %q, want %q; error %v; result %#v", proposed.Preview.Title, ended.Status, want, err, ended.Result.Error)
	}
	return ended
}

func (u user) do(req plan.Request) plan.Plan {
	u.T.Helper()
	return u.approve(u.propose(req), plan.Completed)
}

func (u user) expectRefusal(req plan.Request, want error) {
	u.T.Helper()
	before := u.Bytes()
	if _, err := u.Propose(u.T.Context(), plan.FromUser, req); !errors.Is(err, want) {
		u.T.Fatalf("%+v: got %v, want %#v", req, err, want)
	}
	u.ExpectState("after a refusal", before, u.Bytes())
}

func (u user) expectError(got, want error) {
	u.T.Helper()
	if !errors.Is(got, want) {
		u.T.Fatalf("got %#v, want %#v", got, want)
	}
}

var undo = plan.NewRequest("undo", nil)

func undoOf(done plan.Plan) plan.Request {
	return plan.NewRequest("undo", plan.Args{"target": done.Result.RecoveryPoint})
}

// argument reads one of a request's arguments back. An absent one is the zero value.
func argument[T any](req plan.Request, name string) T {
	var fields map[string]json.RawMessage
	var value T
	_ = json.Unmarshal(gittest.Must(json.Marshal(req)), &fields)
	if field, ok := fields[name]; ok {
		if err := json.Unmarshal(field, &value); err != nil {
			panic(err)
		}
	}
	return value
}

func hardReset(to string) plan.Request { return plan.NewRequest("reset_hard", plan.Args{"target": to}) }

func commit(message string, paths ...git.Path) plan.Request {
	return plan.NewRequest("commit", plan.Args{"message": message, "paths": paths})
}
