package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/compare"
	"belay/backend/view/diff"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// show commits one version of a file, and compares it with another on disk.
func show(repo gittest.Repo, name, old, edited string, req compare.Request) compare.Result {
	repo.Write(name, old)
	repo.Sh("git add -A; git commit -qm Old --allow-empty")
	repo.Write(name, edited)
	req.File, req.From = git.Change{Path: git.Path(name)}, "HEAD"
	return gittest.Must(compare.Files(repo.T.Context(), repo.Open(), req))
}

func lastLine(result compare.Result) diff.Line {
	lines := result.Diff.Hunks[0].Lines
	return lines[len(lines)-1]
}

func TestAnEncodingComesFromAMarkAnAttributeOrTheUser(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write(".gitattributes", "named encoding=GBK\n")
	for _, test := range []struct{ file, content, chosen, want string }{
		{"named", "\xd6\xd0\n", "", "中"},
		{"chosen", "caf\xe9\n", "Latin1", "café"},
		{"little", "\xff\xfe\x2d\x4e\n\x00", "", "中"},
		{"big", "\xfe\xff\x4e\x2d\x00\n", "", "中"},
		{"unmarked", "\x2d\x4e\n\x00", "UTF-16LE", "中"},
		{"unknown", "caf\xe9\n", "", "caf\uFFFD"},
	} {
		got := show(repo, test.file, "", test.content, compare.Request{Encoding: test.chosen})
		if lastLine(got).Text != test.want || got.Diff.Undecoded != (test.file == "unknown") {
			t.Errorf("%s: got %+v", test.file, got)
		}
	}
}

func TestChangesThatHaveNoLinesToRead(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	if got := show(repo, "a", "1\n2\n", "1\r\n2\r\n", compare.Request{}).Diff; got.NewEndings != "CRLF" {
		t.Errorf("got %+v", got)
	}
	if got := show(repo, "a", "1\n2\n", "1 \n\t2\n", compare.Request{IgnoreSpace: true}).Diff; len(got.Hunks) > 0 {
		t.Errorf("got %+v", got)
	}
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%d\nsize %[1]d\n"
	if got := show(repo, "a", fmt.Sprintf(pointer, 5), fmt.Sprintf(pointer, 7), compare.Request{}).Diff; *got.Pointer != (diff.Pointer{Kind: "lfs", Old: "5", New: "7"}) || got.Versions != "" {
		t.Errorf("got %+v", got)
	}
	if got := show(repo, "a.PNG", "\x00a", "\x00b", compare.Request{}).Images; got.Old != "data:image/png;base64,AGE=" || got.New != "data:image/png;base64,AGI=" {
		t.Errorf("got %+v", got)
	}
	if got := show(repo, "a.svg", "", "<svg onload='x'/>", compare.Request{}); got.Images != nil || lastLine(got).Text != "<svg onload='x'/>" {
		t.Errorf("got %+v", got)
	}
	outer := gittest.Awkward(t, "submodule").Open()
	for _, change := range gittest.Must(outer.Status(t.Context())).Changes {
		if got := gittest.Must(compare.Files(t.Context(), outer, compare.Request{File: change, From: "HEAD"})).Diff.Pointer; !got.Dirty || got.Old == got.New {
			t.Errorf("got %+v", got)
		}
	}
}

func TestPastALimitItIsShownOnlyOnRequest(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"big.txt": strings.Repeat(strings.Repeat("x", 999)+"\n", 9000), "big.png": strings.Repeat("\x00", 6<<20), "long.js": strings.Repeat("x", 6000),
	} {
		for _, anyway := range []bool{false, true} {
			if got := show(gittest.New(t), name, "", content, compare.Request{Anyway: anyway}).Diff; (got.TooLarge || got.HasLongLines) == anyway {
				t.Errorf("%s, anyway %t: too large %t, long lines %t", name, anyway, got.TooLarge, got.HasLongLines)
			}
		}
	}
}
