package git_test

import (
	"fmt"
	"slices"
	"testing"

	"belay/backend/git/gittest"
)

func TestHistoryAndBlameFollowAFileAcrossARename(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`seq 5 >'[a]'; git add -A; git commit -qm Add; git mv '[a]' ./-b; git commit -qm Move; git switch -qc side
		echo 6 >>./-b; git commit -qam Grow; git switch -q main; git merge -q --no-ff side
		git config blame.ignoreRevsFile absent; git config blame.showEmail true`)
	var got []string
	for _, version := range gittest.Must(repo.Open().FileHistory(t.Context(), "HEAD", "-b", 10)) {
		got = append(got, fmt.Sprint(version.Commit.Subject, " ", version.Change.OriginalPath, ">", version.Change.Path))
	}
	if want := []string{"Grow >-b", "Move [a]>-b", "Add >[a]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	blame := gittest.Must(repo.Open().Blame(t.Context(), "HEAD", "-b"))
	if fmt.Sprint(blame.Lines, blame.Commits[0].Subject, blame.Commits[1].Subject) != "[0 0 0 0 0 1]AddGrow" {
		t.Errorf("got %+v", blame)
	}
}
