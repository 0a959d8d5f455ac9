package recovery

import (
	"slices"
	"testing"
	"time"
)

func TestAutomaticPointsThinOutWithinEachWorktree(t *testing.T) {
	t.Parallel()
	now := time.Date(2030, 1, 3, 12, 0, 0, 0, time.UTC)
	ago := func(hours, minutes int) time.Time { return now.Add(-time.Duration(60*hours+minutes) * time.Minute) }
	points := []Point{
		{ID: "same hour", Time: ago(30, 50), Automatic: true},
		{ID: "last of its hour", Time: ago(30, 5), Automatic: true},
		{ID: "earlier ten minutes", Time: ago(2, 15), Automatic: true},
		{ID: "asked for", Time: ago(2, 8)},
		{ID: "other worktree", Time: ago(2, 7), Automatic: true, Worktree: "other"},
		{ID: "same ten minutes", Time: ago(2, 6), Automatic: true},
		{ID: "last of its ten minutes", Time: ago(2, 5), Automatic: true},
		{ID: "recent", Time: ago(0, 6), Automatic: true},
		{ID: "newest", Time: ago(0, 5), Automatic: true},
	}

	kept, crowded := thin(points, nil, now)
	wantKept := []ID{"last of its hour", "earlier ten minutes", "asked for", "other worktree", "last of its ten minutes", "recent", "newest"}
	if got := idsOf(kept); !slices.Equal(got, wantKept) {
		t.Errorf("kept %q", got)
	}
	if got := idsOf(crowded); !slices.Equal(got, []ID{"same ten minutes", "same hour"}) {
		t.Errorf("removed %q", got)
	}
}

func idsOf(points []Point) []ID {
	var ids []ID
	for _, point := range points {
		ids = append(ids, point.ID)
	}
	return ids
}
