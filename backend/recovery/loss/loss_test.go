package loss_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// No saver runs here: one that saved between the two commands would name the stash.
func TestWorkThatIsStashedAndDroppedBetweenTwoPointsComesBackExactly(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 3))
	u.Sh(workspacetest.MakeWorkToLose)
	before := u.State()
	losses := u.LossesAfter("git stash -qu; git stash drop -q")
	if len(losses) != 1 || losses[0].Label != "Uncommitted work in 4 files disappeared" {
		t.Fatalf("got %+v", losses)
	}
	u.ExpectToComeBack(losses[0], before)
}

func TestWhatLosesNothingRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string][]string{
		"commits": {
			"echo more >>2.txt", "echo again >>2.txt; git add 2.txt", "git reset -q", "echo last >>2.txt; git add -A; git commit -qm Work",
			"echo amended >>2.txt; git commit -qa --amend -m Other", "git reset -q --soft HEAD~", "git commit -qm Again", "git reset -q HEAD~",
			"mv notes moved", "echo added.txt >.gitignore", "touch .2.txt.swp; echo x >.2.txt.swp", "rm .2.txt.swp", "rm 3.txt",
		},
		"stashes": {
			"echo more >>2.txt; git stash -qu", "git stash apply -q", "git reset -q --hard; git clean -qfd", "git stash pop -q",
			"git stash -qu; git stash pop -q",
		},
		"branches": {
			"git switch -q topic", "git switch -q main", "git add -A; git commit -qm Work", "git rebase -q main topic", "git switch -q main",
			"git merge -q --squash topic; git commit -qm Squashed", "git branch -qD topic", "git branch merged HEAD~", "git branch -qd merged",
			"git branch -m renamed", "git switch -q --detach HEAD~2", "git switch -q renamed",
		},
		"conflicts": {
			"git add -A; git commit -qm Work; git switch -q topic; echo theirs >2.txt; git commit -qam Theirs",
			"! git merge -q main", "git merge --abort", "echo edit >>3.txt", "! git rebase -q --autostash main", "git rebase --abort",
		},
		"line endings": {
			"git add -A; git commit -qm Work; echo '*.txt text eol=crlf' >.git/info/attributes; rm *.txt; git checkout -q -- .",
			"git switch -q topic", "git switch -q main", `printf 'edit\r\n' >>3.txt`, "git stash -q", "git stash pop -q",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Open(gittest.WithCommits(t, 3))
			u.Sh("mkdir -p .git/info;" + workspacetest.MakeWorkToLose)
			for _, step := range steps {
				if losses := u.LossesAfter(step); len(losses) > 0 {
					t.Fatalf("%s: %s: %+v", step, losses[0].Label, losses[0].Loss)
				}
			}
		})
	}
}

func TestALostFileCountsEvenIfGitHasItsTextUnderAnotherName(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("cp 1.txt copy.txt")
	if losses := u.LossesAfter("rm 1.txt copy.txt"); len(losses) != 1 || !slices.Equal(losses[0].Loss.Files, []git.Path{"copy.txt"}) {
		t.Errorf("got %+v", losses)
	}
}

func TestBelaysOwnOperationsAreNoLoss(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 3))
	u.LossesAfter(workspacetest.MakeWorkToLose + "; git worktree add -q inner -b inner; echo work >inner/new")
	inner := workspacetest.Open(u.At("inner"))
	inner.LossesAfter("")
	for _, req := range []plan.Request{
		workspacetest.HardReset("HEAD~"),
		plan.NewRequest("branch_delete", plan.Args{"target": "topic"}),
		plan.NewRequest("stash_drop", plan.Args{"target": "stash@{0}"}),
	} {
		u.Do(req)
		if losses := slices.Concat(inner.LossesAfter(""), u.LossesAfter("")); len(losses) > 0 {
			t.Fatalf("%s: %s", req.Action, losses[0].Label)
		}
	}
	u.Do(plan.NewRequest("worktree_remove", plan.Args{"path": "inner"}))
	if err := u.Space.Points.NoticeVanished(t.Context(), "inner"); err != nil || len(u.Losses()) > 0 {
		t.Errorf("got %v, %+v", err, u.Losses())
	}
}
