package spelling_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"belay/backend/git/gittest"
	"belay/backend/platform/spelling"
)

const composed, decomposed = "caf\u00e9", "cafe\u0301"

func TestLookalikesDifferOnlyInCaseOrForm(t *testing.T) {
	t.Parallel()
	names := []string{"README.md", composed, "cafe", "readme.md", decomposed, "Readme.MD", "caf\xe9", "caf\xe8", "ΟΔΟΣ", "οδος"}
	want := [][]string{{"README.md", "readme.md", "Readme.MD"}, {composed, decomposed}, {"ΟΔΟΣ", "οδος"}}
	if diff := cmp.Diff(want, spelling.Lookalikes(names)); diff != "" {
		t.Error(diff)
	}
}

// This holds on any disk, so it is run on each kind.
func TestAPathIsRespelledExactlyIfTheDiskTakesItForAnother(t *testing.T) {
	t.Parallel()
	folder := gittest.Repo{T: t, Dir: gittest.TempDir(t)}
	const made = "Src/" + composed + ".TXT"
	folder.Write(made, "")
	reader := spelling.NewReader(folder.Dir)

	for _, typed := range []string{made, "src/CAF\u00c9.txt", "Src/" + decomposed + ".TXT", "Src/other", "gone/" + composed} {
		want := typed
		if _, err := os.Stat(filepath.Join(folder.Dir, typed)); err == nil {
			want = made
		}
		if got := reader.Of(typed); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}

	typed, want := filepath.Join(folder.Dir, "src"), filepath.Join(folder.Dir, "src")
	if spelling.IgnoresCase(folder.Dir, "Src") {
		want = filepath.Join(folder.Dir, "Src")
	}
	if got := spelling.Absolute(typed); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
