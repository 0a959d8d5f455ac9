package settings_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"belay/backend/git/gittest"
	"belay/backend/platform/settings"
)

// opensWhole fails unless every value of a released file is read.
func opensWhole[T any](t *testing.T, name string, file settings.File[T]) {
	t.Helper()
	asJSON := func(content []byte) (value map[string]any) {
		if err := json.Unmarshal(content, &value); err != nil {
			t.Fatal(err)
		}
		delete(value, "version")
		return value
	}
	stored := asJSON(gittest.Must(os.ReadFile(filepath.Join(os.Getenv("BELAY_HOME"), name))))
	read := asJSON(gittest.Must(json.Marshal(gittest.Must(file.Load()))))
	isNewer := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return !strings.Contains(fmt.Sprint(stored), key+":") })
	if diff := cmp.Diff(stored, read, isNewer); diff != "" {
		t.Errorf("%s (-stored +read):\n%s", name, diff)
	}
}

func TestFilesOfTheFirstFormatOpenWhole(t *testing.T) {
	t.Setenv("BELAY_HOME", filepath.Join("testdata", "v1"))
	home := gittest.Must(settings.FindHome())
	opensWhole(t, "settings.json", home.Settings())
	opensWhole(t, "repositories.json", home.Repositories())
	opensWhole(t, "state.json", home.State())
}

func TestAStateOfTheSecondFormatOpensWhole(t *testing.T) {
	t.Setenv("BELAY_HOME", filepath.Join("testdata", "v2"))
	opensWhole(t, "state.json", gittest.Must(settings.FindHome()).State())
}

func TestEveryRepositoryOfTheFirstFormatIsProtected(t *testing.T) {
	for version, want := range map[string][]bool{"v1": {true, true}, "v2": {true, true, false}} {
		t.Setenv("BELAY_HOME", filepath.Join("testdata", version))
		file := gittest.Must(settings.FindHome()).Repositories()
		opensWhole(t, "repositories.json", file)
		var got []bool
		for _, repository := range gittest.Must(file.Load()).Recent {
			got = append(got, repository.IsProtected())
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", version, diff)
		}
	}
}
