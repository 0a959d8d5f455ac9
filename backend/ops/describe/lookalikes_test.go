package describe_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/ops/describe"
	"belay/backend/plan"
)

func TestOnlyANewPairOfLookalikesIsWarnedOf(t *testing.T) {
	t.Parallel()
	file := git.Object{Mode: git.FileMode(0o644), ID: "1"}
	before := git.Tree{"README.md": file, "src/a": file, "xt_MARK.h": file, "xt_mark.h": file}
	for name, c := range map[string]struct {
		files []git.FileChange
		want  string
	}{
		"an addition":  {[]git.FileChange{{Path: "readme.md", Kind: git.Added}}, "README.md, readme.md"},
		"a folder":     {[]git.FileChange{{Path: "Src/b", Kind: git.Added}}, "Src, src"},
		"a rename":     {[]git.FileChange{{Path: "readme.md", OriginalPath: "README.md", Kind: git.Renamed}}, ""},
		"a new text":   {[]git.FileChange{{Path: "README.md", Kind: git.Deleted}, {Path: "readme.md", Kind: git.Added}}, ""},
		"an older one": {[]git.FileChange{{Path: "xt_MARK.h", Kind: git.Modified}, {Path: "new", Kind: git.Added}}, ""},
	} {
		preview := plan.Preview{Files: c.files}
		describe.Lookalikes(&preview, before)
		var named string
		for _, note := range preview.Notes {
			named = note.Text.Values["paths"]
		}
		if named != c.want {
			t.Errorf("%s: got %q", name, named)
		}
	}
}
