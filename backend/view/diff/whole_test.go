package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/git/gittest"
	"belay/backend/view/diff"
)

func TestNarrowGivesGitsOwnHunks(t *testing.T) {
	t.Parallel()
	gittest.CheckWith(t, 40, func(t *testing.T, random *rapid.T) {
		var before, after strings.Builder
		for i, fate := range rapid.SliceOfN(rapid.SampledFrom([]rune("      -+")), 0, 40).Draw(random, "lines") {
			if fate != '+' {
				fmt.Fprintln(&before, "-- line", i)
			}
			if fate != '-' {
				fmt.Fprintln(&after, "-- line", i)
			}
		}
		folder := gittest.Repo{T: t, Dir: t.TempDir()}
		lastNewline := rapid.SampledFrom([]string{"", "\n"})
		folder.Write("a", strings.TrimSuffix(before.String(), lastNewline.Draw(random, "cut from a")))
		folder.Write("b", strings.TrimSuffix(after.String(), lastNewline.Draw(random, "cut from b")))
		patch := func(context int) string {
			return folder.Sh(fmt.Sprintf("git diff --no-index -U%d a b | sed /^index/d; echo", context))
		}
		got := gittest.Must(diff.Narrow(patch(100), func(version string) (string, error) { return strings.ReplaceAll(version, "line", "LINE"), nil }))
		if want := strings.ReplaceAll(patch(3), "-- line", "-- LINE"); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	})
}
