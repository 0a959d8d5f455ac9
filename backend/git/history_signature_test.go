package git_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestASignatureThatCannotBeCheckedIsNotTakenForNone(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	signed := repo.Sh(`git config gpg.program false
		git cat-file commit HEAD | sed '/^committer/a gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----' | git hash-object -w -t commit --stdin`)
	for id, want := range map[string]string{repo.Sh("git rev-parse HEAD"): "", signed: "unchecked"} {
		if got := gittest.Must(repo.Open().Signature(t.Context(), git.Hash(id))).Status; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
