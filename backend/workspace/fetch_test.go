package workspace_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestAFetchOnlyFetches(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	theirs.Sh(workspacetest.CommitFile("theirs") + "git push -q origin main main:local")
	mine.Sh(`git branch local; git tag mine; git config fetch.prune true; git config fetch.pruneTags true
		git config --add remote.origin.fetch +refs/heads/local:refs/heads/local`)
	mine.Hook("reference-transaction", "touch hook-ran")
	u := workspacetest.Open(mine)
	before := u.Sh("git for-each-ref refs/heads refs/tags")

	proposed := gittest.Must(u.Space.Host(plan.Proposer{Origin: plan.FromAssistant}).Propose(t.Context(), plan.NewRequest("sync", nil)))
	if proposed.Preview.Added != 1 {
		t.Errorf("got %+v", proposed.Preview)
	}
	u.Expect("git for-each-ref refs/heads refs/tags; git status --porcelain", before)
	u.Fetch()
	u.Expect("git for-each-ref refs/heads refs/tags", before)
}

func TestAnAgentCannotFloodAServer(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		mine, _ := workspacetest.Team(t)
		u := workspacetest.Open(mine)
		fetch := func() { u.ExpectError(u.Space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), nil) }
		start := time.Now()
		fetch()
		var agents sync.WaitGroup
		for range 5 {
			agents.Go(fetch)
		}
		agents.Wait()
		if fetches := u.Space.Log.After(0); len(fetches) != 2 || time.Since(start) != 2*time.Second {
			t.Errorf("got %+v after %v", fetches, time.Since(start))
		}
	})
}
