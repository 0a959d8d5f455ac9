package gitlab_test

import (
	"errors"
	"slices"
	"testing"

	"belay/backend/forge"
	"belay/backend/forge/forgetest"
	"belay/backend/git/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// propose opens a merge request for what a script changes.
func propose(t *testing.T, site forgetest.Site, script string) (forge.Forge, forge.PullRequest) {
	t.Helper()
	clone := site.Clone(t, forgetest.Author)
	clone.Sh("git switch -qc topic; " + script + "; git commit -qam Edit; git push -q origin HEAD")
	server, _ := site.Open(t, clone)
	if err := server.Create(t.Context(), forge.Proposal{Head: "topic", Base: "main", Title: "Edit"}); err != nil {
		t.Fatal(err)
	}
	return server, gittest.Must(server.Get(t.Context(), 1))
}

func TestACommentStandsByItsLineInARenamedFileAndOnAnUnchangedLine(t *testing.T) {
	t.Parallel()
	site := forgetest.GitLab(t, func(forgetest.Exchange) {})
	server, pull := propose(t, site, "git mv a.txt b.txt; (echo new; seq 20 | grep -vxE '16|17') >b.txt")
	lines := []forge.LineComment{
		{Path: "b.txt", Line: 1, Text: "Added"},
		{Path: "b.txt", Line: 2, Text: "Next to it"},
		{Path: "b.txt", Line: 9, Text: "Between hunks"},
		{Path: "b.txt", Line: 16, Text: "Above"},
		{Path: "b.txt", Line: 16, Removed: true, Text: "Removed"},
		{Path: "b.txt", Line: 17, Text: "Below"},
		{Path: "count.txt", Line: 1, Text: "Elsewhere"},
	}
	if err := server.Review(t.Context(), pull, forge.Review{Lines: lines}); err != nil {
		t.Fatal(err)
	}
	var got []forge.LineComment
	for _, thread := range gittest.Must(server.Threads(t.Context(), pull.Number)) {
		got = append(got, forge.LineComment{Path: thread.Path, Line: thread.Line, Removed: thread.Removed, Text: thread.Comments[0].Text})
	}
	want := slices.Concat(lines[:6], []forge.LineComment{{Text: "`count.txt:1`: Elsewhere"}})
	if !slices.Equal(got, want) {
		t.Errorf(" got %v\nwant %v", got, want)
	}
}

func TestAMissingPermissionIsNotBlamedOnTheToken(t *testing.T) {
	t.Parallel()
	site := forgetest.GitLab(t, func(forgetest.Exchange) {})
	_, pull := propose(t, site, "echo more >>a.txt")
	site.Tokens["guest"] = "token-of-guest"
	guest, _ := site.Open(t, site.Clone(t, "guest"))
	if err := guest.Review(t.Context(), pull, forge.Review{Verdict: forge.Approved}); !errors.Is(err, forge.ErrForbidden) {
		t.Errorf("approving: got %v", err)
	}
	if err := guest.Merge(t.Context(), pull, forge.ByMerge); !errors.Is(err, forge.ErrForbidden) {
		t.Errorf("merging: got %v", err)
	}
}
