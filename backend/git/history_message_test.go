package git_test

import (
	"errors"
	"maps"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestAMessageIsReadInTheEncodingThatItsUseNeeds(t *testing.T) {
	t.Parallel()
	const inUTF8, inLatin1 = "Café\nau lait\n\nBody", "Caf\xe9\nau lait\n\nBody"
	repo := gittest.New(t)
	repo.Write(".git/utf8", inUTF8)
	repo.Write(".git/latin1", inLatin1)
	repo.Sh(`git commit -q --allow-empty -F .git/utf8
		git config i18n.commitEncoding ISO-8859-1; git commit -q --allow-empty -F .git/latin1`)
	history := repo.Open().HistoryReader

	for revision, stored := range map[string]string{"HEAD~1": "UTF-8", "HEAD": "ISO-8859-1"} {
		id := git.Hash(repo.Sh("git rev-parse --short " + revision))
		if got := gittest.Must(history.RawMessage(t.Context(), id)); got != inUTF8 {
			t.Errorf("%s: the raw message is %q", revision, got)
		}
		if got := gittest.Must(history.MessageToCommit(t.Context(), id)); got != inLatin1 {
			t.Errorf("%s: the message to commit is %q", revision, got)
		}
		if got := gittest.Must(history.MessageEncoding(t.Context(), id)); got != stored {
			t.Errorf("%s: the encoding is %q", revision, got)
		}
	}
}

func TestManyMessagesAreReadByTheirIDs(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	repo.Sh("git commit -q --allow-empty --allow-empty-message -m ''")
	first := git.Hash(repo.Sh("git rev-parse HEAD~2"))
	blank := git.Hash(repo.Sh("git rev-parse HEAD"))
	got := gittest.Must(repo.Open().RawMessages(t.Context(), first, blank))
	if want := (map[git.Hash]string{first: "Commit 1", blank: ""}); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatIsNoCommitHasNoMessage(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	history := repo.Open().HistoryReader
	for _, id := range []git.Hash{"", "--all"} {
		if got, err := history.RawMessages(t.Context(), id); !errors.Is(err, git.ErrUnsafeValue) {
			t.Errorf("%q: got %q and %v", id, got, err)
		}
	}
	blob := git.Hash(repo.Sh("git rev-parse HEAD:1.txt"))
	if got, err := history.RawMessage(t.Context(), blob); !errors.Is(err, git.ErrUnknownRevision) {
		t.Errorf("a blob: got %q and %v", got, err)
	}
}
