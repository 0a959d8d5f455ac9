package history_test

import (
	"fmt"
	"testing"

	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/view/diff"
)

func TestAmendingLinesIntoAnEarlierCommitLeavesTheRestUncommitted(t *testing.T) {
	t.Parallel()
	u := separate(t)
	u.Sh("sed -i 's/^4/four/; s/^5/five/' B; echo new >F")
	u.Hook("pre-commit", "touch .git/checked")
	before := u.State()
	done := u.Do(plan.NewRequest("amend_into", plan.Args{
		"target": "HEAD~2",
		"paths":  []git.Path{"B", "F"},
		"lines":  []git.Lines{u.PickLines("B", func(line diff.Line) bool { return line.Old+line.New == 4 })},
	}))
	u.Expect("git log --format=%s; git show HEAD~2:B HEAD~2:F | xargs; git status -s; sed -n 5p B; ls .git/checked",
		"D\nC\nB\nA\n1 2 3 four 5 6 7 8 9 new\n M A\n M B\nA  E\nfive\n.git/checked")
	if p := done.Preview; done.Result.Deviation != nil || p.Rewritten != 3 || fmt.Sprint(p.SetAside) != "[A B E]" {
		t.Errorf("got %+v", done)
	}
	u.Undo()
	u.ExpectState("after one undo", before, u.State())
}
