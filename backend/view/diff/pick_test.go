package diff_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/diff"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// cell is one line of an edit, at its place in the side-by-side view.
type cell struct {
	text string
	// block counts the unchanged lines and the changed blocks, and row is within one.
	block, row int
	// old and new are line numbers, and 0 on the side that lacks the line.
	old, new int
}

// edit is built row by row, and no two of its lines are alike, so there is only one
// way for git to line them up.
type edit struct {
	cells  []cell
	ending string
}

func drawEdit(random *rapid.T) edit {
	e := edit{ending: rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(random, "ending")}
	var old, now int
	blocks := rapid.IntRange(1, 3).Draw(random, "blocks")
	for block := range blocks {
		old, now = old+1, now+1
		e.cells = append(e.cells, cell{text: fmt.Sprint("same ", old, e.ending), block: 2 * block, old: old, new: now})
		olds := rapid.IntRange(0, 4).Draw(random, "olds")
		news := rapid.IntRange(max(0, 1-olds), 4).Draw(random, "news")
		ending := func(isLast bool) string {
			if isLast && block == blocks-1 && rapid.Bool().Draw(random, "unterminated") {
				return ""
			}
			return e.ending
		}
		for row := range olds {
			old++
			e.cells = append(e.cells, cell{text: fmt.Sprint("old ", old, ending(row == olds-1)), block: 2*block + 1, row: row, old: old})
		}
		for row := range news {
			now++
			e.cells = append(e.cells, cell{text: fmt.Sprint("new ", now, ending(row == news-1)), block: 2*block + 1, row: row, new: now})
		}
	}
	return e
}

// text is the model. It sorts the wanted cells by their place in the view, where
// the left one of a row comes first.
func (e edit) text(wanted func(cell) bool) string {
	cells := slices.DeleteFunc(slices.Clone(e.cells), func(c cell) bool { return !wanted(c) })
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Or(a.block-b.block, a.row-b.row) })
	var text strings.Builder
	for i, c := range cells {
		text.WriteString(c.text)
		if i < len(cells)-1 && !strings.HasSuffix(c.text, "\n") {
			text.WriteString(e.ending)
		}
	}
	return text.String()
}

// scriptOf has git compare two texts.
func scriptOf(t *testing.T, old, edited string) diff.Script {
	t.Helper()
	repo := gittest.New(t)
	repo.Write("file", old)
	from := git.Hash(repo.Sh("git add file; git write-tree"))
	repo.Write("file", edited)
	request := git.PatchRequest{File: git.Change{Path: "file"}, From: from, Whole: true}
	return diff.ParseScript(gittest.Must(repo.Open().Patch(t.Context(), request)))
}

func TestPickingAnyLinesOfAnyEdit(t *testing.T) {
	t.Parallel()
	edits := map[bool]int{false: 40, true: 1000}[gittest.IsFull()]
	gittest.CheckWith(t, edits, func(t *testing.T, random *rapid.T) {
		e := drawEdit(random)
		old := e.text(func(c cell) bool { return c.old > 0 })
		edited := e.text(func(c cell) bool { return c.new > 0 })
		script := scriptOf(t, old, edited)

		for range 30 {
			var removed, added []int
			isPicked := map[cell]bool{}
			for _, c := range e.cells {
				isPicked[c] = (c.old == 0 || c.new == 0) && rapid.Bool().Draw(random, "picked")
				if isPicked[c] && c.old > 0 {
					removed = append(removed, c.old)
				} else if isPicked[c] {
					added = append(added, c.new)
				}
			}
			committed := e.text(func(c cell) bool { return (c.old > 0) != isPicked[c] })
			if got := string(script.Apply(removed, added)); got != committed {
				t.Fatalf("%q to %q, applying -%v +%v\n got: %q\nwant: %q", old, edited, removed, added, got, committed)
			}
			left := e.text(func(c cell) bool { return (c.new > 0) != isPicked[c] })
			if got := string(script.Revert(removed, added)); got != left {
				t.Fatalf("%q to %q, reverting -%v +%v\n got: %q\nwant: %q", old, edited, removed, added, got, left)
			}
		}
	})
}
