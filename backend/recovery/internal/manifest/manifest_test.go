package manifest

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

func TestDifferencesLeaveOutWhatWasNotSaved(t *testing.T) {
	t.Parallel()
	before := Manifest{
		"same":    regularFile(0o644, "a"),
		"edited":  regularFile(0o644, "a"),
		"mode":    regularFile(0o644, "a"),
		"deleted": regularFile(0o644, "a"),
		"grown":   regularFile(0o644, "a"),
		"huge":    {Kind: disk.Opaque},
	}
	after := Manifest{
		"same":   regularFile(0o644, "a"),
		"edited": regularFile(0o644, "b"),
		"mode":   regularFile(0o755, "a"),
		"added":  regularFile(0o644, "a"),
		"grown":  {Kind: disk.Opaque},
	}
	want := []git.Path{"added", "deleted", "edited", "mode"}
	if got := before.Differences(after); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := after.Differences(before); !slices.Equal(got, want) {
		t.Errorf("the other way round, got %q", got)
	}
}

func TestAnEditChangesOnePage(t *testing.T) {
	t.Parallel()
	files := Manifest{}
	for i := range 10 * meanPageLength {
		files[git.Path(fmt.Sprint(i))] = regularFile(0o644, "a")
	}
	before := files.Pages()
	files["500"] = regularFile(0o644, "longer")

	changed := slices.DeleteFunc(files.Pages(), func(page []byte) bool {
		return slices.ContainsFunc(before, func(old []byte) bool { return bytes.Equal(old, page) })
	})
	if len(before) < 2 || len(changed) != 1 {
		t.Errorf("%d of %d pages changed", len(changed), len(before))
	}
}
