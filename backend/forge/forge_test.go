package forge_test

import (
	"testing"

	"belay/backend/forge/forgetest"
	"belay/backend/git/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func unobserved(forgetest.Exchange) {}

func TestGitHub(t *testing.T) {
	t.Parallel()
	forgetest.Run(t, func(t *testing.T) forgetest.Site { return forgetest.GitHub(t, unobserved) })
}

func TestGitLab(t *testing.T) {
	t.Parallel()
	forgetest.Run(t, func(t *testing.T) forgetest.Site { return forgetest.GitLab(t, unobserved) })
}
