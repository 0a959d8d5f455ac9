package loss_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

func withLongFile(t *testing.T) workspacetest.User {
	u := workspacetest.Open(workspacetest.Project(gittest.WithCommits(t, 2)))
	u.Sh("seq -f 'line %g' 30 >a.txt; git add -A; git commit -qm Lines")
	return u
}

func TestALossIsJudgedByItsContent(t *testing.T) {
	t.Parallel()
	tests := map[string]struct{ work, command, check, want string }{
		"one hunk is committed": {
			"sed -i '1s/.*/staged/' a.txt; git add a.txt; sed -i '30s/.*/left behind/' a.txt",
			"git commit -qm Part && git reset -q --hard",
			"sed -n '1p;$p' a.txt", "staged\nleft behind",
		},
		"only what was staged is stashed": {
			"sed -i '1s/.*/staged/' a.txt; git add a.txt; sed -i '30s/.*/left behind/' a.txt",
			"git stash -q --staged || true; git checkout -q HEAD -- .",
			"tail -1 a.txt", "left behind",
		},
		"wiped and edited at once": {
			"sed -i '1s/.*/precious/' a.txt",
			"git checkout -q . && echo x >>a.txt",
			"sed -n '1p;$p' a.txt", "precious\nx",
		},
		"a stash is dropped and its file edited": {
			"sed -i '1s/.*/precious/' a.txt; git stash -q",
			"git stash drop -q; echo x >>a.txt",
			"git show stash:a.txt | head -1", "precious",
		},
		"a stash that was applied and reset is dropped": {
			"sed -i '1s/.*/precious/' a.txt; git stash -q; git stash apply -q; git checkout -q .",
			"git stash drop -q",
			"git show stash:a.txt | head -1", "precious",
		},
		"a branch whose line main has added in another place": {
			"git switch -qc topic; sed -i '2a check' a.txt; git commit -qam Top; git switch -q main; sed -i '25a check' a.txt; git commit -qam Bottom",
			"git branch -qD topic",
			"git show topic:a.txt | sed -n 3p", "check",
		},
		"a commit that only deletes": {
			"git rm -q 1.txt; git commit -qm Delete",
			"git reset -q --hard HEAD~",
			"git log -1 --format=%s; git status -s", "Delete",
		},
		"content that was only staged": {
			"echo precious >>a.txt; git add a.txt; git show HEAD:a.txt >a.txt",
			"git reset -q --hard",
			"git show :a.txt | tail -1; git status -s", "precious\nMM a.txt",
		},
		"a new file that was only staged": {
			"echo precious >new.txt; git add new.txt; rm new.txt",
			"git reset -q",
			"git show :new.txt; git status -s", "precious\nAD new.txt",
		},
		"a renamed and edited file": {
			"git mv a.txt b.txt; echo precious >>b.txt",
			"git reset -q --hard",
			"tail -1 b.txt; git status -s", "precious\nRM a.txt -> b.txt",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := withLongFile(t)
			u.Sh(test.work)
			losses := u.LossesAfter(test.command)
			if len(losses) != 1 {
				t.Fatalf("got %+v", losses)
			}
			u.CollectGarbage()
			u.Do(workspacetest.Recover(losses[0].ID))
			u.Expect(test.check, test.want)
		})
	}
}

func TestWorkThatLivesOnRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	const stash = "sed -i '1s/.*/stashed work/' a.txt; git stash -q"
	for name, steps := range map[string][]string{
		"renamed and edited":  {"echo more >>a.txt", "mv a.txt b.txt; sed -i '3s/.*/changed/' b.txt"},
		"edited down":         {"echo kept >>a.txt; echo debug >>a.txt", "sed -i /debug/d a.txt; sleep 0.05; git commit -qam Work"},
		"replaced":            {"echo first >>a.txt", "sed -i s/first/second/ a.txt; git status -s", "git add a.txt; sed -i s/second/third/ a.txt"},
		"unstaged":            {"echo staged >>a.txt; git add a.txt", "sed -i s/staged/reworded/ a.txt", "git add a.txt; echo more >>a.txt", "git reset -q"},
		"conflicting pop":     {stash, "sed -i '1s/.*/other/' a.txt; git commit -qam Other", "! git stash pop -q", "git stash drop -q"},
		"resolved pop":        {stash, "sed -i '1s/.*/other/' a.txt; git commit -qam Other", "! git stash pop -q; seq 3 >a.txt; git add a.txt; git stash drop -q"},
		"applied and changed": {stash, "git stash apply -q", "sed -i '1s/.*/rewritten/' a.txt", "git commit -qam Work", "git stash drop -q"},
		"applied in one go":   {stash, "git stash apply -q; git commit -qam Work; sed -i '1s/.*/rewritten/' a.txt; git commit -qam More; git stash drop -q"},
		"editors' files": {
			`for name in .a.txt.kate-swp '.~lock.a.odt#' '~$a.docx' a.txt.crswap; do echo x "$name" >"$name"; done`, "git clean -qf",
		},
		"a build": {"mkdir dist; echo one >dist/app-1a2b3c.js; echo a >dist/index.html", "rm -r dist", "mkdir dist; echo two >dist/app-4d5e6f.js", "rm dist/*"},
		"squashed, and changed since": {
			"git switch -qc topic; sed -i '1s/.*/one/' a.txt; git commit -qam One; sed -i '2s/.*/two/' a.txt; git commit -qam Two; git switch -q main",
			"git merge -q --squash topic; git commit -qm Squashed; sed -i '1s/.*/again/' a.txt; git commit -qam Again", "git branch -qD topic",
		},
		"rebased, and changed since": {
			"git switch -qc topic; sed -i '1s/.*/one/' a.txt; git commit -qam One; sed -i '9s/.*/two/' a.txt; git commit -qam Two; git switch -q main",
			"git commit -q --allow-empty -m Other; git cherry-pick main..topic; sed -i '1s/.*/again/' a.txt; git commit -qam Again", "git branch -qD topic",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := withLongFile(t)
			for _, step := range steps {
				if losses := u.LossesAfter(step); len(losses) > 0 {
					t.Fatalf("%s: %s: %+v", step, losses[0].Label, losses[0].Loss)
				}
			}
		})
	}
}

func TestAWorktreeThatIsRemovedAndAddedAtOnceHasLostItsWork(t *testing.T) {
	t.Parallel()
	u := withLongFile(t)
	u.Sh("git worktree add -q ../side; echo work >../side/new.txt")
	side := workspacetest.Open(u.At("../side"))
	side.SavePoint("")
	u.Sh("git worktree remove -f ../side; git worktree add -q ../side side")
	side.SavePoint("")
	side.Do(workspacetest.Recover(side.Losses()[0].ID))
	side.Expect("cat new.txt", "work")
}

func TestADetachedWorktreeTakesItsCommitWithIt(t *testing.T) {
	t.Parallel()
	u := withLongFile(t)
	u.Sh("git worktree add -q --detach ../side; cd ../side; echo work >new.txt; git add -A; git commit -qm Detached")
	workspacetest.Open(u.At("../side")).SavePoint("")
	u.Sh("git worktree remove ../side")
	u.ExpectError(u.Space.Points.NoticeVanished(t.Context(), "side"), nil)
	u.CollectGarbage()
	u.Do(workspacetest.Recover(u.Losses()[0].ID))
	u.Expect("git -C ../side log -1 --format=%s", "Detached")
}

func TestALossJustBeforeAnOperationIsNoticed(t *testing.T) {
	t.Parallel()
	u := withLongFile(t)
	u.LossesAfter("echo work >new.txt")
	u.Sh("rm new.txt")
	u.Do(workspacetest.NewBranch("topic"))
	if losses := u.Losses(); len(losses) != 1 || losses[0].Loss.During != nil {
		t.Errorf("got %+v", losses)
	}
}

func TestWorkThatIsLostAgainAsSoonAsItIsBackIsNoticed(t *testing.T) {
	t.Parallel()
	u := withLongFile(t)
	u.Sh("echo work >new.txt")
	u.Do(workspacetest.Recover(u.LossesAfter("git clean -qf")[0].ID))
	u.Sh("git clean -qf")
	if losses := u.LossesAfter(""); len(losses) != 1 {
		t.Errorf("got %+v", losses)
	}
}
