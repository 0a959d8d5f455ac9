//go:build system

package secrets_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"belay/backend/git/gittest"
	"belay/backend/platform/secrets"
)

// A connection to the session bus lasts as long as its process, so each test has
// a process of its own.
func TestSystemKeysAreKeptInGnomeKeyring(t *testing.T) {
	home := gittest.Rerun(t, `dbus-run-session -- sh -ec '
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
	if err := store.Remove(t.Context(), address+"/removed"); err != nil {
		t.Fatal(err)
	}
	expectKey(t, address, secrets.Key{Secret: secret})
	expectKey(t, address+"/removed", secrets.Key{})

	// Every later release must find an entry that is stored so.
	if err := keyring.Set("Belay", "https://stored.example.com/v1", "stored"); err != nil {
		t.Fatal(err)
	}
	expectKey(t, "https://stored.example.com/v1", secrets.Key{Secret: "stored"})
}
