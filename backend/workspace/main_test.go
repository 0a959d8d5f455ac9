package workspace_test

import (
	"context"
	"encoding/json"
	"os"
	"testing"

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
