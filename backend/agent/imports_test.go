package agent_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// readers are all the packages of Belay that an agent's code may link. None has
// a command that changes a repository, or a way to run a plan.
var readers = []string{
	"fault", "git", "git/internal/catfile", "git/internal/run", "message", "plan",
	"platform/disk", "platform/login", "platform/proxy", "platform/sensitive", "platform/sharing", "platform/spelling",
	"view/branches", "view/diff", "view/graph", "view/history", "view/probe", "view/worktrees",
}

func TestAgentsCannotReachAWrite(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := strings.Fields(string(out))
	if !slices.Contains(packages, "belay/backend/agent/tools") {
		t.Fatalf("the tools are not among %q", packages)
	}
	for _, name := range packages {
		inner := strings.TrimPrefix(name, "belay/backend/")
		if strings.HasPrefix(name, "belay/") && !strings.HasPrefix(inner, "agent") && !slices.Contains(readers, inner) {
			t.Errorf("agent/ links %s", name)
		}
	}
}
