package sync_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestSyncAsksInTheWindowAndNeverErasesAColleaguesCommit(t *testing.T) {
	t.Parallel()
	checkSyncThrough(t, workspacetest.ServeWithPassword, "plain secret", write.ErrNotSignedIn)
}

// checkSyncThrough takes the questions that the first connection to a server asks,
// and the error of one that may not ask.
func checkSyncThrough(t *testing.T, serve func(*testing.T, gittest.Repo), first string, quiet error) {
	mine, theirs := workspacetest.Team(t)
	serve(t, mine)
	u, p := workspacetest.OpenWithPerson(mine)
	theirs.Sh(workspacetest.CommitFile("seen") + "git push -q")
	u.Sh(workspacetest.CommitFile("mine"))

	u.ExpectError(u.Space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), quiet)
	u.ExpectError(gittest.Must(u.Space.Network.Last(t.Context())).Error, quiet)
	p.ExpectAsked(t, "")
	u.Fetch()
	p.ExpectAsked(t, first)

	// The colleague pushes between the preview and the approval.
	overwrite := u.Propose(plan.NewRequest("sync_local", nil))
	theirs.Sh(workspacetest.CommitFile("unseen") + "git push -q")
	u.ExpectError(u.Approve(overwrite, plan.Failed).Result.Error, write.ErrRemoteMoved)
	overwrite = u.Propose(plan.NewRequest("sync_local", nil))
	u.Fetch()
	u.ExpectNotRun(overwrite, plan.Stale)
	u.Expect(remoteSubjects, "unseen\nseen")

	u.Do(plan.NewRequest("sync_rebase", nil))
	u.Do(nextStep)
	u.Expect(remoteSubjects, "mine\nunseen")

	p.Secret = "wrong"
	u.ExpectError(u.Space.Network.Fetch(t.Context(), workspace.AllRemotes), write.ErrNotSignedIn)
	p.Secret = ""
	u.ExpectError(u.Space.Network.Fetch(t.Context(), workspace.AllRemotes), context.Canceled)
	if log := fmt.Sprint(u.Space.Log.After(0)); strings.Contains(log, workspacetest.Password) {
		t.Errorf("the Git log has %s", log)
	}
}
