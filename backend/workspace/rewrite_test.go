package workspace_test

import (
	"fmt"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/view/diff"
)

// separate has commits A to D, each with a file of its own, and some uncommitted work.
func separate(t *testing.T) user {
	u := open(gittest.New(t))
	u.Sh(`git config rebase.autoSquash true; git config rebase.missingCommitsCheck error; git config sequence.editor false
		for n in A B C D; do seq 9 >$n; git add -A; git commit -q --author='Other <other@example.com>' -m $n; done
		echo edit >>A; echo staged >E; git add E`)
	return u
}

// rewrite reads steps written as "VERB SUBJECT [MESSAGE]".
func (u user) rewrite(steps ...string) plan.Request {
	var todo []plan.Step
	for _, step := range steps {
		words := append(strings.SplitN(step, " ", 3), "")
		commit := u.Sh("git log -1 --format=%H --grep='^" + words[1] + "$'")
		todo = append(todo, plan.Step{Verb: plan.Verb(words[0]), Commit: git.Hash(commit), Message: words[2]})
	}
	return plan.NewRequest("rewrite", plan.Args{"steps": todo})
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
			done := u.do(u.rewrite(steps...))
			u.Expect(`git log -z --format=%B | perl -0pe 's/\n\0/|/'`, want)
			u.Expect("git rev-parse HEAD^{tree}; git log --format=%an | uniq; git status -s", string(done.Preview.ResultTree)+"\nOther\n M A\nA  E")
			u.do(undo)
			u.ExpectState("after the undo", before, u.State())
		})
	}
}

func TestARewriteStopsWhereItSaidAndKeepsANewMessageThroughARestart(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 3))
	u.Sh("git commit -q --allow-empty -m Empty")
	before, ids := u.State(), strings.Fields(u.Sh("git rev-list HEAD"))
	proposed := u.propose(plan.NewRequest("rewrite", plan.Args{"steps": []plan.Step{
		{Commit: git.Hash(ids[2]), Verb: plan.Drop}, {Commit: git.Hash(ids[1]), Verb: plan.Reword, Message: "Third"},
		{Commit: git.Hash(ids[0]), Verb: plan.Reword, Message: "Still empty"},
	}}))
	if p := proposed.Preview; p.StopsAt != git.Hash(ids[1]) || fmt.Sprint(p.Conflicts) != "[count.txt]" || p.Dropped != 1 || p.Rewritten != 2 {
		t.Fatalf("got %+v", p)
	}
	u.approve(proposed, plan.NeedsAttention)
	u = open(u.Repo)
	u.approve(u.propose(plan.NewRequest("resolve", plan.Args{"path": "count.txt", "resolution": &plan.Resolution{Take: plan.TakeTheirs}})), plan.NeedsAttention)
	u.do(plan.NewRequest("continue", nil))
	u.Expect("git log --format=%s", "Still empty\nThird\nCommit 1")
	u.do(undo)
	u.ExpectState("after one undo", before, u.State())
}

func TestARewriteThatCannotWorkSaysWhy(t *testing.T) {
	t.Parallel()
	u := separate(t)
	u.expectRefusal(u.rewrite("pick C", "pick D"), ops.ErrNothingToDo)
	u.expectRefusal(u.rewrite("drop C", "fixup D"), ops.ErrNothingToJoin)
	u.expectRefusal(u.rewrite("pick B", "pick D"), ops.ErrStepsOutdated)
	u.expectRefusal(u.rewrite("pick D", "pick D"), ops.ErrStepsOutdated)
	u.expectRefusal(u.rewrite("reword D"), ops.ErrNoMessage)
	u.expectRefusal(u.rewrite("drop A", "drop B", "drop C", "drop D"), ops.ErrDropsAll)
	u.Sh("git stash -q; git rm -q D; git commit -qm Undone")
	u.expectRefusal(u.rewrite("pick D", "fixup Undone"), ops.ErrCancelsOut)
	u.Sh("git switch -qc side HEAD~3; git commit -q --allow-empty -m Side; git switch -q main; git merge -q side")
	u.expectRefusal(plan.NewRequest("amend_into", plan.Args{"target": "HEAD~2"}), ops.ErrRewriteMerge)
}

func TestAmendingLinesIntoAnEarlierCommitLeavesTheRestUncommitted(t *testing.T) {
	t.Parallel()
	u := separate(t)
	u.Sh("sed -i 's/^4/four/; s/^5/five/' B; echo new >F")
	u.Hook("pre-commit", "touch .git/checked")
	before := u.State()
	done := u.do(plan.NewRequest("amend_into", plan.Args{
		"target": "HEAD~2",
		"paths":  []git.Path{"B", "F"},
		"lines":  []git.Lines{u.pick("B", func(line diff.Line) bool { return line.Old+line.New == 4 })},
	}))
	u.Expect("git log --format=%s; git show HEAD~2:B HEAD~2:F | xargs; git status -s; sed -n 5p B; ls .git/checked",
		"D\nC\nB\nA\n1 2 3 four 5 6 7 8 9 new\n M A\n M B\nA  E\nfive\n.git/checked")
	if p := done.Preview; done.Result.Deviation != nil || p.Rewritten != 3 || fmt.Sprint(p.SetAside) != "[A B E]" {
		t.Errorf("got %+v", done)
	}
	u.do(undo)
	u.ExpectState("after one undo", before, u.State())
}

func TestANewMessageGoesBeforeTheCommitMsgHook(t *testing.T) {
	t.Parallel()
	u := separate(t)
	u.Hook("commit-msg", `grep -q '^fix:' "$1" || { echo needs a type; exit 1; }; printf '\nChange-Id: I1\n' >>"$1"`)
	before := u.State()
	refused := u.approve(u.propose(u.rewrite("reword C New", "pick D")), plan.Failed)
	if got := refused.Result.Error; got.Code != write.ErrCommitRejected || got.Detail != "needs a type" {
		t.Errorf("got %#v", got)
	}
	u.ExpectState("after the refusal", before, u.State())

	u.do(u.rewrite("reword C fix: new", "pick D"))
	u.Expect(messages, "D|fix: new\n\nChange-Id: I1|B|A|")
}
