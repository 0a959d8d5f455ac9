package restore_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/platform/sensitive"
	"belay/backend/workspace/workspacetest"
)

func TestBringingBackKeepsLaterWork(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.New(t))
	u.Sh(`seq 9 | tee apart.txt clash.txt >other.txt; git add -A; git commit -qm First; git commit -q --allow-empty -m Second
		echo dropped >dropped.txt; git add -A; git commit -qm Dropped
		sed -i s/1/lost/ apart.txt clash.txt; echo lost >secret.pem`)
	loss := u.LossesAfter("git reset -q --hard HEAD~; git clean -qf")[0]
	u.Sh(`sed -i s/9/committed/ apart.txt; git commit -qam Later
		sed -i s/5/later/ apart.txt other.txt; sed -i s/1/later/ clash.txt; echo later >secret.pem`)
	before := u.State()

	proposed := u.Propose(workspacetest.Recover(loss.ID))
	if proposed.Preview.Destructive {
		t.Errorf("it overwrites %v", proposed.Preview.Overwrites)
	}
	u.Approve(proposed, plan.Completed)
	u.Expect("xargs <apart.txt", "lost 2 3 4 later 6 7 8 committed")
	u.Expect("head -qn1 clash.txt clash.txt.recovered secret.pem secret.pem.recovered | xargs; grep later other.txt", "later lost later lost\nlater")
	u.Expect("git log -1 --format=%s main; git log -1 --format=%s main-recovered", "Later\nDropped")
	if !sensitive.IsSecret("secret.pem.recovered") {
		t.Error("a secret has lost its name")
	}
	u.Undo()
	u.ExpectState("after undo", before, u.State())
}

func TestABranchWhoseNameIsInTheWayComesBackUnderAnother(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`git switch -qc a; echo a >a.txt; git add -A; git commit -qm A
		git switch -qc b/c main; echo c >c.txt; git add -A; git commit -qm C`)
	point := u.SavePoint("")
	u.LossesAfter("git switch -q main")
	loss := u.LossesAfter("git branch -qD a b/c; git branch a/new; git branch b")[0]
	const tips = "git for-each-ref --format='%(refname:short) %(subject)' 'refs/heads/*-recovered'"

	for _, req := range []plan.Request{workspacetest.Recover(loss.ID), workspacetest.Restore(point)} {
		before := u.State()
		u.Do(req)
		u.Expect(tips, "a-recovered A\nb-c-recovered C")
		u.Undo()
		u.ExpectState("after undo", before, u.State())
	}

	u.Do(plan.NewRequest("branch_delete", plan.Args{"target": "b"}))
	u.Sh("git branch b/other")
	u.ExpectRefusal(plan.NewRequest("undo", nil), state.ErrNameTaken)
}

func TestTheWholeChangeComesBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 4))
	u.Sh("git mv 1.txt renamed.txt; echo import renamed >2.txt; rm 3.txt; chmod +x 4.txt")
	before := u.State()
	u.ExpectToComeBack(u.LossesAfter("git reset -q --hard")[0], before)
}

func TestWhatGitPutBackFromTheIndexGoesAgain(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo a >deleted.txt; echo b >run.sh; git add -A; rm deleted.txt; chmod +x run.sh; echo lost >>1.txt")
	before := u.State()
	u.ExpectToComeBack(u.LossesAfter("git checkout -q -- .")[0], before)
}

func TestBringingBackSomeFilesKeepsLaterEditsAndTheNotice(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Sh("seq 9 >1.txt; git commit -qam Lines; sed -i s/1/lost/ 1.txt; echo lost >2.txt")
	loss := u.LossesAfter("git checkout -q -- .")[0]
	u.Sh("sed -i s/9/later/ 1.txt")

	u.Do(workspacetest.Recover(loss.ID).With("paths", []git.Path{"1.txt"}))
	u.Expect("grep '[a-z]' 1.txt; cat 2.txt", "lost\nlater\n2")
	if len(u.Losses()) != 1 {
		t.Fatal("the notice has ended, though a file is still lost")
	}
	u.Do(workspacetest.Restore(loss.ID).With("paths", []git.Path{"2.txt"}))
	if left := u.Losses(); len(left) > 0 {
		t.Errorf("the notice outlives the work's return: %+v", left)
	}
}

func TestEachLossIsDismissedAloneAndCanStillComeBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo first >a.txt; echo second >b.txt")
	u.LossesAfter("rm a.txt")
	newer := u.LossesAfter("rm b.txt")[0]
	u.ExpectError(u.Space.Points.Dismiss(t.Context(), newer.ID), nil)
	u.ExpectPaths("still lost", u.Losses()[0].Loss.Files, "a.txt")
	u.Do(workspacetest.Recover(newer.ID))
	u.Expect("git status -s", "?? b.txt")
}

func TestAFolderGivesWayToTheLostFileOnlyIfItHasNoLaterWork(t *testing.T) {
	t.Parallel()
	for later, want := range map[string]string{
		"true":                "./dir",
		"echo later >dir/new": "./dir.recovered\n./dir/new",
	} {
		u := workspacetest.Open(gittest.New(t))
		u.Sh("mkdir dir; echo inner >dir/inner; git add -A; git commit -qm First; rm -r dir; echo file >dir")
		loss := u.LossesAfter("git reset -q --hard")[0]
		u.Sh(later)
		u.Do(workspacetest.Recover(loss.ID))
		u.Expect("find . -name .git -prune -o -type f -print | LC_ALL=C sort", want)
	}
}
