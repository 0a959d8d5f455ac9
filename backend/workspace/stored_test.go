package workspace_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
)

// The sample has, oldest first: a pinned point, a loss, a deleted worktree, a
// discard, and a merge that has stopped with work set aside. Git has collected its
// garbage, so only the store has what was lost.
func TestAStoreOfTheFirstFormatOpensWhole(t *testing.T) {
	t.Parallel()
	repo := gittest.Repo{T: t, Dir: gittest.Must(filepath.EvalSymlinks(t.TempDir()))}
	repo.Sh("tar -xzf " + gittest.Must(filepath.Abs("testdata/store-v1.tar.gz")) + " --no-same-owner")
	// A worktree's place is stored as an absolute path.
	repo.Sh(`sed -i "s#/tmp/belay-sample#$PWD#" shop/.git/belay/points/*`)
	audit := filepath.Join(repo.Dir, "audit.jsonl")
	u := openWith(repo.At("shop"), workspace.Options{AuditFile: audit})
	earlier := string(gittest.Must(os.ReadFile(audit)))

	points := map[string]string{}
	for _, moment := range gittest.Must(u.space.Points.WholeTimeline()) {
		if points[moment.Label] = string(moment.ID); moment.Problem != nil {
			t.Fatal(moment.Problem)
		}
	}
	u.do(plan.Request{Action: plan.Abort})
	u.Expect("cat count.txt", "set aside")
	u.do(act(plan.Undo, points["Discard the changes to 1.txt"]))
	u.Expect("cat 1.txt", "discarded")
	u.do(act(plan.Recover, points["Commits and edits to 1 file disappeared"]))
	u.Expect("cat lost.txt; git log -1 --format=%s gone; git stash list --format=%s", "lost\nGone\nOn main: Stashed")
	u.do(act(plan.Recover, points["The worktree side disappeared, with uncommitted work in 1 file"]))
	u.Expect("cat ../side/side.txt", "side")
	u.do(act(plan.Restore, points["First"]))
	u.Expect("git status -s; cat 2.txt", "MM 2.txt\nunstaged")

	later, isKept := strings.CutPrefix(string(gittest.Must(os.ReadFile(audit))), earlier)
	lastOf := func(log string) (line map[string]any) {
		_ = json.Unmarshal([]byte(log[strings.LastIndex(log, "{"):]), &line)
		return line
	}
	for field := range lastOf(earlier) {
		if !isKept || lastOf(later)[field] == nil {
			t.Errorf("the audit log has lost a line, or the field %s", field)
		}
	}
}
