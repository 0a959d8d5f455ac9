package workspace_test

import (
	"slices"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/recovery"
)

func (u user) expectPaths(what string, got []git.Path, want ...git.Path) {
	u.T.Helper()
	if !slices.Equal(got, want) {
		u.T.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (u user) expectNote(preview plan.Preview, part string) {
	u.T.Helper()
	if !slices.ContainsFunc(preview.Notes, func(note plan.Note) bool { return strings.Contains(note.Text.String(), part) }) {
		u.T.Errorf("no %q in %v", part, preview.Notes)
	}
}

func TestASwitchWithEditsKeepsThemAndAnOlderStashEvenIfItFails(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "stashes"))
	u.Sh("echo mine >>src/app.txt; git config filter.broken.smudge false; git config filter.broken.required true")
	u.Sh("git config filter.broken.clean cat; mkdir -p .git/info; echo 'other.txt filter=broken' >.git/info/attributes")
	before := u.State()
	if failed := gittest.Must(u.Approve(t.Context(), u.propose(plan.NewRequest("checkout", plan.Args{"target": "other"})).ID, true)); failed.Result.Error == nil {
		t.Fatalf("got %+v", failed)
	}
	u.Expect("git stash list | wc -l; grep mine src/app.txt", "2\nmine")
	if _, err := u.Preview(t.Context(), plan.FromUser, undo); err == nil {
		u.do(undo)
	}
	u.ExpectState("after the failure", before, u.State())
}

func TestACleanSwitchNeedsNoApproval(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "stashes"))
	u.Sh("echo edit >>README.md")
	if done := gittest.Must(u.Perform(t.Context(), plan.NewRequest("checkout", plan.Args{"target": "other"}))); done.Status != plan.Completed {
		t.Errorf("got %+v", done)
	}
	u.Expect("git status --porcelain --branch", "## other\n M README.md")
}

func TestIgnoredFilesInTheWayAreNamed(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "ignored-overwrite"))
	for _, action := range []plan.Action{"checkout", "merge", "rebase", "cherry_pick"} {
		u.expectPaths(string(action), u.propose(plan.NewRequest(action, plan.Args{"target": "other"})).Preview.Overwrites, "cache/data.txt", "local.conf")
	}
}

func TestCheckingOutARemoteBranchFollowsIt(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{"other", "origin/other", "refs/remotes/origin/other"} {
		u := open(gittest.Awkward(t, "diverged"))
		u.Sh("git branch -qD other")
		if err := u.checkRoundTrip(plan.NewRequest("checkout", plan.Args{"target": typed})); err != nil {
			t.Fatal(err)
		}
		u.Expect("git status --porcelain --branch", "## other...origin/other")
	}
}

func TestDiscardTouchesOnlyTheNamedFiles(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`set -- '[id].tsx' i.tsx '*.json' foo.json; echo one | tee "$@"; git add -A; git commit -qm One; echo two | tee "$@" new`)
	u := open(repo)
	u.expectRefusal(plan.NewRequest("discard", nil), ops.ErrNoFiles)
	done := u.do(plan.NewRequest("discard", plan.Args{"paths": []git.Path{"[id].tsx", "*.json", "new"}}))
	u.expectPaths("listed apart", done.Preview.Untracked, "new")
	u.Expect("git status --porcelain", " M foo.json\n M i.tsx")
	u.do(undo)
	u.Expect("cat new", "two")
}

func TestCommitAllTakesOnlyWhatWasListed(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "noisy-config"))
	proposed := u.propose(withAllChanges("commit")(u))
	u.Write("unlisted.txt", "written after the list was read\n")
	u.checkRun(proposed)
	u.Expect("git status --porcelain -uall --no-branch", "?? unlisted.txt")
}

func TestARebaseSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "rebase-surprises"))
	preview := u.checkRun(u.propose(plan.NewRequest("rebase", plan.Args{"target": "other"}))).Preview
	u.expectNote(preview, "has its own edits to only-in-merge.txt")
	u.expectNote(preview, "1 commit is left out, because other already has")
	if preview.Rewritten != 4 || preview.Dropped != 2 {
		t.Errorf("rewrites %d and drops %d", preview.Rewritten, preview.Dropped)
	}
	u.Expect("git rev-list --count other..main", "4")
}

func TestRewritingPushedCommitsIsAWarning(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "upstream-gone"))
	u.Sh("git switch -q main")
	u.expectNote(u.propose(plan.NewRequest("rebase", plan.Args{"target": "other"})).Preview, "1 rewritten commit is already pushed")
	u.expectNote(u.propose(plan.NewRequest("amend", plan.Args{"message": "New"})).Preview, "1 rewritten commit is already pushed")
}

func TestRevertingAMergeAsksForTheMainline(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "octopus"))
	u.expectRefusal(plan.NewRequest("revert", plan.Args{"target": "HEAD"}), ops.ErrNeedsMainline)
	u.expectRefusal(plan.NewRequest("revert", plan.Args{"target": "HEAD", "mainline": 5}), ops.ErrBadMainline)
	u.checkRun(u.propose(plan.NewRequest("revert", plan.Args{"target": "HEAD", "mainline": 2})))
	u.Expect("git diff one HEAD", "")
}

func TestTheFirstCommitCanBeTakenBack(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	if err := u.checkRoundTrip(plan.NewRequest("uncommit", nil)); err != nil {
		t.Fatal(err)
	}
	u.Expect("git status --porcelain", "A  1.txt\nA  count.txt")
}

func TestASecretIsNamedBeforeItIsCommitted(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "secrets"))
	waiting := gittest.Must(u.Perform(t.Context(), commit("Oops", ".env", "src/client.js")))
	u.expectPaths("secrets", waiting.Preview.Secrets, ".env")
	u.expectStatus(waiting, plan.AwaitingApproval)
}

func TestAStashOfChosenFilesIsOneThatGitCanApply(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "mixed-staging"))
	const status = "git status --porcelain=v2 -uall"
	before := u.Sh(status)
	u.do(plan.NewRequest("stash_push", plan.Args{"message": "Some", "paths": []git.Path{"notes.txt", "untracked/deep/file.txt"}}))
	u.Expect("git stash show --include-untracked --name-only; git stash list", "notes.txt\nuntracked/deep/file.txt\nstash@{0}: On main: Some")
	u.Sh("git worktree add -q --detach ../clean; cd ../clean; git stash apply --index")
	u.Expect("git -C ../clean status --porcelain -uall", "MM notes.txt\n?? untracked/deep/file.txt")
	u.do(plan.NewRequest("stash_pop", nil))
	u.Expect(status+"; git stash list", before)
}

func TestAStashThatConflictsStaysInTheList(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "stashes"))
	u.Sh("sed -i.bak 2s/.*/mine/ notes.txt; rm notes.txt.bak")
	u.checkRun(u.propose(plan.NewRequest("stash_pop", plan.Args{"target": "stash@{1}"})))
	if stop := u.situation().Stop; stop.Kind != "stash" {
		t.Errorf("got %+v", stop)
	}
	u.Expect("git stash list | wc -l", "2")
}

func TestADroppedStashReturnsToItsPlaceUnderANewerOne(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "stashes"))
	u.do(plan.NewRequest("stash_drop", plan.Args{"target": "stash@{1}"}))
	u.Sh("echo later >>README.md; git stash push -qm Later")
	u.CollectGarbage()
	u.do(undo)
	u.Expect("git stash list --format=%gs", "On main: Later\nOn main: Staged and untracked\nOn main: Plain edit")
}

func TestNamesAreChecked(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "worktrees"))
	for name, want := range map[string]error{
		"": git.ErrBadName, "--force": git.ErrBadName, "two words": git.ErrBadName, "HEAD": git.ErrBadName, "a..b": git.ErrBadName,
		"other": ops.ErrNameTaken, "other/inner": ops.ErrNameTaken,
	} {
		u.expectRefusal(plan.NewRequest("branch_create", plan.Args{"name": name}), want)
	}
	u.expectRefusal(plan.NewRequest("branch_delete", plan.Args{"target": "main"}), ops.ErrCurrentBranch)
	u.expectRefusal(plan.NewRequest("branch_delete", plan.Args{"target": "nowhere"}), ops.ErrNoSuchRef)
}

func TestABranchWhoseNameIsNotUTF8ComesBack(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Sh(`git branch $'caf\xe9' && git config $'branch.caf\xe9.remote' .`)
	u.expectError(u.checkRoundTrip(plan.NewRequest("branch_delete", plan.Args{"target": `caf\xE9`})), nil)
}

func TestUndoNeverMovesABranchFromUnderItsFiles(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.do(plan.NewRequest("branch_create", plan.Args{"name": "topic"}))
	u.Sh("git switch -q topic")
	u.expectRefusal(undo, recovery.ErrCheckedOut)
}

func TestAWorktreesIgnoredFilesAreSavedUpToALimitAndTheRestNamed(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "worktrees"))
	const folder = "../.support/worktrees/dirty"
	u.At(folder).Sh("printf '.env\\nbuild\\n' >.gitignore; echo KEY=1 >.env; mkdir build; truncate -s 201M build/huge")
	preview := u.do(plan.NewRequest("worktree_remove", plan.Args{"path": folder})).Preview
	u.expectNote(preview, "build cannot be saved")
	u.expectPaths("overwrites", preview.Overwrites, ".env", ".gitignore", "build", "notes.txt", "untracked.txt")
	u.Sh("git branch -qD other")
	u.CollectGarbage()
	u.do(undo)
	u.At(folder).Expect("cat .env; git status --porcelain --branch", "KEY=1\n## other\n M notes.txt\n?? .gitignore\n?? untracked.txt")
}

func TestAWorktreeWhoseFolderHasGoneShowsAsMissingAndCanBeRemoved(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "worktrees"))
	worktrees := gittest.Must(u.space.Repo.Worktrees(t.Context()))
	missing := worktrees[slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Missing })]
	if err := u.checkRoundTrip(plan.NewRequest("worktree_remove", plan.Args{"path": missing.Path})); err != nil {
		t.Error(err)
	}
	u.expectRefusal(plan.NewRequest("worktree_remove", plan.Args{"path": "../.support/worktrees/locked"}), ops.ErrWorktreeLocked)
	u.expectRefusal(plan.NewRequest("worktree_remove", plan.Args{"path": "."}), ops.ErrWorktreeInUse)
}

func TestWhereAWorktreeMayGo(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Sh("ln -s .git hidden; ln -s ../.. far")
	for path, want := range map[git.Path]error{
		".git/tree": ops.ErrInsideGitDir, "hidden/tree": ops.ErrInsideGitDir, ".": recovery.ErrFolderTaken,
		"../../tree": ops.ErrTooFar, "far/tree": ops.ErrTooFar, "../tree": nil, "inner/tree": nil,
	} {
		_, err := u.space.Host(plan.Proposer{Origin: plan.FromAssistant}).Propose(t.Context(), plan.NewRequest("worktree_create", plan.Args{"path": path, "name": "tree"}))
		u.expectError(err, want)
	}
}

func TestAnAgentsPreviewStartsNoMergeDriverAndSaysSo(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "helper-programs"))
	u.Sh("rm -f .git/ran-*")
	proposed := gittest.Must(u.space.Host(plan.Proposer{Origin: plan.FromAssistant}).Propose(t.Context(), plan.NewRequest("merge", plan.Args{"target": "other"})))
	u.expectNote(proposed.Preview, "merge driver was not run")
	u.Expect("ls .git | grep ran- | grep -v ran-clean || true", "")
	u.checkRun(proposed)
}

func TestAPreviewShowsEachFilesDiff(t *testing.T) {
	t.Parallel()
	u := edited(t)
	point := gittest.Must(u.space.Points.Save(t.Context(), ""))
	u.Write("count.txt", "later\n")
	// All are proposed first, so that only the last is still at hand.
	for want, proposed := range map[string]plan.Plan{
		"-3\n+2\n":        u.propose(plan.NewRequest("revert", plan.Args{"target": "HEAD"})),
		"-later\n+3\n":    u.propose(plan.NewRequest("discard", plan.Args{"paths": []git.Path{"count.txt"}})),
		"-later\n+edit\n": u.propose(plan.NewRequest("restore", plan.Args{"target": string(point.ID)})),
	} {
		patch := gittest.Must(u.Patch(t.Context(), proposed.Origin, proposed.Request, proposed.Preview.Fingerprint, git.Change{Path: "count.txt"}))
		if !strings.HasSuffix(string(patch), want) {
			t.Errorf("%s: got %s", proposed.Preview.Title, patch)
		}
	}
}
