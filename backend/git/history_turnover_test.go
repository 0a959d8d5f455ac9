package git_test

import (
	"fmt"
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestTurnoverHasTheFilesThatEachCommitAddedAndRemoved(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	// The names of these files look like a header and a status.
	repo.Sh(`touch '#1' A; git add -A; git commit -qm Add
		git switch -qc side; git commit -q --allow-empty -m Empty
		git switch -q main; echo edited >A; git rm -q '#1'; git commit -qam Remove
		git merge -q --no-commit side; touch D; git add D; git commit -qm Merge`)

	var got []string
	err := repo.Open().EachTurnover(t.Context(), git.Between("", "HEAD"), func(turnover git.Turnover) {
		subject := repo.Sh("git log -1 --format=%s " + string(turnover.Commit))
		got = append(got, fmt.Sprint(subject, " ", turnover.Added, turnover.Removed))
	})
	slices.Sort(got)
	want := []string{"Add [#1 A] []", "Empty [] []", "Merge [D] []", "Remove [] [#1]"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v", got, err)
	}
}
