package workspace_test

import (
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
)

// scenario is one request to try in the awkward repositories.
type scenario struct {
	name string
	// setup need not succeed: a repository may refuse git too.
	setup string
	base  plan.Request
	// complete, if set, takes any steps that need Belay, and fills in what differs
	// from one repository to another.
	complete func(user, *plan.Request)
	// continues is set if complete starts the operation that the request ends, so
	// that one undo takes back both.
	continues bool
	// only, if set, names the repositories to try it in.
	only []string
}

func (s scenario) request(u user) plan.Request {
	req := s.base
	if s.complete != nil {
		s.complete(u, &req)
	}
	return req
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

	// theirCommit prints a new child of HEAD that adds rival.txt. It touches no file.
	theirCommit = `$(git commit-tree -p HEAD -m Theirs $({ git ls-tree -z HEAD
		printf '100644 blob %s\trival.txt\0' $(echo theirs | git hash-object -w --stdin); } | git mktree -z))`
	// rivalBranch makes the branch rival, which conflicts with a new commit on HEAD.
	rivalBranch = `git branch rival ` + theirCommit + ` && echo ours >rival.txt && git add rival.txt &&
		git -c core.hooksPath=/dev/null commit -m Ours rival.txt; `
	// stopInTerminal leaves a repository that has conflicts as it is.
	stopInTerminal = `[ -n "$(git ls-files -u)" ] || { git reset; ` + rivalBranch + `git cherry-pick rival; }; `
	stageConflicts = `git ls-files -z -u | cut -z -f2 | sort -zu | while read -rd '' path; do echo resolved >"$path"; git add "$path"; done; `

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
	{name: "hard-reset", base: hardReset("HEAD~1")},
	{name: "hard-reset-across", base: hardReset("other")},
	{name: "hard-reset-in-place", setup: edits, base: hardReset("HEAD")},
	{name: "mixed-reset", base: act(plan.ResetMixed, "HEAD~1")},
	{name: "soft-reset", base: act(plan.ResetSoft, "HEAD~1")},
	{name: "commit", setup: edits + mendHook, base: commit("Everything"), complete: chooseAllChanges},
	{name: "amend", setup: edits + mendHook, base: plan.Request{Action: plan.Amend, Message: "Everything"}, complete: chooseAllChanges},
	{
		name:  "amend-into",
		setup: edits + mendHook + "; printf whole >whole.txt",
		base:  plan.Request{Action: plan.AmendInto, Target: "HEAD", Paths: []git.Path{"whole.txt"}},
	},
	{
		name:  "commit-staged",
		setup: edits + "; rm -f .git/hooks/pre-commit",
		base:  plan.Request{Action: plan.Commit, Message: "Staged", Staged: true},
	},
	{name: "uncommit", base: act(plan.Uncommit, "")},
	{name: "discard", setup: edits, base: act(plan.Discard, ""), complete: chooseAllChanges},
	{name: "ignore", setup: edits, base: plan.Request{Action: plan.Ignore, Paths: []git.Path{"loose.txt"}}},

	{name: "merge", setup: edits, base: act(plan.Merge, "other")},
	{name: "merge-with-clash", setup: clash, base: act(plan.Merge, "other")},
	{name: "rebase", setup: edits, base: act(plan.Rebase, "other")},
	{name: "rewrite", setup: edits, base: act(plan.Rewrite, ""), complete: rewordTheLastButOne},
	{name: "cherry-pick", setup: edits, base: act(plan.CherryPick, "other")},
	{name: "revert", setup: edits, base: plan.Request{Action: plan.Revert, Target: "HEAD", Mainline: 1}},
	{name: "checkout", base: act(plan.Checkout, "other")},
	{name: "checkout-with-clash", setup: clash, base: act(plan.Checkout, "other")},
	{name: "checkout-by-force", setup: clash, base: plan.Request{Action: plan.Checkout, Target: "other", IfUncommitted: plan.Overwrite}},
	{name: "checkout-commit", setup: edits, base: act(plan.Checkout, "HEAD~1")},
	{name: "checkout-new", setup: edits, base: plan.Request{Action: plan.Checkout, Name: "topic/new"}},

	{name: "branch-create", base: plan.Request{Action: plan.BranchCreate, Name: "topic/new", Target: "HEAD~1"}},
	{name: "branch-delete", setup: "git config branch.other.description -kept", base: act(plan.BranchDelete, "other")},
	{name: "branch-rename", base: plan.Request{Action: plan.BranchRename, Name: "renamed"}},
	{name: "tag-create", base: plan.Request{Action: plan.TagCreate, Name: "v1", Message: "One"}},
	{name: "tag-delete", setup: "git tag -am One v1", base: act(plan.TagDelete, "v1")},

	{name: "stash-push", setup: edits, base: plan.Request{Action: plan.StashPush, IncludeUntracked: true}},
	{name: "stash-apply", setup: stashSome, base: act(plan.StashApply, "")},
	{name: "stash-pop", setup: stashSome, base: act(plan.StashPop, "")},
	{name: "stash-drop", setup: stashSome, base: act(plan.StashDrop, "")},
	{name: "worktree-create", base: plan.Request{Action: plan.WorktreeCreate, Path: "trees/new"}},
	{name: "worktree-remove", setup: sideTree, base: plan.Request{Action: plan.WorktreeRemove, Path: "../beside"}},

	{name: "identity-set", base: setIdentity("Ada", "ada@example.com", false), only: oddRefs},
	{name: "remote-add", base: plan.Request{Action: plan.RemoteAdd, Name: "fork", URL: "../fork.git"}, only: oddRefs},
	{
		name:  "remote-edit",
		setup: serverIsLevel,
		base:  plan.Request{Action: plan.RemoteEdit, Target: "origin", Name: "fork", URL: "../fork.git"},
		only:  oddRefs,
	},
	{name: "remote-remove", setup: serverIsLevel, base: act(plan.RemoteRemove, "origin"), only: oddRefs},
	{name: "submodule-update", setup: "git -C lib stash", base: act(plan.SubmoduleUpdate, ""), only: []string{"submodule", "nested-repo"}},

	{name: "pull", setup: serverIsAhead + edits, base: act(plan.Pull, "")},
	{name: "push", setup: serverIsBehind + edits, base: act(plan.Push, ""), only: oddRefs},
	{name: "tag-push", setup: serverIsLevel + "git tag -am One v1", base: act(plan.TagPush, "v1"), only: oddRefs},
	{name: "sync-publish", setup: newServer + "git switch -c unpublished", base: act(plan.Sync, ""), only: oddRefs},
	{name: "sync-merge", setup: serverDiverged + edits, base: act(plan.SyncMerge, ""), only: oddRefs},
	{name: "sync-rebase", setup: serverDiverged + edits, base: act(plan.SyncRebase, ""), only: oddRefs},
	{name: "sync-remote", setup: serverDiverged + edits, base: act(plan.SyncRemote, "")},
	{name: "sync-local", setup: serverDiverged + edits, base: act(plan.SyncLocal, ""), only: oddRefs},

	{
		name:     "resolve",
		setup:    stopInTerminal,
		base:     plan.Request{Action: plan.Resolve, Resolution: &plan.Resolution{Take: plan.TakeTheirs}},
		complete: chooseFirstConflict,
	},
	{name: "unresolve", setup: stopInTerminal, base: act(plan.Unresolve, ""), complete: chooseAResolvedFile},
	{name: "continue", setup: stopInTerminal + stageConflicts, base: act(plan.Continue, "")},
	{name: "skip", setup: stopInTerminal, base: act(plan.Skip, "")},
	{
		name:  "abort",
		setup: `[ -n "$(git ls-files -u)" ] || { git stash -q; git -c merge.ff=true merge --no-ff --no-commit other; }; ` + edits,
		base:  act(plan.Abort, ""),
	},
	{name: "skip-in-rebase", setup: rivalBranch + edits, base: act(plan.Skip, ""), complete: stopInRebase, continues: true, only: oddFiles},
	{name: "abort-rebase", setup: rivalBranch + edits, base: act(plan.Abort, ""), complete: stopInRebase, only: oddFiles},
	{name: "bring-back", setup: rivalBranch + edits, base: act(plan.BringBack, ""), complete: endRebaseInTerminal, continues: true},

	{name: "undo", setup: edits, base: undo, complete: func(u user, _ *plan.Request) { u.runUnlessRefused(hardReset("HEAD~1")) }},
	{name: "restore", base: act(plan.Restore, ""), complete: chooseAPointBeforeAMess},
	{name: "recover", setup: edits, base: act(plan.Recover, ""), complete: chooseALoss},
}

func withAllChanges(action plan.Action) func(user) plan.Request {
	return scenario{base: plan.Request{Action: action, Message: "Everything"}, complete: chooseAllChanges}.request
}

func chooseAllChanges(u user, req *plan.Request) {
	for _, change := range gittest.Must(u.space.Repo.Status(u.T.Context())).Changes {
		if change.Kind != git.Nested || req.Action == plan.Discard {
			req.Paths = append(req.Paths, change.Path)
		}
	}
}

func rewordTheLastButOne(u user, req *plan.Request) {
	req.Steps = []plan.Step{
		{Verb: plan.Reword, Commit: git.Hash(u.Sh("git rev-parse -q --verify HEAD~1 || true")), Message: "Reworded"},
		{Verb: plan.Pick, Commit: git.Hash(u.Sh("git rev-parse -q --verify HEAD || true"))},
	}
}

func chooseFirstConflict(u user, req *plan.Request) {
	req.Path = "rival.txt"
	if conflicts := u.conflicts(); len(conflicts) > 0 {
		req.Path = conflicts[0]
	}
}

func chooseAResolvedFile(u user, req *plan.Request) {
	chooseFirstConflict(u, req)
	u.attempt(stageConflicts)
}

func stopInRebase(u user, _ *plan.Request) { u.checkRun(u.propose(act(plan.Rebase, "rival"))) }

func endRebaseInTerminal(u user, _ *plan.Request) {
	if u.runUnlessRefused(act(plan.Rebase, "rival")) {
		u.Sh(stageConflicts + "git rebase --continue")
		u.expectError(u.CatchUp(u.T.Context()), nil)
	}
}

func chooseAPointBeforeAMess(u user, req *plan.Request) {
	req.Target = string(u.save(""))
	u.attempt("git reset --hard other; git clean -fd; git branch -D other; git stash clear; echo later >later.txt")
}

func chooseALoss(u user, req *plan.Request) {
	u.save("")
	u.attempt("git checkout -- .; git clean -fd; echo later >later.txt")
	u.save("")
	req.Target = string(u.losses()[0].ID)
}

// attempt runs every command of a script, whether or not git refuses some.
func (u user) attempt(script string) {
	u.T.Helper()
	u.Sh("(set +e; " + script + "\n) >/dev/null 2>&1 || true")
}

func (u user) runUnlessRefused(req plan.Request) (ran bool) {
	u.T.Helper()
	proposed, err := u.Propose(u.T.Context(), plan.FromUser, req)
	if err == nil {
		u.checkRun(proposed)
	}
	return err == nil
}
