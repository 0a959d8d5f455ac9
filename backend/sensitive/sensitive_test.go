package sensitive_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/sensitive"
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
