package branch_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/branch"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// finished has the published branches one, two and three, which are squashed on main, and open, which is not.
func finished(t *testing.T) (workspacetest.User, gittest.Repo) {
	t.Helper()
	mine, theirs := workspacetest.Team(t)
	mine.Sh(`for name in one two three open; do
			git switch -qc $name main; echo $name >$name; git add $name; git commit -qm $name; git push -qu origin $name
		done
		git switch -q main
		for name in one two three; do git merge -q --squash $name; git commit -qm "Squash $name"; done
		git push -q`)
	return workspacetest.Open(mine), theirs
}

const showBranches = "git branch --format='%(refname:short)' | xargs; git -C ../origin.git branch --format='%(refname:short)' | xargs"

func cleanUp(choices map[git.Path]bool) plan.Request {
	return branch.CleanUp.Request(branch.CleanUpArgs{Choices: choices})
}

func TestMergedBranchesAndTheirWorktreesGoInOnePlan(t *testing.T) {
	t.Parallel()
	u, _ := finished(t)
	u.Sh("git worktree add -q ../one one; git worktree add -q ../two two; echo .env >>.git/info/exclude; echo KEY >../two/.env")
	before := u.State()
	done := u.Do(cleanUp(nil))
	u.ExpectSentence(done.Preview.Title, "Clean up 3 merged branches")
	u.Expect(showBranches+"; git worktree list | wc -l; git config --get-regexp 'branch.*merge' | wc -l", "main open\nmain one open three two\n1\n2")
	u.ExpectNoAlarm()
	u.ExpectRefusal(cleanUp(nil), branch.ErrNothingMerged)

	u.CollectGarbage()
	undone := u.Undo()
	u.ExpectState("after the undo", before, u.State())
	u.Expect("cat ../one/one ../two/.env; git -C ../two status -sb", "one\nKEY\n## two...origin/two")
	u.Do(workspacetest.UndoOf(undone))
	u.Expect("git worktree list | wc -l; test ! -e ../one -a ! -e ../two", "1")
}

func TestUndoBringsBackAWorktreeWhoseNameHasBeenTaken(t *testing.T) {
	t.Parallel()
	u, _ := finished(t)
	u.Sh("git worktree add -q ../one one")
	u.Do(cleanUp(nil))
	u.Sh("git worktree add -q ../elsewhere/one open")
	u.Undo()
	u.Expect("git -C ../one status -sb; git -C ../elsewhere/one status -sb; git worktree prune -nv", "## one...origin/one\n## open...origin/open")
}

func TestABranchThatIsInUseStays(t *testing.T) {
	t.Parallel()
	u, _ := finished(t)
	u.Sh("git switch -q one; git worktree add -q ../two two; echo draft >../two/draft")
	done := u.Do(cleanUp(nil))
	u.ExpectNote(done.Preview, "The worktree of two has uncommitted work, in draft.")
	u.ExpectNoteContaining(done.Preview, "one is merged too, but stays")
	u.Expect("git branch --format='%(refname:short)' | xargs; cat ../two/draft", "main one open two\ndraft")
}

func TestACleanUpGoesStaleWhenABranchGetsMoreWork(t *testing.T) {
	t.Parallel()
	for _, meanwhile := range []string{"cd ../one; echo draft >draft", "cd ../one; " + workspacetest.CommitFile("more")} {
		u, _ := finished(t)
		u.Sh("git worktree add -q ../one one")
		proposed := u.Propose(cleanUp(nil))
		u.Sh(meanwhile)
		u.ExpectNotRun(proposed, plan.Stale)
	}
}

func TestOnlyWhatIsMergedIsDeletedOnTheServer(t *testing.T) {
	t.Parallel()
	u, theirs := finished(t)
	theirs.Sh("git fetch -q; git switch -q two; " + workspacetest.CommitFile("more") + "git push -q")
	u.Fetch()
	request := cleanUp(map[git.Path]bool{"remote": true, "refs/heads/three": false})
	u.ExpectNote(u.Propose(request).Preview, "origin/two stays, since it has 1 commit that is not merged.")
	u.ExpectError(u.CheckRoundTrip(request), nil)
	u.Expect(showBranches, "main open three\nmain open three two")
}

func TestACleanUpStopsAtABranchThatHasMovedOnTheServer(t *testing.T) {
	t.Parallel()
	u, theirs := finished(t)
	proposed := u.Propose(cleanUp(map[git.Path]bool{"remote": true}))
	theirs.Sh("git fetch -q; git switch -q three; " + workspacetest.CommitFile("more") + "git push -q")
	u.Approve(proposed, plan.Failed)
	u.Expect(showBranches, "main one open three two\nmain open three two")
	u.Undo()
	u.Expect(showBranches, "main one open three two\nmain one open three two")
}

func TestACleanUpSparesWhatIsMeantToStayOrIsBusy(t *testing.T) {
	t.Parallel()
	u, _ := finished(t)
	u.Sh(`git branch develop main~; git branch release/1.0 main~2
		git worktree add -q ../one one; GIT_SEQUENCE_EDITOR='sed -i s/^pick/edit/' git -C ../one rebase -i HEAD~
		git worktree add -q ../two two; git -C ../two bisect start HEAD HEAD~2`)
	u.Do(cleanUp(nil))
	u.Expect("git branch --format='%(refname:short)' | xargs", "develop main one open release/1.0 two")
}

func TestTheServerKeepsABranchThatIsMergedOnlyHereAndMayHaveLostOneAlready(t *testing.T) {
	t.Parallel()
	u, theirs := finished(t)
	u.Sh("git merge -q --squash open; git commit -qm Unpushed")
	theirs.Sh("git push -q origin :two")
	done := u.Do(cleanUp(map[git.Path]bool{"remote": true}))
	u.ExpectNoteContaining(done.Preview, "origin/open stays")
	u.Expect(showBranches, "main\nmain open")
}

func TestAnUpstreamIsSetAndUnset(t *testing.T) {
	t.Parallel()
	u, _ := finished(t)
	set := workspacetest.On("branch_upstream", "one")
	u.Do(set.With("upstream", " origin/two "))
	u.Expect("git rev-parse --abbrev-ref one@{upstream}", "origin/two")
	u.ExpectRefusal(set.With("upstream", "one"), branch.ErrBadUpstream)
	u.ExpectRefusal(set.With("upstream", "origin/none"), branch.ErrBadUpstream)
	u.Do(set)
	u.Expect("git config branch.one.merge || echo none", "none")
}
