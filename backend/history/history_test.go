package history_test

import (
	"strings"
	"testing"

	"belay/backend/gittest"
	"belay/backend/history"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func subjects(t *testing.T, h *history.History) string {
	t.Helper()
	var all []string
	for number := 0; ; number++ {
		page := gittest.Must(h.Page(t.Context(), number))
		for _, row := range page.Rows {
			all = append(all, row.Subject)
		}
		if len(all) == page.Known {
			return strings.Join(all, "\n")
		}
	}
}

func TestPagesAddUpToTheWholeHistory(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`for n in $(seq 1500); do
		printf 'commit refs/heads/main\ncommitter A <a@example.com> %d +0000\ndata <<END\n%d\nEND\n' $((1700000000 + n)) $n
	done | git fast-import --quiet`)
	repo.Expect("git log --format=%s", subjects(t, history.New(repo.Open())))
}

func TestAWrongClockNeverPutsAParentFirst(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`commit() { GIT_COMMITTER_DATE="$2 +0000" git commit -q --allow-empty -m $1; }
		commit parent 1700000000; git branch old; commit child 1600000000`)
	if got := subjects(t, history.New(repo.Open())); got != "child\nparent" {
		t.Errorf("got %q", got)
	}
}

func TestANewCommitStartsANewEdition(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	h := history.New(repo.Open())
	before := gittest.Must(h.Page(t.Context(), 0))
	repo.Sh("git commit -q --allow-empty -m Later; git tag -am v1 v1")
	h.Invalidate()
	after := gittest.Must(h.Page(t.Context(), 0))
	if top := after.Rows[0]; after.Edition == before.Edition || !top.IsHead || len(top.Labels) != 2 || top.Labels[1].Name != "v1" {
		t.Errorf("got %+v", after)
	}
}
