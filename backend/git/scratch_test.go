package git_test

import (
	"errors"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestATextMergeTellsAConflictFromAFailure(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	scratch := gittest.Must(repo.Open().NewScratch())
	defer scratch.Close()
	base := []byte("base\n")
	theirs := []byte("theirs\n")

	for _, ours := range []string{"ours\n", "binary\x00"} {
		if _, isClean, err := scratch.MergeText(t.Context(), []byte(ours), base, theirs); isClean || err != nil {
			t.Errorf("%q: got %v and %v, want a conflict", ours, isClean, err)
		}
		if got, err := scratch.MergeTextFavoringOurs(t.Context(), []byte(ours), base, theirs); string(got) != ours || err != nil {
			t.Errorf("%q: got %q and %v, want ours", ours, got, err)
		}
	}

	repo.Sh("echo '[broken' >>.git/config")
	if got, err := scratch.MergeTextFavoringOurs(t.Context(), base, base, theirs); !errors.Is(err, git.ErrFailed) {
		t.Errorf("with a broken config: got %q and %v", got, err)
	}
}

func TestAScratchSkipsMergeDriversFromEveryWorktree(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`git config merge.own.driver "touch '$PWD/.git/ran'"; echo 'file merge=own' >.gitattributes
		echo base >file; git add -A; git commit -qm Base; git worktree add -qb side .git/linked
		echo ours >file; git commit -qam Ours; cd .git/linked; echo theirs >file; git commit -qam Theirs`)
	scratch := gittest.Must(repo.Open().NewScratch())
	defer scratch.Close()
	if err := scratch.SkipMergeDrivers(t.Context()); err != nil {
		t.Fatal(err)
	}

	gittest.Must(scratch.For(repo.At(".git/linked").Open()).MergeCommits(t.Context(), "main", "side"))
	if !scratch.SkippedMergeDriver() {
		t.Error("no driver was skipped")
	}
	repo.Expect("find .git -name ran", "")
}
