//go:build folding

package restore_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

const editedLines = "1\n2\n3\n4\n5\nedited"

func TestFoldingARestoreAcrossARenameKeepsTheFile(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.Sh("echo edited >>" + names.Old)
		before := u.State()
		point := u.SavePoint("")
		u.Respell(names)
		u.Sh("git commit -qam Rename")
		renamed := u.State()

		u.CheckRun(workspacetest.Restore(point))
		u.ExpectOnlyFile(names.Old, editedLines)
		u.ExpectState("after the restore", before, u.State())
		u.Undo()
		u.ExpectState("after undoing it", renamed, u.State())
		u.ExpectNoAlarm()
	})
}

func TestFoldingEitherNameRestoresARenamedFile(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.Sh("echo edited >>" + names.Old)
		point := u.SavePoint("")
		u.Respell(names)
		u.Sh("git commit -qam Rename; echo later >" + names.New)
		later := u.State()

		for _, path := range []string{names.Old, names.New} {
			restoring := u.Propose(workspacetest.Restore(point).With("paths", []string{path}))
			u.ExpectPaths("overwritten", restoring.Preview.Overwrites, git.Path(names.New))
			u.CheckPlan(restoring)
			u.ExpectOnlyFile(names.Old, editedLines)
			u.Undo()
			u.ExpectState("after undoing it", later, u.State())
		}
	})
}

func TestFoldingAFileThatWasRenamedWithoutGitIsStillSaved(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.Respell(names)
		u.Sh("git reset -q; echo edited >>" + names.New)
		point := u.SavePoint("")
		u.Sh("echo later >" + names.New)

		u.CheckRun(workspacetest.Restore(point))
		u.Expect("cat */*", editedLines)
		u.Undo()
		u.Expect("cat */*", "later")
	})
}

func TestFoldingTwoTrackedPathsThatAreOneFileComeBackAsTheyWere(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.TrackBoth(names)
		u.Sh("echo edited >>" + names.Old)
		before := u.State()
		losses := u.LossesAfter("rm -r src; git checkout -q -- " + names.New)
		if len(losses) != 1 {
			u.T.Fatalf("got %+v", losses)
		}

		u.CheckRun(workspacetest.Restore(losses[0].ID))
		u.ExpectOnlyFile(names.Old, editedLines)
		u.ExpectState("after the restore", before, u.State())
	})
}

func TestFoldingEditsThatGoWithAStagedRenameAreMissedAndComeBack(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.Respell(names)
		u.Sh("echo edited >>" + names.New)
		losses := u.LossesAfter("git reset -q --hard")
		if len(losses) != 1 {
			u.T.Fatalf("got %+v", losses)
		}

		u.Do(workspacetest.Recover(losses[0].ID))
		u.Expect("cat src/* | grep -c edited", "1")
	})
}

func TestFoldingABranchComesBackBesideOneThatHasTakenItsPlace(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("git branch topic HEAD~1; git branch fix/one HEAD~1")
	point := u.SavePoint("")
	u.Sh("git branch -qD topic fix/one; git branch Topic; git branch Fix; git pack-refs --all")

	u.CheckRun(workspacetest.Restore(point))
	u.Expect("git branch --format='%(refname:short) %(subject)'",
		"Fix Commit 2\nTopic Commit 2\nfix-one-recovered Commit 1\nmain Commit 2\ntopic-recovered Commit 1")
}
