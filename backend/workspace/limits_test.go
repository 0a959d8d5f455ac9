package workspace_test

import (
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/view/conflict"
	"belay/backend/workspace"
)

func TestTooLongARewriteOrASearchIsRefused(t *testing.T) {
	t.Parallel()
	u := open(gittest.New(t))
	u.Sh(`for n in $(seq 402); do printf 'commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\n'; done | git fast-import --quiet`)
	_, err := u.space.Rewritable(t.Context(), "HEAD~400")
	u.expectError(err, ops.ErrRewriteLong)
	_, err = u.space.History.Search(t.Context(), git.Search{By: "message", Text: strings.Repeat("x", 1001)}, 1)
	u.expectError(err, git.ErrBadSearch)
}

func TestAHugeConflictCanOnlyBeTakenWhole(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	u.Sh(`git switch -qc topic; seq 800000 >1.txt; git commit -qam Huge; git switch -q main; echo small >1.txt; git commit -qam Small
		! git merge -q topic`)
	if file := gittest.Must(conflict.Read(t.Context(), u.space.Repo, "1.txt", "")); file.Kind != conflict.TooLarge {
		t.Errorf("got %s", file.Kind)
	}
}

func TestTheLogsStayWithinTheirLimits(t *testing.T) {
	t.Parallel()
	audit := filepath.Join(t.TempDir(), "audit.jsonl")
	u := openWith(gittest.WithCommits(t, 1), workspace.Options{AuditFile: audit})
	u.Sh("echo edit >1.txt; truncate -s 11M " + audit)
	u.Hook("pre-commit", "seq 100000")
	u.do(commit("Loud", "1.txt"))
	u.Expect("wc -l <"+audit+"; stat -c %s "+audit+".1", "3\n11534336")
	for _, command := range u.space.Log.After(0) {
		if len(command.Output) > 33<<10 {
			t.Errorf("the Git log keeps %d bytes of output", len(command.Output))
		}
	}
}

func TestAFileOfNothingButMarkersCanOnlyBeTakenWhole(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	u.Sh(`git switch -qc topic; seq -f '<<<<<<< %g' 200000 >1.txt; git commit -qam Markers; git switch -q main
		echo small >1.txt; git commit -qam Small; ! git merge -q topic`)
	if file := gittest.Must(conflict.Read(t.Context(), u.space.Repo, "1.txt", "")); file.Kind != conflict.TooLarge {
		t.Errorf("got %s", file.Kind)
	}
}
