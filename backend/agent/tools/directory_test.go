package tools_test

import (
	"strings"
	"testing"

	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
)

type client struct {
	*testing.T
	tools.Directory
	// folder is where it works, if that is known.
	folder git.Path
}

func (c *client) call(tool string, pairs ...any) tools.Reply {
	return c.Call(c.Context(), tools.Caller{Name: "Test Agent", Folder: c.folder}, defaultRules(), tool, []byte(object(pairs...)))
}

func (c *client) activeID() string {
	return decode[struct{ RepositoryID string }](c.call("get_active_repository").JSON()).RepositoryID
}

func (c *client) expectCode(want fault.Code, tool string, pairs ...any) {
	c.Helper()
	reply := c.call(tool, pairs...)
	if got := decode[tools.Failure](reply.JSON()).Code; got != want {
		c.Errorf("%s %v: got %s, want %q", tool, pairs, reply.JSON(), string(want))
	}
}

func TestAnIDDiesWithItsBranchOrItsRepository(t *testing.T) {
	t.Parallel()
	c, a := &client{T: t}, connect(gittest.WithCommits(t, 2))
	c.expectCode(tools.ErrNothingOpen, "get_active_repository")
	c.Open(a.space.ClientHosts())
	c.expectCode(tools.ErrNeedsID, "list_files")
	c.expectCode("", "workspace_snapshot")
	c.expectCode("", "git", "command", "status")

	id := c.activeID()
	made := c.call("create_operation_plan", "repositoryId", id, "action", "reset_soft", "target", "HEAD~").PlanID()
	a.Sh("git commit -q --allow-empty -m More")
	c.expectCode("", "list_files", "repositoryId", id)

	a.Sh("git switch -qc other")
	c.Notice(t.Context())
	a.Sh("git switch -q main")
	c.expectCode(tools.ErrDeadID, "list_files", "repositoryId", id)
	c.expectCode(tools.ErrDeadID, "git", "repositoryId", id, "command", "status")
	c.expectCode(tools.ErrDeadID, "apply_operation_plan", "repositoryId", id, "planId", made)

	next := c.activeID()
	c.Open(connect(gittest.WithCommits(t, 1)).space.ClientHosts())
	c.expectCode("", "list_files", "repositoryId", next)
	if c.activeID() == next {
		t.Error("the active repository is still the first")
	}
	c.Close(a.space.ClientHosts())
	c.expectCode(tools.ErrDeadID, "list_files", "repositoryId", next)
	c.expectCode("", "get_operation_status", "repositoryId", id, "planId", made)
}

func TestAnIDOutlivesTheStopsOfARebase(t *testing.T) {
	t.Parallel()
	c, a := &client{T: t}, connect(gittest.Awkward(t, "diverged-conflict"))
	c.Open(a.space.ClientHosts())
	id := c.activeID()
	a.Sh("! git rebase -q origin/main")
	c.expectCode("", "get_conflicts", "repositoryId", id)
	if active := c.call("get_active_repository").JSON(); !strings.Contains(active, `"branch":"main"`) {
		t.Errorf("got %s", active)
	}
}

func TestEachWorktreeHasAnIDOfItsOwn(t *testing.T) {
	t.Parallel()
	c, a := &client{T: t}, connect(gittest.WithCommits(t, 2))
	a.Sh("git worktree add -q inner; echo inner >inner/1.txt; echo outer >1.txt")
	c.Open(a.space.ClientHosts())
	listed := decode[struct {
		Worktrees []struct {
			RepositoryID string
			Conflicts    []struct{ Branch string }
		}
	}](c.call("list_worktrees", "repositoryId", c.activeID()).JSON()).Worktrees
	if listed[0].RepositoryID != c.activeID() || listed[1].Conflicts[0].Branch != "main" {
		t.Fatalf("got %+v", listed)
	}

	id := listed[1].RepositoryID
	made := c.call("create_operation_plan", "repositoryId", id, "action", "discard", "paths", []string{"1.txt"}).PlanID()
	c.expectCode(plan.ErrUnknown, "apply_operation_plan", "repositoryId", c.activeID(), "planId", made)
	c.expectCode("", "apply_operation_plan", "repositoryId", id, "planId", made)
	gittest.Must(a.space.PipelineOf(made).Approve(t.Context(), made, true))
	a.Expect("cat 1.txt inner/1.txt", "outer\n1")

	c.Open(gittest.Must(a.space.Sibling(t.Context(), git.Path(a.At("inner").Dir))).ClientHosts())
	a.Sh("git -C inner switch -qc other")
	c.expectCode(tools.ErrDeadID, "list_files", "repositoryId", id)
	c.expectCode("", "list_files", "repositoryId", listed[0].RepositoryID)
}
