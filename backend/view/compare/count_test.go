package compare_test

import (
	"fmt"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/compare"
)

func TestUncommittedLinesAreCounted(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 3)
	repo.Sh(`printf 'a\nb\n' >1.txt; git mv 2.txt moved; printf '\0' | tee 3.txt >binary; printf 'a\nb' >new`)
	counts := gittest.Must(compare.CountLines(t.Context(), repo.Open(), git.Hash(repo.Sh("git rev-parse HEAD")), []git.Path{"new", "binary"}))
	if got := fmt.Sprint(counts); got != "map[1.txt:{2 1} moved:{0 0} new:{2 0}]" {
		t.Errorf("got %s", got)
	}
}

func TestAMovedFileIsComparedWithItsOldSelf(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	repo.Sh("seq 20 >old; git add old; git commit -qm Old; mv old moved; echo 21 >>moved; rm 1.txt; echo other >new")
	head, index := git.Hash(repo.Sh("git rev-parse HEAD")), repo.Sh("cksum .git/index")
	if moves := gittest.Must(repo.Open().MovedFiles(t.Context(), head, []git.Path{"moved", "new"})); fmt.Sprint(moves) != "map[moved:old]" {
		t.Errorf("got %v", moves)
	}
	file := git.Change{Path: "moved", OriginalPath: "old", Kind: git.Untracked}
	shown := gittest.Must(compare.Files(t.Context(), repo.Open(), compare.Request{File: file, From: head})).Diff
	if shown.Added != 1 || shown.Removed != 0 || shown.Versions != "" {
		t.Errorf("got %+v", shown)
	}
	repo.Expect("cksum .git/index", index)
}
