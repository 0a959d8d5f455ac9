package git_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestBlameNamesTheFileAsEachCommitHadIt(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`git config core.quotePath false; { seq 9; echo filename other; } >'old "名"'; git add -A; git commit -qm Add
		git mv old* "'n'"; echo more >>"'n'"; git commit -qam Move`)
	blame := gittest.Must(repo.Open().Blame(t.Context(), "HEAD", "'n'"))
	if want := []git.Path{`old "名"`, "'n'"}; !slices.Equal(blame.Paths, want) {
		t.Errorf("got %q, want %q", blame.Paths, want)
	}
}

func TestAFilesHistoryTellsACopyFromARename(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh("seq 20 >a; git add a; git commit -qm Add; cp a b; git add b; git commit -qm Copy")
	copied := gittest.Must(repo.Open().FileHistory(t.Context(), "HEAD", "b", 10))[0]
	if copied.Change != (git.Change{Path: "b", Kind: git.Added}) || copied.CopiedFrom != "a" {
		t.Errorf("got %+v", copied)
	}
}
