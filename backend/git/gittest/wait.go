package gittest

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// patience bounds a wait for what takes a few seconds at most on an idle machine.
// It measures nothing: it turns a test that would hang into one that fails.
const patience = 2 * time.Minute

// Await returns once holds is true, and fails the test if it never is. The
// failure names what was awaited.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.After(patience)
	for !holds() {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-deadline:
			t.Fatalf("gave up waiting for %s after %v", what, patience)
		}
	}
}

// Receive returns the next value from a channel, and fails the test if none comes.
func Receive[T any](t testing.TB, what string, values <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-values:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s after %v", what, patience)
	}
	return value
}

// AwaitFile returns once another process has made a file, or the test has ended.
func (r Repo) AwaitFile(path string) {
	r.T.Helper()
	Await(r.T, "the file "+path, func() bool {
		_, err := os.Stat(filepath.Join(r.Dir, path))
		return err == nil || r.T.Context().Err() != nil
	})
}
