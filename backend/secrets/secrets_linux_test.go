package secrets_test

import (
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"belay/backend/gittest"
	"belay/backend/secrets"
)

const (
	address = "https://models.example.com/v1"
	secret  = "a-test-key"
)

// isolated runs the calling test again in a process with a home of its own,
// since the connection to the session bus lasts as long as a process. It returns
// that home, or "" in the new process.
func isolated(t *testing.T, script string) (home string) {
	t.Helper()
	if os.Getenv("BELAY_TEST_ISOLATED") != "" {
		return ""
	}
	home = t.TempDir()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script, "sh", os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = []string{"BELAY_TEST_ISOLATED=1", "PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return home
}

// expectKey asks a new store, as the next start of Belay would.
func expectKey(t *testing.T, address string, want secrets.Key) {
	t.Helper()
	if got := gittest.Must(new(secrets.Store).Get(t.Context(), address)); got != want {
		t.Errorf("%s: got %+v, want %+v", address, got, want)
	}
}

func TestKeysAreKeptInGnomeKeyring(t *testing.T) {
	home := isolated(t, `dbus-run-session -- sh -ec '
		printf password | gnome-keyring-daemon --unlock --components=secrets
		gnome-keyring-daemon --start --components=secrets
		"$@"' sh "$@"`)
	if home != "" {
		keyring := gittest.Must(fs.ReadFile(os.DirFS(home), ".local/share/keyrings/login.keyring"))
		if strings.Contains(string(keyring), secret) {
			t.Error("the key is on disk as plain text")
		}
		return
	}

	var store secrets.Store
	store.Set(t.Context(), address, secret)
	store.Set(t.Context(), address+"/removed", secret)
	store.Set(t.Context(), address+"/removed", "")
	expectKey(t, address, secrets.Key{Secret: secret})
	expectKey(t, address+"/removed", secrets.Key{})
}

func TestWithNoKeyringAKeyIsHeldInMemory(t *testing.T) {
	if isolated(t, `DBUS_SESSION_BUS_ADDRESS="unix:path=$HOME/no-bus" "$@"`) != "" {
		return
	}
	var store secrets.Store
	store.Set(t.Context(), address, secret)
	if got := gittest.Must(store.Get(t.Context(), address)); got != (secrets.Key{Secret: secret, MemoryOnly: true}) {
		t.Errorf("got %+v", got)
	}
	expectKey(t, address, secrets.Key{MemoryOnly: true})
}
