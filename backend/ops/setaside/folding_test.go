//go:build folding

package setaside_test

import (
	"path"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// withRenamingBranch adds the branch "other", which renames the file and edits its first line.
func withRenamingBranch(repo gittest.Repo, names gittest.Respelling) workspacetest.User {
	repo.Sh("git switch -qc other")
	repo.Respell(names)
	repo.Write(names.New, "one\n2\n3\n4\n5\n")
	repo.Sh("git commit -qam Rename; git switch -q main")
	return workspacetest.Open(repo)
}

// withArrivingFile leaves the file only in the branch "other".
func withArrivingFile(repo gittest.Repo, names gittest.Respelling) workspacetest.User {
	repo.Sh("git branch other; git rm -q " + names.Old + "; git commit -qm Remove")
	return workspacetest.Open(repo)
}

func TestFoldingARenameOverwritesNothingAndIsUndoneExactly(t *testing.T) {
	t.Parallel()
	gittest.EachOtherCase(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := withRenamingBranch(repo, names)
		before := u.State()
		for _, action := range []plan.Action{"checkout", "merge", "reset_hard"} {
			proposed := u.Propose(workspacetest.On(action, "other"))
			u.ExpectPaths(string(action)+" overwrites", proposed.Preview.Overwrites)
			u.CheckPlan(proposed)
			u.ExpectOnlyFile(names.New, "one\n2\n3\n4\n5")
			u.Undo()
			u.ExpectState("after undoing "+string(action), workspacetest.WithoutOrigHead(before), workspacetest.WithoutOrigHead(u.State()))
		}
		u.ExpectNoAlarm()
	})
}

func TestFoldingEditsFollowARename(t *testing.T) {
	t.Parallel()
	gittest.EachOtherCase(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := withRenamingBranch(repo, names)
		u.Sh("echo edited >>" + names.Old)
		before := u.State()

		proposed := u.Propose(workspacetest.On("checkout", "other"))
		u.ExpectPaths("set aside", proposed.Preview.SetAside, git.Path(names.Old))
		u.ExpectPaths("overwritten", proposed.Preview.Overwrites)
		u.CheckPlan(proposed)
		u.ExpectOnlyFile(names.New, "one\n2\n3\n4\n5\nedited")
		u.Undo()
		u.ExpectState("after the undo", before, u.State())
	})
}

func TestFoldingAStagedRenameIsSetAsideStashedAndDiscarded(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.Sh("git switch -qc other")
		u.Write(names.Old, "one\n2\n3\n4\n5\n")
		u.Sh("git commit -qam Edit; git switch -q main")
		u.Respell(names)
		u.Sh("echo edited >>" + names.New)
		before := u.State()

		u.CheckRun(workspacetest.On("checkout", "other"))
		u.ExpectOnlyFile(names.New, "one\n2\n3\n4\n5\nedited")
		u.Undo()
		u.ExpectState("after undoing the switch", before, u.State())

		u.CheckRun(plan.NewRequest("stash_push", nil))
		u.ExpectOnlyFile(names.Old, "1\n2\n3\n4\n5")
		u.CheckRun(plan.NewRequest("stash_pop", nil))
		u.ExpectState("after the stash", before, u.State())

		discarded := u.CheckRun(plan.NewRequest("discard", plan.Args{"paths": []string{names.New}}))
		u.ExpectPaths("overwritten", discarded.Preview.Overwrites, git.Path(names.New))
		u.ExpectOnlyFile(names.Old, "1\n2\n3\n4\n5")
		u.Undo()
		u.ExpectState("after undoing the discard", before, u.State())
	})
}

func TestFoldingANewFileInTheWayUnderAnotherSpellingIsNamed(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := withArrivingFile(repo, names)
		u.Write(names.New, "mine\n")
		before := u.State()
		u.ExpectRefusal(workspacetest.On("checkout", "other"), setaside.ErrAliasInTheWay)

		reset := u.CheckRun(workspacetest.HardReset("other"))
		u.ExpectPaths("overwritten", reset.Preview.Overwrites, git.Path(names.New))
		u.Undo()
		u.ExpectState("after the undo", before, u.State())
	})
}

func TestFoldingAnIgnoredFileInTheWayUnderAnotherSpellingIsSaved(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := withArrivingFile(repo, names)
		u.Write(".git/info/exclude", "*\n")
		u.Write(names.New, "mine\n")

		switched := u.CheckRun(workspacetest.On("checkout", "other"))
		u.ExpectPaths("overwritten", switched.Preview.Overwrites, git.Path(names.New))
		u.Undo()
		u.ExpectOnlyFile(names.New, "mine")
	})
}

func TestFoldingAStashDoesNotReplaceEditsUnderAnotherSpellingUnannounced(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := withArrivingFile(repo, names)
		u.Write(names.New, "stashed\n")
		u.Sh("git stash -qu; git switch -q other; echo edited >>" + names.Old)
		before := u.State()

		applied := u.CheckRun(plan.NewRequest("stash_apply", nil))
		u.ExpectPaths("overwritten", applied.Preview.Overwrites, git.Path(names.Old))
		u.Undo()
		u.ExpectState("after the undo", before, u.State())
	})
}

func TestFoldingTwoTrackedPathsThatAreOneFileAreNamedAndNeitherIsLost(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(t *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.Sh("git branch single")
		u.TrackBoth(names)
		u.Sh("git switch -qc other; git commit -q --allow-empty -m Other; git switch -q main")

		twin := gittest.Must(gittest.Must(u.Space.Repo.Status(t.Context())).Find(git.Path(names.New)))
		if twin.CollidesWith != git.Path(names.Old) {
			t.Errorf("got %+v", twin)
		}
		onlyTwin := plan.Args{"paths": []string{names.New}}
		u.ExpectRefusal(workspacetest.Commit("Twin", twin.Path), state.ErrCollision)
		u.ExpectRefusal(plan.NewRequest("discard", onlyTwin), state.ErrCollision)
		u.ExpectRefusal(plan.NewRequest("stash_push", onlyTwin), state.ErrCollision)
		u.ExpectRefusal(workspacetest.On("checkout", "single"), state.ErrCollision)

		if path.Base(names.Old) == path.Base(names.New) {
			return // nothing would tell whose an edit is
		}
		u.Sh("echo edited >>" + names.Old)
		u.ExpectRefusal(workspacetest.Commit("Twin", twin.Path), state.ErrCollision)
		u.CheckRun(plan.NewRequest("stash_push", nil))
		u.CheckRun(workspacetest.On("checkout", "other"))
		u.CheckRun(plan.NewRequest("stash_pop", nil))
		u.CheckRun(workspacetest.Commit("Edit", git.Path(names.Old)))
		u.Expect("git show HEAD:"+names.Old+" HEAD:"+names.New, "1\n2\n3\n4\n5\nedited\ntwin")

		// This is the way out that the refusal names.
		u.Sh("git rm -q --cached " + names.New)
		u.CheckRun(workspacetest.Commit("Keep one", twin.Path))
		u.Expect("git status --short; git ls-files", names.Old)
		u.ExpectOnlyFile(names.Old, "1\n2\n3\n4\n5\nedited")
		u.ExpectNoAlarm()
	})
}

func TestFoldingAPreviewNamesPathsThatWillBeOneFile(t *testing.T) {
	t.Parallel()
	gittest.EachOtherCase(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.TrackBoth(names)
		u.Sh("git branch both; git reset -q HEAD~1")
		before := u.State()

		merged := u.CheckRun(workspacetest.On("merge", "both"))
		u.ExpectNoteContaining(merged.Preview, names.Old)
		u.ExpectNoteContaining(merged.Preview, names.New)
		u.Undo()
		u.ExpectState("after the undo", before, u.State())
	})
}

func TestFoldingAStashDoesNotReplaceACleanFileUnderAnotherSpellingUnannounced(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := withArrivingFile(repo, names)
		u.Write(names.New, "stashed\n")
		u.Sh("git stash -qu; git switch -q other")
		u.ExpectPaths("overwritten", u.Propose(plan.NewRequest("stash_pop", nil)).Preview.Overwrites, git.Path(names.Old))
	})
}

func TestFoldingUndoKeepsAFileThatGitListsUnderTwoNames(t *testing.T) {
	t.Parallel()
	gittest.EachRespelling(t, func(_ *testing.T, repo gittest.Repo, names gittest.Respelling) {
		u := workspacetest.Open(repo)
		u.Respell(names)
		u.Sh("git reset -q; git config core.ignoreCase false; echo edited >>" + names.New)
		for _, request := range []plan.Request{
			plan.NewRequest("stash_push", nil),
			plan.NewRequest("discard", plan.Args{"paths": []string{names.Old}}),
			workspacetest.HardReset("HEAD"),
		} {
			u.CheckRun(request)
			u.Undo()
			u.Expect("cat */*", "1\n2\n3\n4\n5\nedited")
		}
		u.ExpectNoAlarm()
	})
}

func TestFoldingAFoldersNameDoesNotSayWhoseFileIsInIt(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.New(t))
	u.Write("src/a.txt", "own\n")
	u.Sh("git config core.checkStat minimal; git add -A; git commit -qm First")
	u.TrackBoth(gittest.Respelling{Old: "src/a.txt", New: "Src/a.txt"})
	// A clone leaves it so: the first path names the folder, and the last writes the file.
	u.Sh("mv src between; mv between Src")
	u.ExpectRefusal(workspacetest.Commit("Twin", "Src/a.txt"), state.ErrCollision)

	u.Sh("echo edited >>Src/a.txt")
	for _, either := range []git.Path{"Src/a.txt", "src/a.txt"} {
		u.ExpectRefusal(workspacetest.Commit("Edit", either), state.ErrCollision)
	}

	u.Sh("git update-index --assume-unchanged Src/a.txt")
	u.CheckRun(workspacetest.Commit("Edit", "src/a.txt"))
	u.Expect("git show HEAD:Src/a.txt HEAD:src/a.txt", "twin\nown\nedited")
}
