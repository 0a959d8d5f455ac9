package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace"
)

func (u user) save(label string) recovery.ID {
	return gittest.Must(u.space.Points.Save(u.T.Context(), label)).ID
}

func restore(id recovery.ID, paths ...git.Path) plan.Request {
	req := plan.NewRequest("restore", plan.Args{"target": string(id)})
	if len(paths) > 0 {
		req = req.With("paths", paths)
	}
	return req
}

func (u user) tidy(keep recovery.Retention) {
	u.T.Helper()
	if err := u.space.Points.Tidy(u.T.Context(), keep); err != nil {
		u.T.Fatalf("%#v", err)
	}
}

func TestRestoreUndoesAShellsDamage(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"mixed-staging", "stashes", "mid-rebase", "mid-merge", "line-endings", "odd-names", "diverged", "hidden-edits"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := open(gittest.Awkward(t, name))
			before, point := u.State(), u.save("")
			u.Sh(`git rebase --quit || true; git checkout -qf --detach other || true; git clean -qfd; git stash clear
				git branch -D main || true; mkdir -p made/since; touch made/since/file`)
			u.CollectGarbage()
			u.tidy(recovery.Retention{})
			u.do(restore(point))
			u.ExpectState("after the restore", before, u.State())
			u.Sh("git fsck --connectivity-only --no-dangling")
		})
	}
}

func TestRestoreLeavesWhatItMust(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Sh(`echo then >.gitignore; mkdir -p .git/info; echo private >.git/info/exclude; echo a | tee then private
		truncate -s 51M huge; git branch moved; git branch elsewhere`)
	point := u.save("")
	u.Sh(`echo now >.gitignore; : >.git/info/exclude; echo b >now; git init -q nested; git branch newer; git branch -f moved HEAD~1
		git worktree add -q tree elsewhere; git -C tree commit -q --allow-empty -m There; git stash -q; touch made-since`)
	kept := u.Sh("git for-each-ref; git stash list")

	u.do(restore(point))
	u.Expect("ls; cat .gitignore count.txt", "1.txt\n2.txt\n3.txt\ncount.txt\nhuge\nnested\nnow\nprivate\nthen\ntree\nthen\nedit")
	u.Expect("git for-each-ref; git stash list", kept)
}

func TestRestoreMovesAndSkipsRefsAsTicked(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Sh("git branch moved; git branch gone; git tag unwanted")
	req := restore(u.save(""))
	u.Sh("git branch -f moved HEAD~1; git branch -D gone; git tag -d unwanted")
	if options := u.propose(req).Preview.Options; len(options) != 3 || !options[0].Chosen || options[1].Chosen || !options[1].Moved {
		t.Errorf("got %+v", options)
	}
	u.do(req.With("choices", map[git.Path]bool{"refs/heads/moved": true, "refs/tags/unwanted": false}))
	u.Expect("git for-each-ref --format='%(refname:short) %(subject)'", "gone Commit 3\nmain Commit 3\nmoved Commit 3")
}

func TestRestoringPathsTouchesOnlyThose(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Write("docs/a.md", "a\n")
	point := u.save("")
	u.Sh("git reset -q --hard HEAD~1; rm docs/a.md; touch docs/later.md other")
	u.expectRefusal(restore(point, "nowhere"), recovery.ErrNotInPoint)
	u.do(restore(point, "count.txt", "docs"))
	u.Expect("git status --porcelain -uall; git log -1 --format=%s", " M count.txt\n?? docs/a.md\n?? other\nCommit 2")
}

func TestSetAsideWorkThatWouldStopWaitingIsNamed(t *testing.T) {
	t.Parallel()
	main := open(gittest.Awkward(t, "diverged-conflict"))
	main.Sh("git worktree add -q -b side ../side")
	u := open(main.At("../side"))
	earlier := u.save("")
	u.Sh("echo precious >>README.md")
	u.checkRun(u.propose(plan.NewRequest("merge", plan.Args{"target": "origin/main"})))

	u.expectPaths("an undo", u.propose(undo).Preview.Overwrites, "notes.txt")
	u.expectPaths("a restore", u.propose(restore(earlier)).Preview.Overwrites, "README.md", "notes.txt")
	u.expectPaths("a removal", main.propose(plan.NewRequest("worktree_remove", plan.Args{"target": "../side"})).Preview.Overwrites, "README.md", "notes.txt")
}

func TestSavingWithNothingChangedReturnsTheLatestPoint(t *testing.T) {
	t.Parallel()
	u := edited(t)
	first := u.save("")
	u.Sh("touch 1.txt; git status")
	if again := u.save("Named"); again != first || gittest.Must(u.space.Points.Point(first)).Label != "Named" {
		t.Errorf("got %s after %s", again, first)
	}
	u.Sh("git add count.txt")
	if u.save("") == first {
		t.Error("staging went unnoticed")
	}
}

func (u user) labels() (labels string) {
	for _, moment := range gittest.Must(u.space.Points.Timeline()) {
		labels += moment.Label
	}
	return labels
}

func TestPointsExpireExceptThePinnedAndTheNewest(t *testing.T) {
	t.Parallel()
	u := edited(t)
	points, sums := map[string]recovery.ID{}, map[string]string{}
	for label := range strings.SplitSeq("abcde", "") {
		sums[label] = u.Sh("head -c 1000000 /dev/urandom | tee noise | cksum")
		points[label] = u.save(label)
	}
	if err := u.space.Points.Pin(t.Context(), points["a"], true); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		keep recovery.Retention
		want string
	}{
		{recovery.Retention{Age: time.Hour, Bytes: 6e6}, "edcba"},
		{recovery.Retention{Age: time.Hour, Bytes: 3.5e6}, "eda"},
		{recovery.Retention{Age: 0, Bytes: 6e6}, "ea"},
		{recovery.Retention{Age: 0, Bytes: 0}, "ea"},
	} {
		if u.tidy(step.keep); u.labels() != step.want {
			t.Errorf("%+v kept %q", step.keep, u.labels())
		}
	}
	u.do(restore(points["a"]))
	u.Expect("cksum <noise", sums["a"])
}

func TestTheStoreDoesNotGrowByACopyAtEachGC(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Sh("head -c 3000000 /dev/urandom >large; git add large; git commit -qm Large; git switch -qc doomed; git commit -qam Doomed")
	before, first := u.State(), u.save("")
	u.Sh("git switch -q main; git branch -qD doomed")
	for range 3 {
		u.Sh("git commit -q --allow-empty -m More")
		u.CollectGarbage()
		u.save("")
		u.tidy(recovery.Retention{Age: time.Hour, Bytes: 1e9})
	}
	u.Expect("find .git/belay -type f -links 1 -size +500k", "")
	u.do(restore(first).With("choices", map[git.Path]bool{"refs/heads/main": true}))
	u.ExpectState("after the restore", before, u.State())
}

func TestTidyingKeepsWhatIsSetAsideAndWhatUndoNeeds(t *testing.T) {
	t.Parallel()
	u := conflicting(t)
	before := u.State()
	u.checkRun(u.propose(plan.NewRequest("sync_rebase", nil)))
	u.CollectGarbage()
	u.tidy(recovery.Retention{Age: time.Hour})
	u.checkRun(u.propose(take("notes.txt", plan.TakeTheirs)))
	u.Sh("head -c 2000000 /dev/urandom >.git/noise; git hash-object -w .git/noise")
	u.do(plan.NewRequest("continue", nil))
	u.CollectGarbage()
	u.tidy(recovery.Retention{})
	u.Expect("find .git/belay -type f -size +500k", "")
	u.do(undo)
	u.ExpectState("after the undo", before, u.State())
}

func TestADamagedRecordIsNamedAndStopsExpiry(t *testing.T) {
	t.Parallel()
	u := edited(t)
	damaged := u.save("a")
	u.Write("count.txt", "b\n")
	u.save("b")
	u.Write(".git/belay/points/"+string(damaged)+".json", "{")
	u.expectError(u.space.Points.Tidy(t.Context(), recovery.Retention{}), recovery.ErrUnreadable)
	if moments := gittest.Must(u.space.Points.Timeline()); len(moments) != 2 || moments[1].Problem == nil {
		t.Errorf("got %+v", moments)
	}
}

func TestTheAuditLogHoldsEachStatusAndNoContent(t *testing.T) {
	t.Parallel()
	audit := filepath.Join(t.TempDir(), "audit.jsonl")
	u := openWith(edited(t).Repo, workspace.Options{AuditFile: audit})
	u.Hook("post-commit", "echo said by a hook")
	req := commit("a private message", "count.txt")
	req.Reason = "a private reason"
	u.do(req)

	log := string(gittest.Must(os.ReadFile(audit)))
	if strings.Count(log, `"action":"commit"`) != 3 || !strings.Contains(log, `"status":"completed"`) ||
		strings.Contains(log, "private") || strings.Contains(log, "count.txt") || strings.Contains(log, "hook") {
		t.Errorf("got %s", log)
	}
	var commands strings.Builder
	for _, command := range u.space.Log.After(0) {
		commands.WriteString(command.Command + "\n" + command.Output)
	}
	if shown := commands.String(); !strings.Contains(shown, "commit --cleanup=whitespace") || !strings.Contains(shown, "said by a hook") {
		t.Errorf("the Git log has %s", shown)
	}
}

func TestABranchWhoseNameIsInTheWayComesBackUnderAnother(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	u.Sh(`git switch -qc a; echo a >a.txt; git add -A; git commit -qm A
		git switch -qc b/c main; echo c >c.txt; git add -A; git commit -qm C`)
	point := u.save("")
	u.after("git switch -q main")
	loss := u.after("git branch -qD a b/c; git branch a/new; git branch b")[0]
	const tips = "git for-each-ref --format='%(refname:short) %(subject)' 'refs/heads/*-recovered'"

	for _, req := range []plan.Request{plan.NewRequest("recover", plan.Args{"target": string(loss.ID)}), restore(point)} {
		before := u.State()
		u.do(req)
		u.Expect(tips, "a-recovered A\nb-c-recovered C")
		u.do(undo)
		u.ExpectState("after undo", before, u.State())
	}

	u.do(plan.NewRequest("branch_delete", plan.Args{"target": "b"}))
	u.Sh("git branch b/other")
	u.expectRefusal(undo, ops.ErrNameTaken)
}
