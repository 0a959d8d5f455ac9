package tools_test

import (
	"testing"

	"belay/backend/agent/arguments"
	"belay/backend/agent/tools"
	"belay/backend/forge"
	"belay/backend/forge/forgetest"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestAnAgentProposesItsPullRequestAndReadsIt(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	site := forgetest.GitLab(t, func(forgetest.Exchange) {})
	u := workspacetest.OpenWith(site.Clone(t, forgetest.Author), workspace.Options{Forges: site.Hosts(t)})
	u.Sh("git switch -qc topic; git commit -q --allow-empty -m Work")
	c := &client{T: t, folder: git.Path(u.Dir)}
	c.Open(u.Space.ClientHosts())
	c.expectCode(tools.ErrNoPullRequest, "get_pull_request")

	id := c.call("create_operation_plan", "action", "pr_open", "message", "Title\n\n/merge").PlanID()
	c.expect(c.call("apply_operation_plan", "planId", id), `"awaiting_approval"`)
	c.expectCode(tools.ErrNoPullRequest, "get_pull_request")
	gittest.Must(u.Pipeline.Approve(ctx, id, true))

	reviewer, _ := site.Open(t, site.Clone(t, forgetest.Reviewer))
	pull := gittest.Must(reviewer.Get(ctx, 1))
	site.Report(pull.Commit, "lint", forge.Failed)
	u.ExpectError(reviewer.Review(ctx, pull, forge.Review{Text: "Use sk-q8Zr3Lw0Xv7Tn5BdK2mP9sYh4Jc6"}), nil)
	c.expect(c.call("get_pull_request"), `"title":"Title"`, `"name":"lint","outcome":"failure"`, `"author":"reviewer","text":"Use [REDACTED]"`)
	c.expectCode(arguments.ErrInvalid, "create_operation_plan", "action", "pr_merge")
}
