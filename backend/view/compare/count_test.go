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
