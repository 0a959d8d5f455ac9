package recovery

import (
	"errors"
	"os"
	"testing"
	"time"

	"belay/backend/git/gittest"
)

func TestIDsStayInOrderWhenTheClockGoesBack(t *testing.T) {
	t.Parallel()
	folder := pointsIn(t.TempDir())
	now := time.Now()
	first := gittest.Must(folder.add(Point{Time: now}))
	second := gittest.Must(folder.add(Point{Time: now.Add(-time.Hour)}))
	if second.ID <= first.ID || folder.newest(anyWorktree).ID != second.ID {
		t.Errorf("%s came after %s", second.ID, first.ID)
	}
}

func TestARecordThatCannotBeReadSaysWhy(t *testing.T) {
	t.Parallel()
	folder := pointsIn(t.TempDir())
	id := gittest.Must(folder.add(Point{Time: time.Now()})).ID
	for content, want := range map[string]error{
		`{"version": 2, "id`:              ErrUnreadable,
		`{"version": 2, "snapshot": []}`:  ErrUnreadable,
		`{"version": 99, "snapshot": []}`: ErrNewerFormat,
	} {
		if err := os.WriteFile(folder.file(id), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := folder.read(id); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", content, err, want)
		}
	}
}
