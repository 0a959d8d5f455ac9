package policy_test

import (
	"testing"

	"belay/backend/agent/policy"
	"belay/backend/git"
)

func TestSecretNames(t *testing.T) {
	for path, want := range map[git.Path]bool{
		".env": true, "app/.ENV.Production": true, "prod.env": true, "deploy/id_ed25519": true, "tls/server.pem": true,
		"home/.aws/config": true, ".npmrc": true, "gcp/service-account-1.json": true,
		".env.example": false, "id_ed25519.pub": false, "environment.go": false, "build/setup": false, "secrets/store.go": false,
	} {
		if got := policy.IsSecret(path); got != want {
			t.Errorf("%s: secret is %v", path, got)
		}
	}
}

func TestEmailsAreRemoved(t *testing.T) {
	got := policy.WithoutEmails("Bump react@19.1, ask a.b+c@example.org\n\nSigned-off-by: Test User <test@localhost>")
	if want := "Bump react@19.1, ask [email]\n\nSigned-off-by: Test User [email]"; got != want {
		t.Errorf("got %q", got)
	}
}
