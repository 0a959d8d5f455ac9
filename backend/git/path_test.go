package git_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestAnyPathSurvivesJSON(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{`\`, "x", `\x`, "5C", "E9", "\xe9", "\xd6", "中", "\uFFFD", "\n", "/", "a"})
	gittest.Check(t, 500, func(t *rapid.T) {
		path := git.Path(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		var index git.Index
		if err := json.Unmarshal(gittest.Must(json.Marshal(git.Index{path: {}})), &index); err != nil || index[path] == nil {
			t.Fatalf("as a key, %q came back as %v: %v", string(path), index, err)
		}
		var back git.Path
		if err := json.Unmarshal(gittest.Must(json.Marshal(path)), &back); err != nil || back != path {
			t.Fatalf("%q came back as %q: %v", string(path), string(back), err)
		}
	})
}

func TestAnOrdinaryPathIsWrittenAsItIs(t *testing.T) {
	t.Parallel()
	for path, want := range map[git.Path]string{"中文/a b.txt": "中文/a b.txt", `back\xslash`: `back\xslash`, "caf\xe9": `caf\xE9`} {
		if path.String() != want {
			t.Errorf("got %s, want %s", path, want)
		}
	}
}
