package sharing_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"belay/backend/git/gittest"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
)

// newFiles returns the names of two files, which hold "old" and "new".
func newFiles(t *testing.T) (old, replacement string) {
	folder := gittest.Repo{T: t, Dir: gittest.TempDir(t)}
	folder.Write("old", "old")
	folder.Write("new", "new")
	return filepath.Join(folder.Dir, "old"), filepath.Join(folder.Dir, "new")
}

func expectContent(t *testing.T, name, want string) {
	t.Helper()
	if got := string(gittest.Must(os.ReadFile(name))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileThatIsOpenForAMomentIsReplacedAfterIt(t *testing.T) {
	t.Parallel()
	old, replacement := newFiles(t)
	held := gittest.Must(os.Open(old))
	refusals := 0
	err := sharing.Retry(old, func() error {
		err := os.Rename(replacement, old)
		if err != nil {
			refusals++
			held.Close()
		}
		return err
	})
	if err != nil || refusals == 0 {
		t.Fatalf("got %v after %d refusals", err, refusals)
	}
	expectContent(t, old, "new")
}

func TestAFileThatStaysOpenIsNamedAndLeftAsItIs(t *testing.T) {
	t.Parallel()
	old, replacement := newFiles(t)
	defer gittest.Must(os.Open(old)).Close()
	for name, err := range map[string]error{
		"rename": alter.Rename(replacement, old),
		"write":  alter.WriteFile(old, []byte("new"), 0o600),
		"remove": alter.Remove(old),
	} {
		if !errors.Is(err, sharing.ErrInUse) || !strings.Contains(err.Error(), old) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	expectContent(t, old, "old")
}

func TestAFileThatAProgramKeepsToItselfIsToldFromOtherFailures(t *testing.T) {
	t.Parallel()
	old, _ := newFiles(t)
	name := windows.StringToUTF16Ptr(old)
	defer windows.Close(gittest.Must(windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)))
	if _, err := sharing.Open(old); !sharing.IsHeld(err) {
		t.Errorf("got %v", err)
	}
	if _, err := sharing.Open(old + ".absent"); sharing.IsHeld(err) || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestAFileCanBeRenamedWhileBelayReadsIt(t *testing.T) {
	t.Parallel()
	old, _ := newFiles(t)
	defer gittest.Must(sharing.Open(old)).Close()
	if err := os.Rename(old, old+"~"); err != nil {
		t.Error(err)
	}
}

func TestAReadOnlyFileSuchAsAPackIsReplacedAndRemoved(t *testing.T) {
	t.Parallel()
	old, replacement := newFiles(t)
	if err := errors.Join(os.Chmod(old, 0o444), os.Chmod(replacement, 0o444)); err != nil {
		t.Fatal(err)
	}
	root := gittest.Must(os.OpenRoot(filepath.Dir(old)))
	defer root.Close()
	if err := alter.ReplaceIn(root, "new", "old"); err != nil {
		t.Fatal(err)
	}
	expectContent(t, old, "new")

	if err := alter.Remove(old); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(old); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
