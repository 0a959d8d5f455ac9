package history_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/history"
)

// edgesOf follows each line of the picture from the commit that it leaves to the one
// that it enters.
func edgesOf(t *testing.T, rows []history.Row) (edges []string) {
	carried := map[int][]git.Hash{}
	for _, row := range rows {
		below := map[int][]git.Hash{}
		for lane, color := range row.Graph.Through {
			if color != ' ' {
				below[lane] = carried[lane]
				delete(carried, lane)
			}
		}
		for _, line := range row.Graph.In {
			for _, child := range carried[line.Lane] {
				edges = append(edges, string(child+" "+row.ID))
			}
			delete(carried, line.Lane)
		}
		for _, line := range row.Graph.Out {
			below[line.Lane] = append(below[line.Lane], row.ID)
		}
		if len(carried) > 0 {
			t.Errorf("%v break off", carried)
		}
		carried = below
	}
	return edges
}

func TestTheGraphsEdgesAreExactlyGitsParentLinks(t *testing.T) {
	t.Parallel()
	gittest.CheckWith(t, 16, func(t *testing.T, random *rapid.T) {
		var stream strings.Builder
		isSkewed := rapid.Bool().Draw(random, "skewed")
		for n := range rapid.SampledFrom([]int{12, 450}).Draw(random, "commits") {
			seconds := 1700000000 + n
			if isSkewed {
				seconds += rapid.IntRange(-50, 50).Draw(random, "skew")
			}
			fmt.Fprintf(&stream, "commit refs/heads/b%d\nmark :%d\ncommitter A <a@example.com> %d +0000\ndata <<END\n%[1]d\nEND\n", n, n+1, seconds)
			for i, parent := range rapid.SliceOfNDistinct(rapid.IntRange(1, max(n, 1)), 0, min(n, 3), rapid.ID).Draw(random, "parents") {
				fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[min(i, 1)], parent)
			}
		}
		repo := gittest.New(t)
		repo.Write("stream", stream.String())
		want := strings.FieldsFunc(repo.Sh(`git fast-import --quiet <stream
			git rev-list --all --parents | awk '{ for (i = 2; i <= NF; i++) print $1, $i }'`), func(char rune) bool { return char == '\n' })

		h := history.New(repo.Open(), history.AllRefs)
		var rows []history.Row
		for number, known := 0, 1; len(rows) < known; number++ {
			page := gittest.Must(h.Page(t.Context(), number))
			rows, known = append(rows, page.Rows...), page.Known
		}
		if got := edgesOf(t, rows); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%d edges are drawn, and git has %d", len(got), len(want))
		}
	})
}
