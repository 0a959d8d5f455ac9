package graph_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/git/gittest"
	"belay/backend/view/graph"
)

// draw lays out commits written as "ID PARENT…".
func draw(commits ...string) string {
	var layout graph.Layout[string]
	var picture strings.Builder
	for _, commit := range commits {
		ids := strings.Fields(commit)
		row := layout.Add(ids[0], ids[1:])
		cells := slices.Repeat([]string{" "}, 4)
		for mark, lines := range map[string][]graph.Line{"|": through(row), "/": row.In} {
			for _, line := range lines {
				cells[line.Lane] = mark
			}
		}
		for _, line := range row.Out {
			cells[line.Lane] = `\`
		}
		cells[row.Lane] = ids[0]
		picture.WriteString("\n" + strings.TrimRight(strings.Join(cells, " "), " "))
	}
	return picture.String()
}

func TestLayout(t *testing.T) {
	for want, commits := range map[string][]string{
		`
M \
a |
| b
r /`: {"M a b", "a r", "b r", "r"},
		`
O \ \
| | c
| b |
a / /`: {"O a b c", "c a", "b a", "a"},
		`
a
| x
| y
| z
b /`: {"a b", "x y", "y", "z b", "b"},
	} {
		if got := draw(commits...); got != want {
			t.Errorf("got:%s\nwant:%s", got, want)
		}
	}
}

func TestEveryLineMeetsTheNextRow(t *testing.T) {
	gittest.Check(t, 200, func(t *rapid.T) {
		edge := func(lines ...[]graph.Line) []graph.Line {
			return slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(lines...)),
				func(a, b graph.Line) int { return cmp.Compare(a.Lane, b.Lane) }))
		}
		var layout graph.Layout[int]
		var above []graph.Line
		for id := rapid.IntRange(1, 20).Draw(t, "commits"); id > 0; id-- {
			var parents []int
			if id > 1 {
				parents = rapid.SliceOfNDistinct(rapid.IntRange(1, id-1), 0, 3, rapid.ID).Draw(t, "parents")
			}
			row := layout.Add(id, parents)
			if top := edge(row.In, through(row)); !slices.Equal(top, above) {
				t.Fatalf("%v ends where %v begins", above, top)
			}
			above = edge(row.Out, through(row))
		}
		if len(above) > 0 {
			t.Fatalf("%v lead nowhere", above)
		}
	})
}

func through(row graph.Row) (lines []graph.Line) {
	for lane, color := range row.Through {
		if color != ' ' {
			lines = append(lines, graph.Line{Lane: lane, Color: int(color - '0')})
		}
	}
	return lines
}
