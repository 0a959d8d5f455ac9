package restore_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
	"belay/backend/workspace/workspacetest"
)

const setup = `git config remote.origin.url ../nowhere; git update-ref refs/remotes/origin/main HEAD~
	git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main; git notes add -m Noted; git tag -am Tag v1
	mkdir -p .git/hooks .git/info; printf '#!/bin/sh\ntouch ../hook-ran\n' >.git/hooks/post-checkout; chmod +x .git/hooks/post-checkout
	echo .env >.git/info/exclude; echo KEY=1 >.env; chmod 600 .env`

const showSetup = "git for-each-ref; git notes show; cat .git/config .git/info/exclude; ls -l .git/hooks/post-checkout | cut -c1-10"

func savedProject(t *testing.T) workspacetest.User {
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 3)))
	u.Sh(workspacetest.MakeWorkToLose + "\n" + setup)
	u.SavePoint("Last")
	return u
}

func TestADestroyedProjectComesBackExactly(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"rm -rf project",
		"rm -rf project/.git",
		"rm -rf project/.git project/notes",
		"rm -rf project/.git/* project/*",
		": >project/.git/HEAD",
		"echo '[broken' >project/.git/config",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			u := savedProject(t)
			before, shown := u.State(), u.Sh(showSetup)
			u.Around(command)
			u.Revive()
			u.ExpectState("once revived", before, u.State())
			u.Expect(showSetup, shown)
			u.Expect("git cat-file --batch-all-objects --batch | grep -ac KEY=1 || true; ls ..", "0\nproject\nprojects")

			again := workspacetest.OpenMirrored(u.Repo)
			if losses := again.LossesAfter(""); len(losses) > 0 || len(u.Projects().All()) != 1 || len(u.Projects().Missing()) > 0 {
				t.Errorf("got %+v and %+v", losses, u.Projects().All())
			}
			if points := gittest.Must(again.Space.Points.Timeline.List()); points[len(points)-1].Label != "Last" {
				t.Errorf("its points are %+v", points)
			}
		})
	}
}

func TestEveryAwkwardRepositoryComesBack(t *testing.T) {
	t.Parallel()
	// These need something outside the folder, a repository of their own, or files of their own in .git.
	needsMore := regexp.MustCompile(`submodule|worktree|nested|lfs|helper|noisy`)
	isWhole := func(name string) bool { return !needsMore.MatchString(name) }
	gittest.SomeAwkward(t, isWhole, func(_ *testing.T, _ string, repo gittest.Repo) {
		u := workspacetest.OpenMirrored(workspacetest.Project(repo))
		const show = "git for-each-ref; git stash list; git ls-files -s -v; git status --porcelain=v2 --branch; git diff --no-ext-diff --binary"
		before := u.Sh(show)
		u.SavePoint("")
		u.Around("rm -rf project")
		u.Revive()
		u.Expect(show, before)
	})
}

func TestRevivingOverwritesNothing(t *testing.T) {
	t.Parallel()
	u := savedProject(t)
	u.Sh("rm -rf .git notes; echo newer >2.txt; echo file >notes")
	u.Revive()
	u.Expect("cat 2.txt notes", "newer\nfile")
}

func TestACloneInItsPlaceIsAnotherProject(t *testing.T) {
	t.Parallel()
	u := savedProject(t)
	before := u.Files()
	u.Around("git clone -q project fresh; rm -rf project; mv fresh project")
	workspacetest.OpenMirrored(u.Repo).SavePoint("")
	if found := u.Projects().At(u.Dir); len(found) != 2 || !found[0].IsMissing() || found[1].IsMissing() {
		t.Fatalf("got %+v", found)
	}

	_, err := u.TryRevive("")
	u.ExpectError(err, restore.ErrPlaceTaken)
	_, err = u.TryRevive(filepath.Dir(u.Dir))
	u.ExpectError(err, recovery.ErrFolderTaken)
	old := u.At("../old")
	_, err = u.TryRevive(old.Dir)
	u.ExpectError(err, nil)
	old.ExpectState("in another folder", before, old.Files())
	u.Expect("git status -s", "")
	if missing := u.Projects().Missing(); len(missing) > 0 {
		t.Errorf("still missing: %+v", missing)
	}
}

func TestLinkedWorktreesComeBack(t *testing.T) {
	t.Parallel()
	u := savedProject(t)
	u.Sh(`rm .git/hooks/post-checkout; echo trees >>.git/info/exclude
		git worktree add -q trees/inner; git worktree add -q ../outer; git worktree add -q --detach ../unsaved; git worktree lock ../outer
		cd trees/inner; echo staged >1.txt; git add 1.txt; echo new >new.txt; cd ../../../outer; echo staged >2.txt; git add 2.txt`)
	for _, folder := range []string{"trees/inner", "../outer"} {
		gittest.Must(u.Space.Points.For(u.At(folder).Open()).Save(t.Context(), ""))
	}
	before := u.State()
	u.Around("rm -rf project unsaved")
	u.Revive()
	u.ExpectState("once revived", before, u.State())
}

func TestAProjectThatWasSavedHalfDeletedComesBackWhole(t *testing.T) {
	t.Parallel()
	u := savedProject(t)
	u.LossesAfter("rm 1.txt")
	u.LossesAfter("echo on purpose >3.txt")
	before := u.State()
	u.LossesAfter("rm -rf [2-4].txt")
	u.LossesAfter("rm -rf * .env")
	u.Around("rm -rf project")
	u.Revive()
	u.ExpectState("once revived", before, u.State())
}

func TestAMergeInProgressComesBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 1)))
	u.Sh(`git switch -q --detach; echo theirs >1.txt; git commit -qam Theirs; theirs=$(git rev-parse HEAD)
		git switch -q main; echo ours >1.txt; git commit -qam Ours; ! git merge -q $theirs`)
	before := u.State()
	u.SavePoint("")
	u.Around("rm -rf project")
	u.Revive()
	u.ExpectState("once revived", before, u.State())
	u.Expect("git commit -qam Merged; git log -1 --format=%s HEAD^2", "Theirs")
}

func TestWhatNoPointHasIsNamed(t *testing.T) {
	t.Parallel()
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 1)))
	u.Sh("truncate -s 51M tracked.bin untracked.bin; git add tracked.bin")
	u.SavePoint("")
	u.Around("rm -rf project")
	warnings, err := u.TryRevive("")
	if err != nil || len(warnings) != 1 || warnings[0].String() != "untracked.bin did not come back, since no point has it." {
		t.Errorf("got %v, %v", warnings, err)
	}
	u.Expect("git status -s", "A  tracked.bin")
}

func TestAWreckThatWasSavedIsNotWhatComesBack(t *testing.T) {
	t.Parallel()
	for _, wreck := range []string{
		"git pack-refs --all; rm -rf .git/{hooks,config,index,packed-refs}",
		"rm -rf .git/hooks src",
		"rm -rf .gitignore src",
	} {
		u := savedProject(t)
		u.LossesAfter("mkdir src gen; for n in {1..25}; do echo $n >src/$n; done; echo gen >.gitignore; echo x >gen/x.o")
		const show = "cat src/* .gitignore; git status -s; " + showSetup
		before := u.Sh(show)
		u.LossesAfter(wreck)
		u.Around("rm -rf project")
		u.Revive()
		u.Expect(show, before)
	}
}

func TestAWorktreeThatHasCommittedSinceItsLastPointKeepsItsOtherFiles(t *testing.T) {
	t.Parallel()
	u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 2)))
	u.Sh("git worktree add -q ../side; cd ../side; echo new >new.txt; echo edit >1.txt; echo draft >2.txt")
	side := u.At("../side")
	gittest.Must(u.Space.Points.For(side.Open()).Save(t.Context(), ""))
	side.Sh("echo final >2.txt; git commit -qm Later 2.txt")
	u.SavePoint("")
	u.Around("rm -rf project side")
	u.Revive()
	side.Expect("git status -s; cat 2.txt", " M 1.txt\n?? new.txt\nfinal")
}

func TestADamagedObjectInTheSecondHomeStopsNothingElse(t *testing.T) {
	t.Parallel()
	u := savedProject(t)
	u.Sh("id=$(git hash-object .env); saved=.git/belay/vault.git/objects/${id:0:2}/${id:2}; chmod u+w $saved; truncate -s 5 $saved")
	u.Around("rm -rf project")
	warnings, err := u.TryRevive("")
	if err != nil || len(warnings) != 1 || warnings[0].Values["paths"] != ".env" {
		t.Errorf("got %v, %v", warnings, err)
	}
	u.Expect("git log -1 --format=%s; cat added.txt", "Four\nadded")
}
