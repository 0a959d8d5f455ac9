package conflict_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"belay/backend/git/gittest"
	"belay/backend/view/conflict"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// merged stops a real merge on the file f.
func merged(t *testing.T, setup, base, ours, theirs string) gittest.Repo {
	t.Helper()
	repo := gittest.New(t)
	repo.Sh(setup)
	for _, step := range [][2]string{{base, "git switch -qc other"}, {theirs, "git switch -q main"}, {ours, "! git merge other"}} {
		repo.Write("f", step[0])
		repo.Sh("git add -A; git commit -qm Step; " + step[1])
	}
	return repo
}

func takingBoth(file conflict.File) (text string) {
	for _, part := range file.Parts {
		if text += part.Text; part.Block != nil {
			text += part.Block.Ours + part.Block.Theirs
		}
	}
	return text
}

func TestEveryOtherByteIsKept(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setup, encoding, template, ours, theirs string }{
		"CRLF":         {template: "a\r\n%b\r\n", ours: "1\r\n", theirs: "2\r\n"},
		"mixed":        {template: "a\nsame\r\n%same\nb\r\nc", ours: "1\r\n", theirs: "2\n"},
		"BOM":          {template: "\xef\xbb\xbfa\n%b\n", ours: "一\n", theirs: "二\n"},
		"GBK":          {encoding: "gbk", template: "\xd6\xd0\n%\xce\xc4\n", ours: "\xb2\xe2\n", theirs: "\xca\xd4\n"},
		"Windows-1252": {encoding: "windows-1252", template: "caf\xe9\r\n%\x80\r\n", ours: "\xe0\r\n", theirs: "\xe8\r\n"},
		"autocrlf":     {setup: "git config core.autocrlf true", template: "a\r\n%b\r\n", ours: "1\r\n", theirs: "2\r\n"},
		"UTF-16": {
			setup:    "echo 'f working-tree-encoding=UTF-16LE-BOM' >.gitattributes",
			template: "\xff\xfea\x00\n\x00%b\x00\n\x00", ours: "1\x00\n\x00", theirs: "2\x00\n\x00",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			with := func(middle string) string { return strings.Replace(c.template, "%", middle, 1) }
			file := gittest.Must(conflict.Read(t.Context(), merged(t, c.setup, with(""), with(c.ours), with(c.theirs)).Open(), "f", c.encoding))
			if got := string(gittest.Must(file.Bytes(takingBoth(file), file.Seen))); got != with(c.ours+c.theirs) || !file.HasBlocks() {
				t.Errorf("got %q from %+v", got, file)
			}
		})
	}
}

func TestAnEncodingIsChosenNeverGuessed(t *testing.T) {
	t.Parallel()
	repo := merged(t, "", "", "caf\xe9\n", "th\xe9\n").Open()
	if file := gittest.Must(conflict.Read(t.Context(), repo, "f", "")); file.Kind != conflict.Undecoded {
		t.Errorf("got %+v", file)
	}
	file := gittest.Must(conflict.Read(t.Context(), repo, "f", "latin1"))
	if _, err := file.Bytes("中", file.Seen); file.Ours.Text != "café\n" || !errors.Is(err, conflict.ErrUnencodable) {
		t.Errorf("got %+v and %v", file, err)
	}
}

func TestContentIsNotTakenForAMarker(t *testing.T) {
	t.Parallel()
	const top = "Title\n=======\n<<<<<<< an example\nx\n=======\ny\n>>>>>>> of a conflict\n"
	const ours, theirs = "Mine\n=======\none\n", "Yours\ntwo\nend"
	want := []conflict.Part{{Text: top}, {Block: &conflict.Block{Ours: ours, Theirs: theirs}}}
	for _, style := range []string{"merge", "diff3"} {
		repo := merged(t, "git config merge.conflictStyle "+style, top+"old\n", top+ours, top+theirs)
		if diff := cmp.Diff(want, gittest.Must(conflict.Read(t.Context(), repo.Open(), "f", "")).Parts); diff != "" {
			t.Errorf("%s: %s", style, diff)
		}
	}
}

func TestEachSideOfABinaryConflictHasItsSize(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("\x00", 5<<20)
	file := gittest.Must(conflict.Read(t.Context(), merged(t, "", "\x00", "\x00ours", large).Open(), "f", ""))
	if *file.Ours.Size != 5 || *file.Theirs.Size != len(large) {
		t.Errorf("got %d and %d", *file.Ours.Size, *file.Theirs.Size)
	}
}
