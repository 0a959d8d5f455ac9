package compare_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/compare"
)

// lastCommit asks for its files in both ways: by the commits, as History does, and by their versions.
func lastCommit(repo gittest.Repo) (byCommits, byVersions []compare.Request) {
	from := git.Hash(repo.Sh("git rev-parse HEAD~"))
	to := git.Hash(repo.Sh("git rev-parse HEAD"))
	for _, pair := range gittest.Must(repo.Open().ChangedPairs(repo.T.Context(), from, to)) {
		file := git.Change{Path: pair.Path, OriginalPath: pair.OriginalPath, Kind: pair.Kind}
		byCommits = append(byCommits, compare.Request{File: file, From: from, To: to})
		byVersions = append(byVersions, compare.Request{File: file, Versions: &compare.Versions{Old: pair.Old, New: pair.New}})
	}
	return byCommits, byVersions
}

func TestFindListsTheLinesThatAreShown(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write(".gitattributes", "gbk encoding=GBK\ncoded diff=coded\n")
	repo.Sh("git config diff.coded.textconv 'base64 -d <'")
	repo.Sh(`seq -f 'line %g' 30 >a; seq -f 'row %g' 30 >old; echo 'a.b(' >gone; git add -A; git commit -qm Old
		sed -i '20s/.*/A.B( new/' a; git mv old 'né "w"'; sed -i 2d né*; rm gone; echo axb >other`)
	repo.Write("gbk", "\xd6\xd0\n")
	repo.Write("utf16", "\xff\xfe\x2d\x4e\n\x00")
	repo.Sh(`echo hidden | base64 >coded; git add -A
		git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),inner; git commit -qm New`)
	byCommits, byVersions := lastCommit(repo)

	for text, want := range map[string]string{
		"a.b(":       "[{a 0 20} {gone 1 0}]",
		"line 1":     "[{a 17 17} {a 18 18} {a 19 19}]",
		"line 20":    "[{a 20 0}]",
		"row 2":      `[{né "w" 2 0}]`,
		"中":          "[{gbk 0 1} {utf16 0 1}]",
		"hidden":     "[{coded 0 1}]",
		"Subproject": "[]",
		"--git":      "[]",
	} {
		for _, files := range [][]compare.Request{byCommits, byVersions} {
			found := gittest.Must(compare.Find(t.Context(), repo.Open(), compare.Search{Text: text, Files: files}))
			if got := fmt.Sprint(found.Lines); got != want || found.HasMore {
				t.Errorf("%q: got %v, want %s", text, found, want)
			}
		}
	}
}

func TestFindSaysWhereItsLimitsAre(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	repo.Sh(fmt.Sprintf("seq -f 'many %%g' %d >a; echo man >b; git add -A; git commit -qm Many", compare.MostFound))
	files, _ := lastCommit(repo)
	for text, hasMore := range map[string]bool{"many": false, "man": true} {
		found := gittest.Must(compare.Find(t.Context(), repo.Open(), compare.Search{Text: text, Files: files}))
		if len(found.Lines) != compare.MostFound || found.HasMore != hasMore {
			t.Errorf("%q: got %d lines, and more: %v", text, len(found.Lines), found.HasMore)
		}
	}
	long := compare.Search{Text: strings.Repeat("x", 1001), Files: files}
	if _, err := compare.Find(t.Context(), repo.Open(), long); !errors.Is(err, git.ErrBadSearch) {
		t.Errorf("got %v", err)
	}
}
