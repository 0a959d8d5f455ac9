package workspace_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

func TestTheSurveyPredictsWhatRealMergesMeet(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 3))
	u.Sh(`echo trees >.git/ignored; git config core.excludesFile .git/ignored
		for name in a b merged gone; do git worktree add -q trees/$name; done
		(cd trees/a; echo a >1.txt; echo a >new.txt; echo a >2.txt; git commit -qm A 2.txt)
		(cd trees/b; echo b >1.txt; echo b >new.txt; echo b >3.txt)
		(cd trees/merged; echo m >m.txt; git add -A; git commit -qm M); git merge -q --squash merged; git commit -qm Squashed
		echo main >2.txt; git commit -qam Main; git worktree lock trees/b; rm -rf trees/gone`)
	before := u.Bytes()
	got := map[string]string{}
	for _, w := range gittest.Must(u.Space.Worktrees(t.Context())).Worktrees {
		got[w.Branch.Short()] = fmt.Sprintf("%d +%d -%d files:%d merged:%t locked:%t missing:%t", w.Uncommitted, w.Ahead, w.Behind, len(w.Files), w.Merged, w.Locked, w.Missing)
		for _, conflict := range w.Conflicts {
			got[w.Branch.Short()] += fmt.Sprint(" ", conflict.Branch.Short(), conflict.Paths)
		}
	}
	if diff := cmp.Diff(map[string]string{
		"main":   "0 +0 -0 files:0 merged:false locked:false missing:false a[2.txt]",
		"a":      "2 +1 -2 files:3 merged:false locked:false missing:false main[2.txt] b[1.txt new.txt]",
		"b":      "3 +0 -2 files:3 merged:false locked:true missing:false a[1.txt new.txt]",
		"merged": "0 +1 -2 files:1 merged:true locked:false missing:false",
		"gone":   "0 +0 -2 files:0 merged:false locked:false missing:true",
	}, got); diff != "" {
		t.Error(diff)
	}
	u.ExpectState("after a survey", before, u.Bytes())
	u.Expect(`for name in a b; do git -C trees/$name add -A; git -C trees/$name commit -qm Work; done
		cd trees/a; git merge -q b >/dev/null || git diff --name-only --diff-filter=U`, "1.txt\nnew.txt")
}
