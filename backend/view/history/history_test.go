package history_test

import (
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/history"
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
	repo.Expect("git log --format=%s", subjects(t, history.New(repo.Open(), history.AllRefs)))
}

func TestAWrongClockNeverPutsAParentFirst(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`commit() { GIT_COMMITTER_DATE="$2 +0000" git commit -q --allow-empty -m $1; }
		commit parent 1700000000; git branch old; commit child 1600000000`)
	if got := subjects(t, history.New(repo.Open(), history.AllRefs)); got != "child\nparent" {
		t.Errorf("got %q", got)
	}
}

func TestANewCommitStartsANewEdition(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	h := history.New(repo.Open(), history.AllRefs)
	before := gittest.Must(h.Page(t.Context(), 0))
	repo.Sh("git commit -q --allow-empty -m Later; git tag -am v1 v1")
	h.Invalidate()
	after := gittest.Must(h.Page(t.Context(), 0))
	if top := after.Rows[0]; after.Edition == before.Edition || !top.IsHead || len(top.Labels) != 2 || top.Labels[1].Name != "v1" {
		t.Errorf("got %+v", after)
	}
}

func TestSearchTakesItsTextLiterally(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 3)
	repo.Sh(`git switch -qc side; mkdir Src; echo 'a.*b' >'Src/[id].ts'; git add -A
		git commit -q --author='Zoë <z@example.com>' -m 'Fix (a.*)'; git switch -q main`)
	all := history.New(repo.Open(), history.AllRefs)
	for search, want := range map[git.Search]string{
		{By: "message", Text: " commit 2"}: "Commit 2", {By: "message", Text: "(A.*"}: "Fix (a.*)", {By: "message", Text: "--all"}: "",
		{By: "author", Text: "zoë"}: "Fix (a.*)", {By: "path", Text: "src/[id]"}: "Fix (a.*)", {By: "path", Text: "2.t"}: "Commit 2",
		{By: "change", Text: ".*"}: "Fix (a.*)", {By: "change", Text: "1"}: "Commit 2Commit 1", {By: "id", Text: "0000000"}: "",
		{By: "id", Text: repo.Sh("git rev-parse --short HEAD~2")}: "Commit 1",
	} {
		var got strings.Builder
		for _, row := range gittest.Must(all.Search(t.Context(), search, 10)) {
			got.WriteString(row.Subject)
		}
		if got.String() != want {
			t.Errorf("%+v: got %q, want %q", search, &got, want)
		}
	}
	if got := subjects(t, history.New(repo.Open(), history.OnlyHead)); strings.Contains(got, "Fix") {
		t.Errorf("the current branch has %q", got)
	}
}

func TestRefreshDropsWhatLeftTheHistoryAndLabelsTheRest(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	h := history.New(repo.Open(), history.AllRefs)
	search := git.Search{By: "message", Text: "Commit"}
	var found []git.Hash
	for _, row := range gittest.Must(h.Search(t.Context(), search, 10)) {
		found = append(found, row.ID)
	}
	repo.Sh("git reset -q --soft HEAD~")
	h.Invalidate()

	rows := gittest.Must(h.Refresh(t.Context(), search, found))
	if len(rows) != 1 || rows[0].Subject != "Commit 1" || !rows[0].IsHead {
		t.Errorf("by message: got %+v, want only Commit 1, as HEAD", rows)
	}
	rows = gittest.Must(h.Refresh(t.Context(), git.Search{By: "id"}, found[:1]))
	if len(rows) != 1 || rows[0].IsHead || len(rows[0].Labels) > 0 {
		t.Errorf("by id: got %+v, want Commit 2 with no label", rows)
	}
	if rows := gittest.Must(h.Refresh(t.Context(), search, nil)); len(rows) > 0 {
		t.Errorf("with nothing found: got %+v", rows)
	}
}
