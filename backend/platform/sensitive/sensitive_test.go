package sensitive_test

import (
	"errors"
	"testing"

	"belay/backend/git"
	"belay/backend/platform/sensitive"
)

func TestSecretNames(t *testing.T) {
	for path, want := range map[git.Path]bool{
		".env": true, "app/.ENV.Production": true, "prod.env": true, "deploy/id_ed25519": true, "tls/server.pem": true,
		"home/.aws/config": true, ".npmrc": true, "gcp/service-account-1.json": true,
		".env.example": false, "id_ed25519.pub": false, "environment.go": false, "build/setup": false, "secrets/store.go": false,
	} {
		if got := sensitive.IsSecret(path); got != want {
			t.Errorf("%s: secret is %v", path, got)
		}
	}
}

func TestPatterns(t *testing.T) {
	for typed, secret := range map[string]git.Path{
		"*.vault": "a/b/prod.VAULT", "private/": "app/private/a/b.txt", "/config/prod": "config/prod/db.yml",
		` config\prod.yml` + "\r": "config/prod.yml", "./keys/**": "keys/a/b", "pages/[id].ts": "pages/[id].ts",
	} {
		var pattern sensitive.Pattern
		err := pattern.UnmarshalText([]byte(typed))
		if patterns := (sensitive.Patterns{pattern}); err != nil || !patterns.IsSecret(secret) || patterns.IsSecret("app/config/prod/main.go") {
			t.Errorf("%q does not name just %s: %v", typed, secret, err)
		}
	}
	for _, typed := range []string{"!public.pem", "keys/[a"} {
		if err := new(sensitive.Pattern).UnmarshalText([]byte(typed)); !errors.Is(err, sensitive.ErrBadPattern) {
			t.Errorf("%q: got %v", typed, err)
		}
	}
}
