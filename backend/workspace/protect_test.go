package workspace_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/platform/sensitive"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/recovery"
)

// eventually waits for what the saver does.
func (u user) eventually(holds func() bool) {
	u.T.Helper()
	gittest.Await(u.T, "the saver", holds)
}

// protected returns once each of so many worktrees has a point.
func (u user) protected(worktrees int) (saver *protect.Saver, stop func()) {
	saver = u.space.Saver(settings.File[settings.Settings]{}, func() {})
	saver.Upkeep = func(context.Context) {}
	ctx, cancel := context.WithCancel(u.T.Context())
	var running sync.WaitGroup
	running.Go(func() { saver.Run(ctx) })
	stop = func() { cancel(); running.Wait() }
	u.T.Cleanup(stop)
	u.eventually(func() bool { return saver.Status().Worktrees == worktrees })
	return saver, stop
}

func (u user) losses() []recovery.Moment { return u.space.Points.Coverage().Losses }

func (u user) awaitLoss() recovery.Moment {
	u.eventually(func() bool { return len(u.losses()) > 0 })
	return u.losses()[0]
}

// atWork has every kind of work that git can lose.
const atWork = `git switch -qc topic; echo topic >topic.txt; git add -A; git commit -qm Topic; git switch -q main
	echo four >4.txt; git add -A; git commit -qm Four
	git config branch.topic.description Kept
	echo older >1.txt; git stash -q; echo newer >1.txt; git stash -q
	echo staged >2.txt; git add 2.txt; echo unstaged >>2.txt
	echo added >added.txt; git add added.txt
	mkdir notes; printf 'untracked\r\n\xff' >notes/todo; chmod 700 notes/todo; ln -s notes/todo link`

func TestWhatAShellDestroysIsNoticedAndComesBackExactly(t *testing.T) {
	t.Parallel()
	for command, notice := range map[string]string{
		"git reset -q --hard":               "Uncommitted work in 2 files disappeared",
		"git reset -q --hard HEAD~":         "Commits and edits to 2 files disappeared",
		"git checkout -q -- .":              "Uncommitted work in 1 file disappeared",
		"git checkout -q HEAD -- 2.txt":     "Uncommitted work in 1 file disappeared",
		"git restore --staged --worktree .": "Uncommitted work in 2 files disappeared",
		"git clean -qfd":                    "Uncommitted work in 2 files disappeared",
		"git rm -qf added.txt":              "Uncommitted work in 1 file disappeared",
		"git stash drop -q":                 "The stash “WIP on main",
		"git stash drop -q 'stash@{1}'":     "The stash “WIP on main",
		"git stash clear":                   "2 branches or stashes disappeared",
		"git branch -qD topic":              "The branch topic disappeared, with 1 unmerged commit",
		"git branch -qf topic main":         "1 commit disappeared from topic",
		"rm -rf notes":                      "Uncommitted work in 1 file disappeared",
		": >2.txt":                          "Uncommitted work in 1 file disappeared",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			u := open(gittest.WithCommits(t, 3))
			u.Sh(atWork)
			before := u.State()
			_, stop := u.protected(1)
			u.Sh(command)
			loss := u.awaitLoss()
			stop()
			if !strings.HasPrefix(loss.Label, notice) {
				t.Errorf("the notice is %q", loss.Label)
			}
			u.expectToComeBack(loss, before)
		})
	}
}

// No saver runs here: one that saved between the two commands would name the stash.
func TestWorkThatIsStashedAndDroppedBetweenTwoPointsComesBackExactly(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 3))
	u.Sh(atWork)
	before := u.State()
	losses := u.after("git stash -qu; git stash drop -q")
	if len(losses) != 1 || losses[0].Label != "Uncommitted work in 4 files disappeared" {
		t.Fatalf("got %+v", losses)
	}
	u.expectToComeBack(losses[0], before)
}

// expectToComeBack recovers a loss after git has forgotten what it can.
func (u user) expectToComeBack(loss recovery.Moment, before gittest.State) {
	u.T.Helper()
	u.CollectGarbage()
	u.do(plan.NewRequest("recover", plan.Args{"target": string(loss.ID)}))
	u.ExpectState("after bringing it back", withoutOrigHead(before), withoutOrigHead(u.State()))
	if left := u.losses(); len(left) > 0 {
		u.T.Errorf("the notice stays: %+v", left)
	}
	u.Sh("git fsck --no-dangling")
}

// withoutOrigHead leaves out the note that git makes of where HEAD was.
func withoutOrigHead(state gittest.State) gittest.State {
	maps.DeleteFunc(state, func(name, _ string) bool {
		return strings.Contains(name, "ORIG_HEAD") || strings.Contains(name, "AUTO_MERGE")
	})
	return state
}

// after saves a point on either side of a script, as a hook would.
func (u user) after(script string) []recovery.Moment {
	gittest.Must(u.space.Points.SaveAutomatically(u.T.Context()))
	u.Sh(script)
	gittest.Must(u.space.Points.SaveAutomatically(u.T.Context()))
	return u.losses()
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
			u := open(gittest.WithCommits(t, 3))
			u.Sh("mkdir -p .git/info;" + atWork)
			for _, step := range steps {
				if losses := u.after(step); len(losses) > 0 {
					t.Fatalf("%s: %s: %+v", step, losses[0].Label, losses[0].Loss)
				}
			}
		})
	}
}

func TestALostFileCountsEvenIfGitHasItsTextUnderAnotherName(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 2))
	u.Sh("cp 1.txt copy.txt")
	if losses := u.after("rm 1.txt copy.txt"); len(losses) != 1 || !slices.Equal(losses[0].Loss.Files, []git.Path{"copy.txt"}) {
		t.Errorf("got %+v", losses)
	}
}

func TestBelaysOwnOperationsAreNoLoss(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 3))
	u.after(atWork + "; git worktree add -q inner -b inner; echo work >inner/new")
	inner := open(u.At("inner"))
	inner.after("")
	for _, req := range []plan.Request{hardReset("HEAD~"), plan.NewRequest("branch_delete", plan.Args{"target": "topic"}), plan.NewRequest("stash_drop", plan.Args{"target": "stash@{0}"})} {
		u.do(req)
		if losses := slices.Concat(inner.after(""), u.after("")); len(losses) > 0 {
			t.Fatalf("%s: %s", req.Action, losses[0].Label)
		}
	}
	u.do(plan.NewRequest("worktree_remove", plan.Args{"path": "inner"}))
	if err := u.space.Points.NoticeVanished(t.Context(), "inner"); err != nil || len(u.losses()) > 0 {
		t.Errorf("got %v, %+v", err, u.losses())
	}
}

func TestBringingBackKeepsLaterWork(t *testing.T) {
	t.Parallel()
	u := open(gittest.New(t))
	u.Sh(`seq 9 | tee apart.txt clash.txt >other.txt; git add -A; git commit -qm First; git commit -q --allow-empty -m Second
		echo dropped >dropped.txt; git add -A; git commit -qm Dropped
		sed -i s/1/lost/ apart.txt clash.txt; echo lost >secret.pem`)
	loss := u.after("git reset -q --hard HEAD~; git clean -qf")[0]
	u.Sh(`sed -i s/9/committed/ apart.txt; git commit -qam Later
		sed -i s/5/later/ apart.txt other.txt; sed -i s/1/later/ clash.txt; echo later >secret.pem`)
	before := u.State()

	proposed := u.propose(plan.NewRequest("recover", plan.Args{"target": string(loss.ID)}))
	if proposed.Preview.Destructive {
		t.Errorf("it overwrites %v", proposed.Preview.Overwrites)
	}
	u.approve(proposed, plan.Completed)
	u.Expect("xargs <apart.txt", "lost 2 3 4 later 6 7 8 committed")
	u.Expect("head -qn1 clash.txt clash.txt.recovered secret.pem secret.pem.recovered | xargs; grep later other.txt", "later lost later lost\nlater")
	u.Expect("git log -1 --format=%s main; git log -1 --format=%s main-recovered", "Later\nDropped")
	if !sensitive.IsSecret("secret.pem.recovered") {
		t.Error("a secret has lost its name")
	}
	u.do(undo)
	u.ExpectState("after undo", before, u.State())
}

func TestADeletedWorktreeComesBackAndTheOthersAreUntouched(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"rm -rf trees/a", "git worktree remove -f trees/a; git branch -qD a"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			u := open(gittest.WithCommits(t, 2))
			u.Sh("echo trees >.gitignore; git worktree add -q trees/b; echo b >trees/b/1.txt")
			saver, stop := u.protected(2)
			u.Sh("git worktree add -q trees/a; cd trees/a; echo staged >1.txt; git add 1.txt; echo edit >>1.txt; echo new >new.txt")
			u.eventually(func() bool { return saver.Status().Worktrees == 3 })
			a, b := u.At("trees/a"), u.At("trees/b")
			open(a).after("")
			describe := "git status -sb; git diff HEAD; cat new.txt"
			before := a.Sh(describe)
			u.Sh(command)
			loss := u.awaitLoss()
			stop()
			u.CollectGarbage()
			b.Sh("echo later >>1.txt")

			u.do(plan.NewRequest("recover", plan.Args{"target": string(loss.ID)}))
			a.Expect(describe, before)
			b.Expect("cat 1.txt; git status -s", "b\nlater\n M 1.txt")
			u.Sh("git fsck --no-dangling")
			u.do(undo)
			u.Expect("ls trees", "b")
		})
	}
}

func TestRestoringOneWorktreeLeavesTheOthers(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 2))
	u.Sh("git worktree add -q inner; echo mine >1.txt")
	before, inner := u.Sh("git diff"), u.At("inner")
	loss := u.after("git reset -q --hard")[0]
	inner.Sh("echo later >2.txt; git commit -qam Later; echo edit >1.txt; git stash -q; echo more >new.txt")
	const describe = "git log -1 --format=%H; git status -sb; git stash list; cat *.txt"
	theirs := inner.Sh(describe)
	u.do(plan.NewRequest("restore", plan.Args{"target": string(loss.ID)}))
	u.Expect("git diff", before)
	inner.Expect(describe, theirs)
}

func TestGitNeverMeetsALockOfTheSavers(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	u.protected(1)
	// Git stays busy until the saver has saved beside it twice, however fast the machine is.
	for n := 0; n < 100 || len(gittest.Must(u.space.Points.Timeline())) < 3; n++ {
		// Any failure ends the test.
		u.Sh(fmt.Sprintf(`n=%d; echo $n >work.txt; git add -A; git status -s; git commit -qm $n; git branch b$n; git tag t$n
			git switch -q b$n; git switch -q main; git branch -qd b$n; git tag -d t$n; git pack-refs --all`, n))
	}
}

func TestOneSaverWorksAndTheNextTakesOver(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	u.Sh("echo ignored >.gitignore; truncate -s 51M huge.bin")
	_, stopFirst := u.protected(1)
	second, _ := u.protected(1)
	if !second.Status().Elsewhere {
		t.Fatal("both work")
	}
	u.Sh("mkdir ignored; touch ignored/{1..200} 1.txt; git status -s")
	stopFirst()
	u.eventually(func() bool { return !second.Status().Elsewhere && second.Status().Worktrees == 1 })
	points := gittest.Must(u.space.Points.Timeline())
	if len(points) != 1 || !slices.Equal(points[0].Skipped, []git.Path{"huge.bin"}) {
		t.Fatalf("got %+v", points)
	}

	u.Sh("echo edit >1.txt")
	u.eventually(func() bool { return len(gittest.Must(u.space.Points.Timeline())) == 2 })
	if edits := gittest.Must(u.space.Points.Timeline())[0].Edits; !slices.Equal(edits.Paths, []git.Path{"1.txt"}) {
		t.Errorf("got %+v", edits)
	}
}

func TestAutomaticPointsThinOutButNotALoss(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	for n := range 3 {
		u.after(fmt.Sprintf("echo %d >>1.txt", n))
	}
	loss := u.after("git checkout -q -- .")[0]
	u.after("echo last >1.txt")
	old := time.Now().Add(-48 * time.Hour).UTC().Format(time.RFC3339)
	u.Sh(`sed -i 's/"time":"[^"]*"/"time":"` + old + `"/' .git/belay/points/*`)
	if err := u.space.Points.Tidy(t.Context(), recovery.Retention{Age: 720 * time.Hour, Bytes: 1 << 30}); err != nil {
		t.Fatal(err)
	}
	if left := gittest.Must(u.space.Points.Timeline()); len(left) != 3 { // the newest, one for that hour, and the loss
		t.Errorf("%d points are left", len(left))
	}
	u.do(plan.NewRequest("restore", plan.Args{"target": string(loss.ID)}))
	u.Expect("xargs <1.txt", "1 0 1 2")
}

func TestAPurgedPathAndADeletedPointLeaveTheStore(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	u.after("mkdir keys; echo staged-secret >keys/a; git add keys; echo secret >keys/a; echo kept >1.txt")
	first := gittest.Must(u.space.Points.Save(t.Context(), "First"))
	done := u.do(plan.NewRequest("discard", plan.Args{"paths": []git.Path{"keys/a", "1.txt"}}))
	u.CollectGarbage()
	const stored = "git --git-dir .git/belay/vault.git cat-file --batch --batch-all-objects | grep -ac '^%s$' || true"
	u.Expect(fmt.Sprintf(stored, ".*secret"), "2")

	if count, err := u.Purge(t.Context(), " keys/ "); count != 2 || err != nil {
		t.Errorf("got %d, %v", count, err)
	}
	u.Expect(fmt.Sprintf(stored, ".*secret"), "0")
	_, err := u.Purge(t.Context(), "keys")
	u.expectError(err, recovery.ErrInNoPoint)

	u.expectError(u.DeletePoints(t.Context(), []recovery.ID{recovery.ID(done.Result.RecoveryPoint)}), nil)
	u.expectRefusal(undo, ops.ErrNothingToUndo)
	u.Sh("mkdir -p keys; echo new >keys/a")
	u.do(plan.NewRequest("restore", plan.Args{"target": string(first.ID)}))
	u.Expect("cat 1.txt keys/a", "kept\nnew")
}

func TestABranchMadeJustBeforeQuittingIsSaved(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	_, stop := u.protected(1)
	u.Sh("git branch last $(git commit-tree -m Last HEAD^{tree})")
	stop()
	u.Sh("git branch -qD last")
	u.CollectGarbage()

	u.do(restore(gittest.Must(u.space.Points.Timeline())[0].ID))
	u.Expect("git log -1 --format=%s last", "Last")
}
