package policy_test

import (
	"testing"

	"belay/backend/agent/policy"
)

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"Bump react@19.1, ask a.b+c@example.org":          "Bump react@19.1, ask [email]",
		"Signed-off-by: Test User <test@localhost>":       "Signed-off-by: Test User [email]",
		"Use postgres://app:hunter2@db/main":              "Use postgres://app:[REDACTED]@db/main",
		"Use postgres://app:${PASSWORD}@db/main":          "Use postgres://app:${PASSWORD}@db/main",
		"Revert 5f3c1d0a9b8e7f6a5b4c3d2e1f0a9b8c7d6e5f4a": "Revert 5f3c1d0a9b8e7f6a5b4c3d2e1f0a9b8c7d6e5f4a",
	} {
		if got := policy.Redact(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
