package run_test

import (
	"testing"

	"belay/backend/git/internal/run"
)

func TestWhatGitPrintsIsShownWithoutCredentials(t *testing.T) {
	for printed, want := range map[string]string{
		"To https://token@host/a.git":                           "To https://host/a.git",
		"git remote add origin https://me:a/b@c@host/a.git":     "git remote add origin https://host/a.git",
		"git remote add origin 'https://me:what?@host/a.git'":   "git remote add origin 'https://host/a.git'",
		"git remote add origin ssh://me:secret@host/a.git":      "git remote add origin ssh://host/a.git",
		"unable to access 'https://host/a.git?token=x/': 500":   "unable to access 'https://host/a.git?***': 500",
		"From https://host:8443/a?key=me@there\n * [new] main":  "From https://host:8443/a?***\n * [new] main",
		"To ssh://git@host:22/a.git":                            "To ssh://git@host:22/a.git",
		"404 https://host/@scope/name@1.0":                      "404 https://host/@scope/name@1.0",
		"remote:   https://host/a/merge_requests/new?branch=me": "remote:   https://host/a/merge_requests/new?branch=me",
	} {
		if got := run.WithoutCredentials(printed); got != want {
			t.Errorf("%q is shown as %q, want %q", printed, got, want)
		}
	}
}
