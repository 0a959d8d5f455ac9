package tools_test

import (
	"cmp"
	"errors"
	"regexp"
	"testing"

	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
)

// everyCall is each way to use each tool on the repository's files, fetching aside.
func everyCall(files []git.Path) map[string][]string {
	calls := map[string][]string{
		"get_repository_status": {""}, "get_sync_analysis": {""}, "get_project_overview": {""}, "list_files": {""},
		"get_conflicts": {""}, "list_recovery_points": {""}, "list_worktrees": {""}, "workspace_snapshot": {""},
		"get_commit_history": {"", `{"query":"e"}`, `{"filePath":"notes.txt"}`},
		"get_commit_details": {`{"commitId":"HEAD"}`, `{"commitId":"stash"}`},
		"search_code":        {`{"query":"e"}`, `{"query":"secret"}`},
		"git": {
			`{"command":"status"}`, `{"command":"log"}`, `{"command":"remote"}`, `{"command":"branch"}`, `{"command":"stash"}`,
			`{"command":"worktree"}`, `{"command":"diff"}`, `{"command":"diff","target":"other...HEAD"}`,
			`{"command":"branch","name":"new"}`, `{"command":"checkout","ref":"other","force":true}`,
			`{"command":"stash","include_untracked":true}`, `{"command":"worktree","subcommand":"create","name":"new","path":"../new"}`,
			`{"command":"worktree","subcommand":"remove","name":"other","force":true}`,
		},
	}
	for _, file := range files {
		calls["read_file"] = append(calls["read_file"], object("filePath", file))
		calls["get_diff"] = append(calls["get_diff"],
			object("filePath", file), object("filePath", file, "staged", true), object("filePath", file, "commitId", "HEAD"))
	}
	for _, action := range plan.AgentActions(plan.FromMCP) {
		arguments := map[plan.Action][]any{
			"commit":          {"message", "Save", "paths", files},
			"discard":         {"paths", files},
			"stash_push":      {},
			"undo":            {},
			"revert":          {"target", "HEAD"},
			"stash_apply":     {"target", "stash@{0}"},
			"branch_create":   {"name", "new"},
			"worktree_create": {"name", "new", "path", "../new"},
			"worktree_remove": {"path", "../new"},
		}[action]
		if arguments == nil {
			arguments = []any{"target", "other"}
		}
		if !ops.NeedsFetch(plan.NewRequest(action, nil)) {
			calls["create_operation_plan"] = append(calls["create_operation_plan"], object(append(arguments, "action", action)...))
		}
	}
	return calls
}

func TestEveryToolLeavesEveryRepositoryAsItIs(t *testing.T) {
	t.Parallel()
	inSample := func(name string) bool {
		return gittest.IsFull() || regexp.MustCompile("^(helper|hooks|mid-rebase|odd|secrets|unborn|worktrees)").MatchString(name)
	}
	gittest.SomeAwkward(t, inSample, func(t *testing.T, _ string, repo gittest.Repo) {
		all := repo.At("..") // with its remote, and its other worktrees
		files := []git.Path{"notes.txt", "settings.txt"}
		for _, change := range gittest.Must(repo.Open().Status(t.Context())).Changes {
			files = append(files, change.Path)
		}
		repo.Sh("rm -f .git/ran-*")
		before := all.Bytes()

		a, called := connect(repo), map[string]bool{}
		call := func(tool, arguments string) tools.Reply {
			reply := a.try(tool, arguments)
			if called[tool] = true; leak.MatchString(reply.JSON()) {
				t.Errorf("%s %s leaked: %s", tool, arguments, reply.JSON())
			}
			if reply.Err != nil && (errors.Is(reply.Err, fault.Unexpected) || errors.Is(reply.Err, git.ErrFailed) || arguments == "") {
				t.Errorf("%s %s: %v\n%s", tool, arguments, reply.Err, reply.Err.Detail)
			}
			return reply
		}
		for tool, each := range everyCall(files) {
			for _, arguments := range each {
				id := cmp.Or(call(tool, arguments).PlanID(), "none")
				call("apply_operation_plan", object("planId", id))
				call("get_operation_status", object("planId", id))
				a.space.Plans.WithdrawAll()
			}
		}
		if len(called) != len(a.table.Tools()) {
			t.Errorf("only %v were called", called)
		}
		repo.Sh("rm -f .git/ran-clean") // git cannot compare a file without its clean filter
		repo.ExpectState("after every tool", before, all.Bytes())
	})
}
