package workspace_test

import (
	"cmp"
	"slices"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/commit"
	"belay/backend/ops/history"
	"belay/backend/ops/resolve"
	"belay/backend/ops/take"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// scenario is one request to try in the awkward repositories.
type scenario struct {
	name string
	// setup need not succeed: a repository may refuse git too.
	setup string
	base  plan.Request
	// complete, if set, takes any steps that need Belay, and fills in what differs
	// from one repository to another.
	complete func(workspacetest.User, plan.Request) plan.Request
	// continues is set if complete starts the operation that the request ends, so
	// that one undo takes back both.
	continues bool
	// only, if set, names the repositories to try it in.
	only []string
}

func (s scenario) request(u workspacetest.User) plan.Request {
	if s.complete == nil {
		return s.base
	}
	return s.complete(u, s.base)
}

const (
	// edits are in the way of most operations, and conflict with none.
	edits = `echo edit >>README.md; echo staged >fresh.txt; git add fresh.txt; echo more >>fresh.txt; echo loose >loose.txt`
	// clash collides with the last commit of main, and with the only one of other.
	clash     = edits + `; mkdir -p src; echo mine >src/app.txt; echo mine >other.txt`
	mendHook  = `; sed -i.bak /FIXME/d notes.txt && rm notes.txt.bak`
	stashSome = `git rm -q --cached intent.txt; echo stashed >>README.md; echo new >stashed.txt; git stash push -u -- README.md stashed.txt`
	sideTree  = `git worktree add -b beside ../beside HEAD && cd ../beside && echo edit >>README.md && echo staged >s && git add s &&
		echo ignored.env >.gitignore && echo key >ignored.env && mkdir empty`

	// attemptBeside has one commit and one file that is not committed.
	attemptBeside = `(git worktree add -b beside ../beside HEAD && cd ../beside && printf made >made.txt && git add made.txt &&
		git -c core.hooksPath=/dev/null commit -m Made made.txt && printf more >more.txt); `

	// theirCommit prints a new child of HEAD that adds rival.txt. It touches no file.
	theirCommit = `$(git commit-tree -p HEAD -m Theirs $({ git ls-tree -z HEAD
		printf '100644 blob %s\trival.txt\0' $(echo theirs | git hash-object -w --stdin); } | git mktree -z))`
	// rivalBranch makes the branch rival, which conflicts with a new commit on HEAD.
	rivalBranch = `git branch rival ` + theirCommit + ` && echo ours >rival.txt && git add rival.txt &&
		git -c core.hooksPath=/dev/null commit -m Ours rival.txt; `
	// stopInTerminal leaves a repository that has conflicts as it is.
	stopInTerminal = `[ -n "$(git ls-files -u)" ] || { git reset; ` + rivalBranch + `git cherry-pick rival; }; `
	stageConflicts = `git ls-files -z -u | cut -z -f2 | sort -zu | while read -rd '' path; do echo resolved >"$path"; git add "$path"; done; `

	// twoCommits each add a line to whole.txt, and the last also adds part.txt. The branch lower is at the first.
	twoCommits = `commit() { git add "$@"; git -c core.hooksPath=/dev/null commit -m "$1" "$@"; }
		git switch -c upper; printf 'one\n' >whole.txt; commit whole.txt; git branch lower
		printf 'two\n' >>whole.txt; printf part >part.txt; commit part.txt whole.txt; `

	// Each of these gives the current branch a new upstream, in ../server.git.
	newServer      = `git remote remove origin; git clone --bare . ../server.git; git remote add origin ../server.git; `
	followServer   = `git fetch origin; git branch -u origin/$(git branch --show-current); `
	serverLoses    = `git -C ../server.git update-ref HEAD HEAD~1; `
	serverGains    = `(cd ../server.git; git config user.name Colleague; git config user.email c@example.com; git update-ref HEAD ` + theirCommit + `); `
	serverIsLevel  = newServer + followServer
	serverIsBehind = newServer + serverLoses + followServer
	serverIsAhead  = newServer + serverGains + followServer
	serverDiverged = newServer + serverLoses + serverGains + followServer
)

// oddRefs are the repositories whose refs or config are unusual. They are enough
// for an action that writes no file, or writes them as another action does.
var oddRefs = []string{"detached", "mid-rebase", "noisy-config", "same-name", "sha256", "shallow", "unborn", "upstream-gone", "worktrees"}

// oddFiles are the repositories with files that git's own reset would change.
var oddFiles = []string{"hidden-edits", "line-endings", "mixed-staging", "sparse", "symlinks-modes"}

var scenarios = []scenario{
	{name: "hard-reset", base: workspacetest.HardReset("HEAD~1")},
	{name: "hard-reset-across", base: workspacetest.HardReset("other")},
	{name: "hard-reset-in-place", setup: edits, base: workspacetest.HardReset("HEAD")},
	{name: "mixed-reset", base: plan.NewRequest("reset_mixed", plan.Args{"target": "HEAD~1"})},
	{name: "soft-reset", base: plan.NewRequest("reset_soft", plan.Args{"target": "HEAD~1"})},
	{name: "commit", setup: edits + mendHook, base: workspacetest.Commit("Everything"), complete: chooseAllChanges},
	{
		name:     "amend",
		setup:    edits + mendHook,
		base:     plan.NewRequest("amend", plan.Args{"message": "Everything"}),
		complete: chooseAllChanges,
	},
	{
		name:  "amend-into",
		setup: edits + mendHook + "; printf whole >whole.txt",
		base:  plan.NewRequest("amend_into", plan.Args{"target": "HEAD", "paths": []git.Path{"whole.txt"}}),
	},
	{
		name:  "fixup",
		setup: "printf whole >whole.txt; git add whole.txt; git -c core.hooksPath=/dev/null commit -m Whole whole.txt; " + edits,
		base:  plan.NewRequest("fixup", plan.Args{"target": "HEAD~1"}),
		only:  oddFiles,
	},
	{
		name:  "commit-staged",
		setup: edits + "; rm -f .git/hooks/pre-commit",
		base:  plan.NewRequest("commit", plan.Args{"message": "Staged", "staged": true}),
	},
	{name: "uncommit", base: plan.NewRequest("uncommit", nil)},
	{name: "discard", setup: edits, base: plan.NewRequest("discard", nil), complete: chooseAllChanges},
	{name: "ignore", setup: edits, base: plan.NewRequest("ignore", plan.Args{"paths": []git.Path{"loose.txt"}})},

	{name: "merge", setup: edits, base: plan.NewRequest("merge", plan.Args{"target": "other"})},
	{name: "merge-with-clash", setup: clash, base: plan.NewRequest("merge", plan.Args{"target": "other"})},
	{name: "rebase", setup: edits, base: plan.NewRequest("rebase", plan.Args{"target": "other"})},
	{name: "rewrite", setup: edits, base: plan.NewRequest("rewrite", nil), complete: rewordTheLastButOne},
	{
		name:  "amend-carrying",
		setup: twoCommits + "git switch lower; " + edits,
		base:  plan.NewRequest("amend", plan.Args{"message": "Other"}),
		only:  oddRefs,
	},
	{
		name:  "split",
		setup: twoCommits + edits,
		base:  plan.NewRequest("split", plan.Args{"target": "HEAD", "message": "Part", "paths": []git.Path{"part.txt"}}),
		only:  oddRefs,
	},
	{
		name:  "absorb",
		setup: twoCommits + edits + mendHook + "; printf 'ONE\\ntwo\\n' >whole.txt",
		base:  plan.NewRequest("absorb", plan.Args{"paths": []git.Path{"whole.txt"}}),
		only:  slices.Concat(oddRefs, oddFiles),
	},
	{name: "absorb-last", setup: twoCommits + edits, base: plan.NewRequest("absorb_last", nil), only: oddRefs},
	{
		name:  "branch-rebase",
		setup: "git branch rival " + theirCommit + "; " + twoCommits + edits,
		base:  plan.NewRequest("branch_rebase", plan.Args{"target": "lower", "onto": "rival"}),
		only:  oddRefs,
	},
	{
		name:  "restack",
		setup: "next=" + theirCommit + "; " + twoCommits + "git branch -f main $next; " + edits,
		base:  plan.NewRequest("restack", nil),
		only:  slices.Concat(oddRefs, oddFiles),
	},
	{name: "merge-commit", setup: "git branch rival " + theirCommit, base: workspacetest.On("merge", "rival").With("noFastForward", true), only: oddRefs},
	{name: "merge-squash", setup: clash, base: workspacetest.On("merge_squash", "other").With("message", "All"), only: slices.Concat(oddRefs, oddFiles)},
	{name: "file-restore", setup: clash, base: workspacetest.On("file_restore", "other").With("path", git.Path("other.txt"))},
	{
		name:  "patch-commits",
		setup: "git -c diff.noprefix=false format-patch --no-color --stdout -1 " + theirCommit + " >../saved.patch; " + edits,
		base:  plan.NewRequest("patch_apply", plan.Args{"path": git.Path("../saved.patch")}),
		only:  slices.Concat(oddRefs, oddFiles),
	},
	{
		name:  "patch-changes",
		setup: `printf -- '--- /dev/null\n+++ b/patched.txt\n@@ -0,0 +1 @@\n+new\n' >../saved.patch; ` + edits,
		base:  plan.NewRequest("patch_apply", plan.Args{"path": git.Path("../saved.patch")}),
		only:  slices.Concat(oddRefs, oddFiles),
	},
	{
		name:  "bisect-mark",
		setup: twoCommits + "git bisect start HEAD; " + edits,
		base:  workspacetest.On("bisect_mark", "HEAD~2").With("verdict", "good"),
		only:  slices.Concat(oddRefs, oddFiles),
	},
	{name: "bisect-end", setup: twoCommits + "git bisect start HEAD HEAD~2; " + edits, base: plan.NewRequest("bisect_end", nil), only: oddRefs},
	{name: "cherry-pick", setup: edits, base: plan.NewRequest("cherry_pick", plan.Args{"target": "other"})},
	{name: "revert", setup: edits, base: plan.NewRequest("revert", plan.Args{"target": "HEAD", "mainline": 1})},
	{name: "checkout", base: plan.NewRequest("checkout", plan.Args{"target": "other"})},
	{name: "checkout-with-clash", setup: clash, base: plan.NewRequest("checkout", plan.Args{"target": "other"})},
	{
		name:  "checkout-by-force",
		setup: clash,
		base:  plan.NewRequest("checkout", plan.Args{"target": "other", "ifUncommitted": "overwrite"}),
	},
	{name: "checkout-commit", setup: edits, base: plan.NewRequest("checkout", plan.Args{"target": "HEAD~1"})},
	{name: "checkout-new", setup: edits, base: plan.NewRequest("checkout", plan.Args{"name": "topic/new"})},

	{name: "branch-create", base: plan.NewRequest("branch_create", plan.Args{"name": "topic/new", "target": "HEAD~1"})},
	{
		name:  "branch-delete",
		setup: "git config branch.other.description -kept",
		base:  plan.NewRequest("branch_delete", plan.Args{"target": "other"}),
	},
	{name: "branch-rename", base: plan.NewRequest("branch_rename", plan.Args{"name": "renamed"})},
	{
		name:  "branch-update",
		setup: "git branch behind HEAD~1; git branch leader; git branch -u leader behind; " + edits,
		base:  plan.NewRequest("branch_update", plan.Args{"target": "behind"}),
		only:  oddRefs,
	},
	{name: "branch-upstream", setup: "git branch leader", base: workspacetest.On("branch_upstream", "other").With("upstream", "leader"), only: oddRefs},
	{
		name:  "clean-up",
		setup: "git branch done main~; git branch merged main~; " + serverIsLevel + "git worktree add ../done done; " + edits,
		base:  plan.NewRequest("clean_up", plan.Args{"choices": map[git.Path]bool{"remote": true}}),
		only:  oddRefs,
	},
	{name: "tag-create", base: plan.NewRequest("tag_create", plan.Args{"name": "v1", "message": "One"})},
	{name: "tag-delete", setup: "git tag -am One v1", base: plan.NewRequest("tag_delete", plan.Args{"target": "v1"})},

	{name: "stash-push", setup: edits, base: plan.NewRequest("stash_push", plan.Args{"includeUntracked": true})},
	{name: "stash-apply", setup: stashSome, base: plan.NewRequest("stash_apply", nil)},
	{name: "stash-pop", setup: stashSome, base: plan.NewRequest("stash_pop", nil)},
	{name: "stash-drop", setup: stashSome, base: plan.NewRequest("stash_drop", nil)},
	{name: "worktree-create", base: plan.NewRequest("worktree_create", plan.Args{"path": "trees/new"})},
	{name: "worktree-remove", setup: sideTree, base: plan.NewRequest("worktree_remove", plan.Args{"path": "../beside"})},
	{name: "land-merge", setup: attemptBeside + edits, base: plan.NewRequest("land", plan.Args{"target": "beside"}), complete: landHere, only: oddRefs},
	{
		name:     "land-squash",
		setup:    attemptBeside + edits,
		base:     plan.NewRequest("land", plan.Args{"target": "beside", "method": "squash"}),
		complete: landHere,
		only:     slices.Concat(oddRefs, oddFiles),
	},
	{
		name:  "land-apart",
		setup: "git branch apart " + theirCommit + "; " + attemptBeside + edits,
		base:  plan.NewRequest("land", plan.Args{"target": "beside", "onto": "apart", "method": "rebase"}),
		only:  oddRefs,
	},
	{name: "throw-away", setup: attemptBeside, base: workspacetest.On("throw_away", "beside"), only: oddRefs},
	{name: "changes-take", setup: edits, base: plan.NewRequest("changes_take", nil), complete: chooseANewFile, only: slices.Concat(oddRefs, oddFiles)},
	{name: "changes-revert", setup: edits + "; printf part >part.txt", base: plan.NewRequest("changes_revert", nil), complete: chooseANewFile, only: oddFiles},

	{
		name: "identity-set",
		base: plan.NewRequest("identity_set", plan.Args{"identity": commit.Identity{Name: "Ada", Email: "ada@example.com"}}),
		only: oddRefs,
	},
	{
		name: "remote-add",
		base: plan.NewRequest("remote_add", plan.Args{"name": "fork", "url": "../fork.git"}),
		only: oddRefs,
	},
	{
		name:  "remote-edit",
		setup: serverIsLevel,
		base:  plan.NewRequest("remote_edit", plan.Args{"target": "origin", "name": "fork", "url": "../fork.git"}),
		only:  oddRefs,
	},
	{
		name:  "remote-remove",
		setup: serverIsLevel,
		base:  plan.NewRequest("remote_remove", plan.Args{"target": "origin"}),
		only:  oddRefs,
	},
	{
		name:  "submodule-update",
		setup: "git -C lib stash",
		base:  plan.NewRequest("submodule_update", nil),
		only:  []string{"submodule", "nested-repo"},
	},

	{name: "pull", setup: serverIsAhead + edits, base: plan.NewRequest("pull", nil)},
	{name: "push", setup: serverIsBehind + edits, base: plan.NewRequest("push", nil), only: oddRefs},
	{
		name:  "tag-push",
		setup: serverIsLevel + "git tag -am One v1",
		base:  plan.NewRequest("tag_push", plan.Args{"target": "v1"}),
		only:  oddRefs,
	},
	{
		name:  "sync-publish",
		setup: newServer + "git switch -c unpublished",
		base:  plan.NewRequest("sync", nil),
		only:  oddRefs,
	},
	{name: "branch-push", setup: serverIsLevel + twoCommits, base: workspacetest.On("branch_push", "lower"), only: oddRefs},
	{name: "stack-push", setup: serverIsLevel + twoCommits, base: plan.NewRequest("stack_push", nil), only: oddRefs},
	{name: "remote-branch-delete", setup: serverIsLevel, base: workspacetest.On("remote_branch_delete", "origin/other"), only: oddRefs},
	{name: "remote-tag-delete", setup: "git tag -am One v1; " + serverIsLevel, base: workspacetest.On("remote_tag_delete", "v1"), only: oddRefs},
	{name: "sync-merge", setup: serverDiverged + edits, base: plan.NewRequest("sync_merge", nil), only: oddRefs},
	{name: "sync-rebase", setup: serverDiverged + edits, base: plan.NewRequest("sync_rebase", nil), only: oddRefs},
	{name: "sync-remote", setup: serverDiverged + edits, base: plan.NewRequest("sync_remote", nil)},
	{name: "sync-local", setup: serverDiverged + edits, base: plan.NewRequest("sync_local", nil), only: oddRefs},

	{
		name:     "resolve",
		setup:    stopInTerminal,
		base:     plan.NewRequest("resolve", plan.Args{"resolution": resolve.Resolution{Take: resolve.TakeTheirs}}),
		complete: chooseFirstConflict,
	},
	{name: "unresolve", setup: stopInTerminal, base: plan.NewRequest("unresolve", nil), complete: chooseAResolvedFile},
	{name: "continue", setup: stopInTerminal + stageConflicts, base: plan.NewRequest("continue", nil)},
	{name: "skip", setup: stopInTerminal, base: plan.NewRequest("skip", nil)},
	{
		name:  "abort",
		setup: `[ -n "$(git ls-files -u)" ] || { git stash -q; git -c merge.ff=true merge --no-ff --no-commit other; }; ` + edits,
		base:  plan.NewRequest("abort", nil),
	},
	{
		name:      "skip-in-rebase",
		setup:     rivalBranch + edits,
		base:      plan.NewRequest("skip", nil),
		complete:  stopInRebase,
		continues: true,
		only:      oddFiles,
	},
	{
		name:     "abort-rebase",
		setup:    rivalBranch + edits,
		base:     plan.NewRequest("abort", nil),
		complete: stopInRebase,
		only:     oddFiles,
	},
	{
		name:      "bring-back",
		setup:     rivalBranch + edits,
		base:      plan.NewRequest("bring_back", nil),
		complete:  endRebaseInTerminal,
		continues: true,
	},

	{
		name:  "plan",
		setup: edits + mendHook + "; printf whole >whole.txt",
		base: plan.Request{Steps: []plan.Request{
			plan.NewRequest("checkout", plan.Args{"name": "topic/new"}),
			workspacetest.Commit("Whole", "whole.txt"),
			plan.NewRequest("merge", plan.Args{"target": "other"}),
		}},
	},
	{
		name:      "drop-steps",
		setup:     rivalBranch + edits,
		base:      plan.NewRequest("drop_steps", nil),
		complete:  pauseAPlan,
		continues: true,
		only:      oddFiles,
	},

	{name: "undo", setup: edits, base: plan.NewRequest("undo", nil), complete: resetFirst},
	{name: "restore", base: plan.NewRequest("restore", nil), complete: chooseAPointBeforeAMess},
	{name: "recover", setup: edits, base: plan.NewRequest("recover", nil), complete: chooseALoss},
	{name: "revert a turn", base: plan.NewRequest("revert_turn", nil), complete: chooseATurn},
}

func withAllChanges(action plan.Action) func(workspacetest.User) plan.Request {
	return scenario{base: plan.NewRequest(action, plan.Args{"message": "Everything"}), complete: chooseAllChanges}.request
}

func chooseAllChanges(u workspacetest.User, req plan.Request) plan.Request {
	var paths []git.Path
	for _, change := range gittest.Must(u.Space.Repo.Status(u.T.Context())).Changes {
		if change.Kind != git.Nested || req.Action == "discard" {
			paths = append(paths, change.Path)
		}
	}
	return req.With("paths", paths)
}

func rewordTheLastButOne(u workspacetest.User, req plan.Request) plan.Request {
	return req.With("steps", []history.TodoItem{
		{Verb: history.Reword, Commit: git.Hash(u.Sh("git rev-parse -q --verify HEAD~1 || true")), Message: "Reworded"},
		{Verb: history.Pick, Commit: git.Hash(u.Sh("git rev-parse -q --verify HEAD || true"))},
	})
}

func chooseFirstConflict(u workspacetest.User, req plan.Request) plan.Request {
	if conflicts := u.Conflicts(); len(conflicts) > 0 {
		return req.With("path", conflicts[0])
	}
	return req.With("path", "rival.txt")
}

func chooseAResolvedFile(u workspacetest.User, req plan.Request) plan.Request {
	req = chooseFirstConflict(u, req)
	u.Attempt(stageConflicts)
	return req
}

func stopInRebase(u workspacetest.User, req plan.Request) plan.Request {
	u.CheckRun(plan.NewRequest("rebase", plan.Args{"target": "rival"}))
	return req
}

func pauseAPlan(u workspacetest.User, req plan.Request) plan.Request {
	steps := []plan.Request{
		plan.NewRequest("merge", plan.Args{"target": "rival"}),
		plan.NewRequest("branch_delete", plan.Args{"target": "rival"}),
	}
	u.Approve(u.Propose(plan.Request{Steps: steps}), plan.NeedsAttention)
	return req
}

func endRebaseInTerminal(u workspacetest.User, req plan.Request) plan.Request {
	if runUnlessRefused(u, plan.NewRequest("rebase", plan.Args{"target": "rival"})) {
		u.Sh(stageConflicts + "git rebase --continue")
		u.CatchUp()
	}
	return req
}

func resetFirst(u workspacetest.User, req plan.Request) plan.Request {
	runUnlessRefused(u, workspacetest.HardReset("HEAD~1"))
	return req
}

func chooseAPointBeforeAMess(u workspacetest.User, req plan.Request) plan.Request {
	point := u.SavePoint("")
	u.Attempt("git reset --hard other; git clean -fd; git branch -D other; git stash clear; echo later >later.txt")
	return req.With("target", string(point))
}

func chooseALoss(u workspacetest.User, req plan.Request) plan.Request {
	u.SavePoint("")
	u.Attempt("git checkout -- .; git clean -fd; echo later >later.txt")
	u.SavePoint("")
	return req.With("target", string(u.Losses()[0].ID))
}

func chooseATurn(u workspacetest.User, req plan.Request) plan.Request {
	turn := u.AgentDoes("turn", "echo agent >by-agent.txt; mkdir -p made; echo agent >made/file")
	u.Attempt("echo later >later.txt")
	return req.With("target", string(turn))
}

func runUnlessRefused(u workspacetest.User, req plan.Request) (ran bool) {
	u.T.Helper()
	proposed, err := u.Pipeline.Propose(u.T.Context(), plan.FromUser, req)
	if err == nil {
		u.CheckPlan(proposed)
	}
	return err == nil
}

func landHere(u workspacetest.User, req plan.Request) plan.Request {
	return req.With("onto", cmp.Or(u.Sh("git branch --show-current"), "main"))
}

func chooseANewFile(u workspacetest.User, req plan.Request) plan.Request {
	blob := git.Hash(u.Sh("printf part | git hash-object -w --stdin"))
	return req.With("parts", []take.Part{{Path: "part.txt", New: git.Object{Mode: "100644", ID: blob}}})
}
