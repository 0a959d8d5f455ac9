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
