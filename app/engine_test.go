package app

import (
	"os"
	"testing"
)

func TestEngineOptionsYieldToTheUsersAndAreTakenBack(t *testing.T) {
	const users, ours = "JSC_useDFGJIT", "JSC_useCodeCache"
	t.Setenv(users, "true")
	t.Setenv(ours, "")
	if err := os.Unsetenv(ours); err != nil {
		t.Fatal(err)
	}

	restore := tuneEngine()
	if os.Getenv(users) != "true" || os.Getenv(ours) != "false" {
		t.Errorf("while the web view starts, they are %q and %q", os.Getenv(users), os.Getenv(ours))
	}
	restore()
	if _, isLeft := os.LookupEnv(ours); isLeft || os.Getenv(users) != "true" {
		t.Errorf("afterwards, they are %q and %q", os.Getenv(users), os.Getenv(ours))
	}
}
