package workspace_test

import (
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/history"

	view "belay/backend/view/history"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestTooLongARewriteOrASearchIsRefused(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.New(t))
	u.Sh(`for n in $(seq 402); do printf 'commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\n'; done | git fast-import --quiet`)
	_, err := u.Space.Rewritable(t.Context(), "HEAD~400")
	u.ExpectError(err, history.ErrRewriteLong)
	_, err = u.Space.Histories.Of(view.AllRefs).Search(t.Context(), git.Search{By: "message", Text: strings.Repeat("x", 1001)}, 1)
	u.ExpectError(err, git.ErrBadSearch)
}

func TestTheLogsStayWithinTheirLimits(t *testing.T) {
	t.Parallel()
	audit := filepath.Join(t.TempDir(), "audit.jsonl")
	u := workspacetest.OpenWith(gittest.WithCommits(t, 1), workspace.Options{AuditFile: audit})
	u.Sh("echo edit >1.txt; truncate -s 11M " + audit)
	u.Hook("pre-commit", "seq 100000")
	u.Do(workspacetest.Commit("Loud", "1.txt"))
	u.Expect("wc -l <"+audit+"; stat -c %s "+audit+".1", "3\n11534336")
	for _, command := range u.Space.Log.After(0) {
		if len(command.Output) > 33<<10 {
			t.Errorf("the Git log keeps %d bytes of output", len(command.Output))
		}
	}
}

func TestFiftyThousandUntrackedFilesAreListedAndAllCanBeChosen(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("mkdir many; cd many; seq 50000 | xargs touch")
	status := gittest.Must(u.Space.Repo.Status(t.Context()))
	for _, change := range status.Changes {
		gittest.Must(status.Find(change.Path))
	}
	if len(status.Changes) != 50_000 {
		t.Errorf("got %d", len(status.Changes))
	}
}
