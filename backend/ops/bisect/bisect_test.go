package bisect_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/bisect"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func mark(verdict, target string) plan.Request {
	return bisect.Mark.Request(bisect.MarkArgs{Verdict: verdict, Target: target})
}

func TestABisectFindsTheFirstBadCommitAndReturns(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 12))
	u.Sh("echo mine >>1.txt")
	before := u.State()
	u.Do(mark("bad", ""))
	u.Do(mark("good", "HEAD~11"))
	for u.Situation().Bisect.Suspects.Next != "" {
		u.Do(mark(u.Sh("[ -e 8.txt ] && echo bad || echo good"), ""))
	}
	if found := u.Situation().Bisect; found.Bad.Subject != "Commit 8" || found.Suspects.Count != 1 {
		t.Errorf("got %+v", found)
	}
	u.Do(plan.NewRequest("bisect_end", nil))
	u.ExpectState("at the end", before, u.State())
	u.Expect("git for-each-ref refs/bisect; ls .git | grep BISECT || true", "")
	u.ExpectNoAlarm()
}

func TestAWrongMarkIsUndone(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 12))
	u.Do(mark("bad", ""))
	u.Do(mark("good", "HEAD~11"))
	const show = "git rev-parse HEAD; git for-each-ref refs/bisect; git bisect log"
	before := u.Sh(show)
	for _, request := range []plan.Request{mark("bad", ""), mark("good", ""), mark("skip", ""), plan.NewRequest("bisect_end", nil)} {
		u.Do(request)
		u.Undo()
		u.Expect(show, before)
	}
}

func TestABisectGoesOnBetweenBelayAndATerminal(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 12))
	u.Do(mark("bad", ""))
	u.Do(mark("good", "HEAD~11"))
	u.Expect("git bisect run test ! -e 8.txt | grep -c '^    Commit 8'; git bisect reset >/dev/null 2>&1; git branch --show-current", "1\nmain")

	u.Sh("git bisect start --term-new=slow --term-old=fast HEAD HEAD~11")
	u.Do(mark("bad", ""))
	u.Expect("git bisect log | tail -1 | cut -c1-15", "git bisect slow")
	u.Do(plan.NewRequest("bisect_end", nil))
	u.Expect("git branch --show-current", "main")
}

func TestMarksThatMakeNoSenseAreRefused(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 4))
	u.ExpectRefusal(plan.NewRequest("bisect_end", nil), bisect.ErrNotBisecting)
	u.ExpectRefusal(mark("maybe", ""), bisect.ErrBadVerdict)
	u.Do(mark("bad", "HEAD~2"))
	u.ExpectRefusal(mark("good", "HEAD"), bisect.ErrBadIsBelow)
}
