package git_test

import (
	"errors"
	"strings"
	"testing"

	"belay/backend/git"
)

func TestAMaskHidesOnlyCredentialsAndOutlastsAnEdit(t *testing.T) {
	for stored, shown := range map[git.Address]git.Address{
		"ssh://git@host:22/old.git":         "ssh://git@host:22/old.git",
		"git@host:old.git":                  "git@host:old.git",
		"../me@work/old":                    "../me@work/old",
		"file:///home/me@work/old":          "file:///home/me@work/old",
		"https://host/old.git":              "https://host/old.git",
		"https://token@host/old.git":        "https://***@host/old.git",
		"https://me:a/b@c@host/old.git":     "https://***@host/old.git",
		"https://me:what?@host/old.git":     "https://***@host/old.git",
		"ssh://me:secret@host/old.git":      "ssh://***@host/old.git",
		"https://host/old.git?key=me@there": "https://host/old.git?***",
	} {
		if got := stored.Masked(); got != shown {
			t.Errorf("%s is shown as %s, want %s", stored, got, shown)
		}
		rename := func(a git.Address) git.Address { return git.Address(strings.Replace(string(a), "old", "new", 1)) }
		if got, err := rename(shown).Unmasked(stored); got != rename(stored) || err != nil {
			t.Errorf("%s becomes %s, %v", stored, got, err)
		}
	}
}

func TestCredentialsDoNotFollowAMaskToAnotherServer(t *testing.T) {
	for _, typed := range []git.Address{"https://***@other/a.git", "http://***@host/a.git", "https://***@host:8443/a.git"} {
		if got, err := typed.Unmasked("https://token@host/a.git"); !errors.Is(err, git.ErrMaskMoved) {
			t.Errorf("%s becomes %s, %v", typed, got, err)
		}
	}
}
