package cli

import (
	"path/filepath"
	"testing"

	"belay/backend/git/gittest"
)

func TestAPathIsInTheWorktreeByWhateverNameItsRootGoes(t *testing.T) {
	t.Parallel()
	top := gittest.Repo{T: t, Dir: t.TempDir()}
	top.Sh("mkdir -p real/project; ln -s real linked; ln -s . real/project/self")
	for typed, want := range map[string]string{
		"real/project":          ".",
		"linked/project/gone/a": "gone/a",
		"real/project/self":     "self",
		"linked/other":          "",
	} {
		got, isInside := below(filepath.Join(top.Dir, "real/project"), filepath.Join(top.Dir, typed))
		if got != want || isInside != (want != "") {
			t.Errorf("%s: got %q, %v", typed, got, isInside)
		}
	}
}
