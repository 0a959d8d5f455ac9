package history_test

import (
	"fmt"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/history"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// separate has commits A to D, each with a file of its own, and some uncommitted work.
func separate(t *testing.T) workspacetest.User {
	u := workspacetest.Open(gittest.New(t))
	u.Sh(`git config rebase.autoSquash true; git config rebase.missingCommitsCheck error; git config sequence.editor false
		for n in A B C D; do seq 9 >$n; git add -A; git commit -q --author='Other <other@example.com>' -m $n; done
		echo edit >>A; echo staged >E; git add E`)
	return u
}

func TestARewriteMatchesItsPreviewAndIsUndone(t *testing.T) {
	t.Parallel()
	for want, steps := range map[string][]string{
		"C|D|B|A|":                        {"pick B", "pick D", "pick C"},
		"D|A|":                            {"drop B", "drop C", "pick D"},
		"D|B|A|":                          {"pick B", "fixup C", "pick D"},
		"B\n\nD\n\nC|A|":                  {"pick B", "squash D", "squash C"},
		"D|Both|A|":                       {"pick B Both", "squash C", "pick D"},
		"D|C|#1 amend! $(x)\n\n# Body|A|": {"reword B #1 amend! $(x)\n\n# Body", "pick C", "pick D"},
		"D|C|A|Root|":                     {"reword B Root", "pick A", "pick C", "pick D"},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			u := separate(t)
			before := u.State()
			done := u.Do(u.RewriteRequest(steps...))
			u.Expect(`git log -z --format=%B | perl -0pe 's/\n\0/|/'`, want)
			u.Expect("git rev-parse HEAD^{tree}; git log --format=%an | uniq; git status -s", string(done.Preview.ResultTree)+"\nOther\n M A\nA  E")
			u.Undo()
			u.ExpectState("after the undo", before, u.State())
		})
	}
}

func TestARewriteThatOnlyDropsIsCalledSo(t *testing.T) {
	t.Parallel()
	u := separate(t)
	for want, steps := range map[string][]string{
		"Drop “C” from main":               {"drop C", "pick D"},
		"Drop 2 commits from main":         {"drop B", "pick C", "drop D"},
		"Rewrite the last commits of main": {"drop B", "pick D", "pick C"},
	} {
		u.ExpectSentence(u.Propose(u.RewriteRequest(steps...)).Preview.Title, want)
	}
}

func TestARewriteStopsWhereItSaidAndKeepsANewMessageThroughARestart(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 3))
	u.Sh("git commit -q --allow-empty -m Empty")
	before, ids := u.State(), strings.Fields(u.Sh("git rev-list HEAD"))
	proposed := u.Propose(plan.NewRequest("rewrite", plan.Args{"steps": []history.TodoItem{
		{Commit: git.Hash(ids[2]), Verb: history.Drop}, {Commit: git.Hash(ids[1]), Verb: history.Reword, Message: "Third"},
		{Commit: git.Hash(ids[0]), Verb: history.Reword, Message: "Still empty"},
	}}))
	if p := proposed.Preview; p.StopsAt != git.Hash(ids[1]) || fmt.Sprint(p.Conflicts) != "[count.txt]" || p.Dropped != 1 || p.Rewritten != 2 {
		t.Fatalf("got %+v", p)
	}
	u.Approve(proposed, plan.NeedsAttention)
	u = workspacetest.Open(u.Repo)
	u.Approve(u.Propose(workspacetest.Resolve("count.txt", resolve.TakeTheirs)), plan.NeedsAttention)
	u.Do(plan.NewRequest("continue", nil))
	u.Expect("git log --format=%s", "Still empty\nThird\nCommit 1")
	u.Undo()
	u.ExpectState("after one undo", before, u.State())
}

func TestARewriteThatCannotWorkSaysWhy(t *testing.T) {
	t.Parallel()
	u := separate(t)
	u.ExpectRefusal(u.RewriteRequest("pick C", "pick D"), ops.ErrNothingToDo)
	u.ExpectRefusal(u.RewriteRequest("drop C", "fixup D"), history.ErrNothingToJoin)
	u.ExpectRefusal(u.RewriteRequest("pick B", "pick D"), history.ErrTodoOutdated)
	u.ExpectRefusal(u.RewriteRequest("pick D", "pick D"), history.ErrTodoOutdated)
	u.ExpectRefusal(u.RewriteRequest("reword D"), commit.ErrNoMessage)
	u.ExpectRefusal(u.RewriteRequest("drop A", "drop B", "drop C", "drop D"), history.ErrDropsAll)
	u.Sh("git stash -q; git rm -q D; git commit -qm Undone")
	u.ExpectRefusal(u.RewriteRequest("pick D", "fixup Undone"), history.ErrCancelsOut)
	u.Sh("git switch -qc side HEAD~3; git commit -q --allow-empty -m Side; git switch -q main; git merge -q side")
	u.ExpectRefusal(plan.NewRequest("amend_into", plan.Args{"target": "HEAD~2"}), history.ErrRewriteMerge)
}

func TestANewMessageGoesBeforeTheCommitMsgHook(t *testing.T) {
	t.Parallel()
	u := separate(t)
	u.Hook("commit-msg", `grep -q '^fix:' "$1" || { echo needs a type; exit 1; }; printf '\nChange-Id: I1\n' >>"$1"`)
	before := u.State()
	refused := u.Approve(u.Propose(u.RewriteRequest("reword C New", "pick D")), plan.Failed)
	if got := refused.Result.Error; got.Code != write.ErrCommitRejected || got.Detail != "needs a type" {
		t.Errorf("got %#v", got)
	}
	u.ExpectState("after the refusal", before, u.State())

	u.Do(u.RewriteRequest("reword C fix: new", "pick D"))
	u.Expect(messages, "D|fix: new\n\nChange-Id: I1|B|A|")
}

func TestStepsAreCountedInCommits(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.CheckRun(u.RewriteRequest("reword one Root", "drop two", "reword three New", "pick four", "squash five"))
	if stop := u.Situation().Stop; stop.Step != 3 || stop.Steps != 5 {
		t.Errorf("got %d of %d", stop.Step, stop.Steps)
	}
}

func TestTheLeftSideOfARewriteIsNotNamedAfterAnotherBranch(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.CheckRun(u.RewriteRequest("pick four", "pick three", "pick two", "pick five"))
	if stop := u.Situation().Stop; stop.Ours.Name != stop.Ours.Commit.Short() || stop.Ours.Subject != "four" || stop.Onto != "origin/main" {
		t.Errorf("got %+v", stop)
	}
}

func TestANewMessageStaysWithItsCommitInATerminal(t *testing.T) {
	t.Parallel()
	for ending, want := range map[string]string{
		"git rebase --skip": "five|four|one",
		"git checkout --ours f; git add f; git rebase --continue":   "five|four|one",
		"git checkout --theirs f; git add f; git rebase --continue": "five|four|New|one",
	} {
		u := workspacetest.Stacked(t)
		u.CheckRun(u.RewriteRequest("drop two", "reword three New", "pick four", "pick five"))
		u.Sh("(" + ending + ") >/dev/null 2>&1; git merge-base --is-ancestor origin/main main")
		u.Expect(subjects, want)
	}
}
