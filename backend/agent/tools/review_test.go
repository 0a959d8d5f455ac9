package tools_test

import (
	"strings"
	"testing"

	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/review"
	"belay/backend/review/record"
	"belay/backend/workspace"
)

// inWorktree is an agent at work in a linked worktree, while the window shows the main one.
func inWorktree(t *testing.T) (*client, *agent, *workspace.Workspace) {
	a := connect(gittest.WithCommits(t, 2))
	a.Sh("git worktree add -qb topic ../topic; mkdir ../topic/src; echo edit >../topic/1.txt")
	c := &client{T: t, folder: git.Path(a.At("../topic/src").Dir)}
	c.Open(a.space.ClientHosts())
	return c, a, gittest.Must(a.space.Sibling(t.Context(), c.folder))
}

func (c *client) expect(reply tools.Reply, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(reply.JSON(), part) {
			c.Errorf("no %s in %s", part, reply.JSON())
		}
	}
}

func TestAnAgentIsServedItsOwnWorktree(t *testing.T) {
	t.Parallel()
	c, a, own := inWorktree(t)
	c.expect(c.call("get_active_repository"), `"name":"topic"`, `"branch":"topic"`, `"own":true`)
	c.expect(c.call("get_repository_status"), `"path":"1.txt"`)
	c.expect(c.call("workspace_snapshot"), `1.txt`)
	asked := gittest.Must(a.space.Plans.Get(c.call("git", "command", "checkout", "ref", "HEAD~").PlanID()))
	if string(asked.Worktree) != own.Repo.Root() {
		t.Errorf("the write is for %s", asked.Worktree)
	}

	c.folder = git.Path(gittest.WithCommits(t, 1).Dir)
	c.expect(c.call("get_active_repository"), `"branch":"main"`, `"own":false`, "not your own folder")
	c.expectCode(tools.ErrNeedsID, "get_repository_status")
}

func TestAnAgentLandsItsWorkAndHearsOfItAfterItsFolderHasGone(t *testing.T) {
	t.Parallel()
	c, a, _ := inWorktree(t)
	id := c.call("create_operation_plan", "action", "land", "target", "topic", "method", "squash", "message", "Edit").PlanID()
	c.expect(c.call("apply_operation_plan", "planId", id), `"awaiting_approval"`)
	gittest.Must(a.space.PipelineOf(id).Approve(t.Context(), id, true))
	a.Expect("git log -1 --format=%s; cat 1.txt; git branch --format='%(refname:short)'", "Edit\nedit\nmain")
	c.expect(c.call("get_operation_status", "planId", id), `"completed"`)
}

func TestAReviewGoesToTheAgentAndBack(t *testing.T) {
	t.Parallel()
	c, _, own := inWorktree(t)
	ctx := t.Context()
	c.expectCode("", "request_review", "summary", "It is ready.")
	id := gittest.Must(own.Reviews.Begin(ctx, review.Request{}, review.Spot{Path: "1.txt", Line: 1}, "Why?", record.Draft))
	c.expect(c.call("get_review"), `"threads":[]`)
	c.expectCode(review.ErrUnknownThread, "reply_to_review", "threadId", id, "text", "Guessed")
	if ask := gittest.Must(own.Reviews.Read(ctx, review.Request{})).Ask; ask.Summary != "It is ready." || ask.Agent != "Test Agent" {
		t.Errorf("got %+v", ask)
	}

	waited := make(chan tools.Reply)
	go func() { waited <- c.call("get_review", "waitSeconds", 50) }()
	if err := own.Reviews.Send(ctx, review.Request{}); err != nil {
		t.Fatal(err)
	}
	c.expect(<-waited, `"path":"1.txt","line":1`, `"code":"edit"`, `"author":"user","text":"Why?"`)
	c.expectCode("", "reply_to_review", "threadId", id, "text", "Mended.", "fixed", true)

	read := gittest.Must(own.Reviews.Read(ctx, review.Request{}))
	comments := read.Threads[0].Comments
	if read.Ask != nil || read.Threads[0].Resolved || comments[0].State != record.Delivered || !comments[1].Fixed || comments[1].Agent != "Test Agent" {
		t.Errorf("got %+v", read)
	}
}

func TestQuotedCodePassesThePolicy(t *testing.T) {
	t.Parallel()
	c, a, own := inWorktree(t)
	a.Sh(`cd ../topic; echo DB_PASSWORD=hunter2hunter2 >.env; echo 'connect("hunter2hunter2")' >main.py
		echo plan.md >.gitignore; echo private thoughts >plan.md`)
	for _, path := range []git.Path{".env", "main.py", "plan.md"} {
		gittest.Must(own.Reviews.Begin(t.Context(), review.Request{}, review.Spot{Path: path, Line: 1}, "Look", record.Sent))
	}
	reply := c.call("get_review")
	c.expect(reply, `"path":".env"`, `"path":"plan.md"`, `connect(\"[REDACTED]\")`)
	if strings.Contains(reply.JSON(), "hunter2") || strings.Contains(reply.JSON(), "private") {
		t.Errorf("got %s", reply.JSON())
	}
}

func TestACheckpointIsAPointOfTheAgentsWorktree(t *testing.T) {
	t.Parallel()
	c, _, own := inWorktree(t)
	c.expectCode(tools.ErrLongLabel, "save_checkpoint", "label", strings.Repeat("x", 201))
	id := decode[struct{ RecoveryPointID recovery.ID }](c.call("save_checkpoint", "label", "Before\nthe rewrite").JSON()).RecoveryPointID
	if point := gittest.Must(own.Points.Point(id)); point.Label != "Before the rewrite" || point.Worktree != "topic" {
		t.Errorf("got %+v", point)
	}
}
