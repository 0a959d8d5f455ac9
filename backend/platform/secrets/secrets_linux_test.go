package secrets_test

import (
	"errors"
	"testing"

	"github.com/zalando/go-keyring"

	"belay/backend/git/gittest"
	"belay/backend/platform/secrets"
)

const (
	address = "https://models.example.com/v1"
	secret  = "a-test-key"
)

// expectKey asks a new store, as the next start of Belay would.
func expectKey(t *testing.T, address string, want secrets.Key) {
	t.Helper()
	if got := gittest.Must(new(secrets.Store).Get(t.Context(), address)); got != want {
		t.Errorf("%s: got %+v, want %+v", address, got, want)
	}
}

func TestWithNoKeyringAKeyIsHeldInMemory(t *testing.T) {
	if gittest.Rerun(t, `DBUS_SESSION_BUS_ADDRESS="unix:path=$HOME/no-bus" "$@"`) != "" {
		return
	}
	var store secrets.Store
	store.Set(t.Context(), address, secret)
	if got := gittest.Must(store.Get(t.Context(), address)); got != (secrets.Key{Secret: secret, MemoryOnly: true}) {
		t.Errorf("got %+v", got)
	}
	expectKey(t, address, secrets.Key{MemoryOnly: true})

	if err := store.Remove(t.Context(), address); err != nil {
		t.Errorf("a key in memory was not removed: %v", err)
	}
	if got := gittest.Must(store.Get(t.Context(), address)); got.Secret != "" {
		t.Errorf("got %+v", got)
	}
}

func TestAKeyThatTheKeyringKeepsIsNotCalledRemoved(t *testing.T) {
	keyring.MockInit()
	var store secrets.Store
	store.Set(t.Context(), address, secret)

	keyring.MockInitWithError(errors.New("the keyring is locked"))
	if err := store.Remove(t.Context(), address); !errors.Is(err, secrets.ErrNotRemoved) {
		t.Errorf("got %v", err)
	}
	if got := gittest.Must(store.Get(t.Context(), address)); got.Secret != secret {
		t.Errorf("got %+v", got)
	}
}
