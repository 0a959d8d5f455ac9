package policy_test

import (
	"testing"

	"belay/backend/agent/policy"
)

func TestEmailsAreRemoved(t *testing.T) {
	got := policy.WithoutEmails("Bump react@19.1, ask a.b+c@example.org\n\nSigned-off-by: Test User <test@localhost>")
	if want := "Bump react@19.1, ask [email]\n\nSigned-off-by: Test User [email]"; got != want {
		t.Errorf("got %q", got)
	}
}
