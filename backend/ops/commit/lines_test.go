package commit_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/commit"
	"belay/backend/plan"
	"belay/backend/view/compare"
	"belay/backend/workspace/workspacetest"
)

func discardLines(lines git.Lines) plan.Request {
	return plan.NewRequest("discard", plan.Args{"lines": []git.Lines{lines}})
}

func expectBytes(u workspacetest.User, command, want string) {
	u.T.Helper()
	u.Expect(command+"; echo .", want+".")
}

func TestRandomLinesAreCommittedAndDiscardedByteForByte(t *testing.T) {
	t.Parallel()
	gittest.CheckWith(t, map[bool]int{false: 12, true: 200}[gittest.IsFull()], func(t *testing.T, random *rapid.T) {
		// UTF-8, Windows-1252, GBK whose second byte is a backslash, and what looks like a patch.
		word := rapid.SampledFrom([]string{"é字", "caf\xe9", "\xd6\xd0\x95\x5c", "-- a/x", `\ No newline`, "@@ -1 +1 @@", "a\rb"})
		ending := rapid.SampledFrom([]string{"\n", "\r\n"})
		var old, edited, committed, left string
		for i := range rapid.IntRange(1, 12).Draw(random, "runs") {
			line := func(name string) string {
				return fmt.Sprintf("%s <%s %d>%s", word.Draw(random, "word"), name, i, ending.Draw(random, "ending"))
			}
			same := line("same")
			old, edited, committed, left = old+same, edited+same, committed+same, left+same
			isRemoval := rapid.Bool().Draw(random, "removal")
			for n := range rapid.IntRange(0, 3).Draw(random, "changes") {
				isPicked := i+n == 0 || rapid.Bool().Draw(random, "picked")
				changed := line(fmt.Sprint(map[bool]string{true: "picked", false: "other"}[isPicked], n))
				if isRemoval {
					old += changed
				} else {
					edited += changed
				}
				if isPicked != isRemoval {
					committed += changed
				} else {
					left += changed
				}
			}
		}
		last := rapid.SampledFrom([]string{"", "unterminated"}).Draw(random, "last")
		u := workspacetest.Open(gittest.New(t))
		u.Write("file", "start\n"+old+last)
		u.Sh("git add -A; git commit -qm First")
		u.Write("file", "<picked>\nstart\n"+edited+last)
		lines := u.PickLines("file", workspacetest.Containing("<picked"))

		u.Do(discardLines(lines))
		expectBytes(u, "cat file", "start\n"+left+last)
		u.Undo()
		u.Do(workspacetest.CommitLines(lines))
		expectBytes(u, "git show HEAD:file", "<picked>\nstart\n"+committed+last)
		expectBytes(u, "cat file", "<picked>\nstart\n"+edited+last)
		u.Expect("git diff --cached --name-only; git fsck --no-dangling", "")
	})
}

func TestPickedLinesLandWhereAPersonExpects(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ setup, old, edited, picked, committed, left string }{
		"a replacement keeps its place": {"", "a1\nb1\nc1\n", "a2\nb2\nc2\n", "a", "a2\nb1\nc1\n", "a1\nb2\nc2\n"},
		"more new lines than old":       {"", "a1\nb1\n", "a2\nb2\nc2\n", "a", "a2\nb1\n", "a1\nb2\nc2\n"},
		"fewer new lines than old":      {"", "a1\nb1\nc1\n", "a2\nb2\n", "a", "a2\nb1\nc1\n", "a1\nb2\n"},
		"CRLF with no final newline":    {"", "a1\r\nb1", "a2", "a", "a2\r\nb1", "a1\r\n"},
		"both sides of a row are kept":  {"", "a1\nb1\nc1\n", "a2\nb2\n", "2", "a1\na2\nb1\nb2\nc1\n", ""},
		"after an unterminated line":    {"", "a\r\nb", "a\r\nB\r\nc", "c", "a\r\nb\r\nc", "a\r\nB\r\n"},
		"an unterminated line itself":   {"", "a1\nx\nb1", "a2\nx\nb2", "b", "a1\nx\nb2", "a2\nx\nb1"},
		"autocrlf over mixed endings":   {"git config core.autocrlf true", "a\r\nb\r\nc\r\n", "a\nb\r\nNEW\nc\nd\r\n", "NEW", "a\nb\nNEW\nc\n", "a\nb\r\nc\nd\r\n"},
		"a new file":                    {"", "", "a\nb\n", "b", "b\n", "a\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Open(gittest.WithCommits(t, 1))
			if u.Sh(test.setup); test.old != "" {
				u.Write("file", test.old)
				u.Sh("git add file; git commit -qm Old")
			}
			u.Write("file", test.edited)
			lines := u.PickLines("file", workspacetest.Containing(test.picked))
			u.Do(discardLines(lines))
			expectBytes(u, "cat file", test.left)
			u.Undo()
			u.Do(workspacetest.CommitLines(lines))
			expectBytes(u, "git show HEAD:file", test.committed)
		})
	}
}

func TestLinesThatCannotBeTakenExactlyAreRefused(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.New(t))
	u.Sh(`echo 'wide working-tree-encoding=UTF-16' >.gitattributes; wide() { printf "$1" | iconv -t UTF-16 >wide; }
		wide 'a\n'; seq 3 >plain; git add -A; git commit -qm First; wide 'a\nb\nc\n'; printf '1 \n2\n3\n4\n' >plain`)
	lines := u.PickLines("wide", workspacetest.Containing("b"))
	u.ExpectRefusal(discardLines(lines), compare.ErrOnlyWhole)
	u.Do(workspacetest.CommitLines(lines))
	u.Expect("git show HEAD:wide", "a\nb")

	hidden := gittest.Must(compare.Files(t.Context(), u.Space.Repo, compare.Request{File: git.Change{Path: "plain"}, From: "HEAD", IgnoreSpace: true})).Diff
	u.ExpectRefusal(workspacetest.CommitLines(git.Lines{Path: "plain", Versions: hidden.Versions, Added: []int{4}}), compare.ErrOnlyWhole)

	lines = u.PickLines("plain", workspacetest.Containing("4"))
	u.ExpectRefusal(plan.NewRequest("discard", plan.Args{"lines": []git.Lines{lines, {Path: "wide"}}}), commit.ErrLinesOfOneFile)
	u.ExpectRefusal(plan.NewRequest("discard", plan.Args{"lines": []git.Lines{lines}, "paths": []git.Path{"plain", "wide"}}), commit.ErrLinesOfOneFile)
	u.Sh("sed -i 1i0 plain")
	u.ExpectRefusal(workspacetest.CommitLines(lines), compare.ErrLinesMoved)
	u.ExpectRefusal(discardLines(lines), compare.ErrLinesMoved)
}
