//go:build unix

package desktop_test

import (
	"os"
	"path/filepath"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/platform/desktop"
)

func TestATerminalRunsTheSetUpAndThenTheAgent(t *testing.T) {
	tools := gittest.Repo{T: t, Dir: t.TempDir()}
	tools.Sh(`mkdir "it's \$here"; printf '#!/bin/sh\n"$2"\n' >terminal; printf '#!/bin/sh\necho "agent $KEY" >>log\n' >opencode
		printf '#!/bin/sh\nmv log ../log\n' >shell; chmod +x terminal opencode shell`)
	t.Setenv("PATH", tools.Dir+":"+os.Getenv("PATH"))
	t.Setenv("SHELL", filepath.Join(tools.Dir, "shell"))
	for setUp, want := range map[string]string{
		`export KEY='a b'; echo ready >log`: "ready\nagent a b",
		`echo failed >log; false`:           "failed",
	} {
		start := desktop.Start{SetUp: setUp, Agent: "opencode"}
		if err := desktop.OpenTerminal(t.Context(), "terminal", filepath.Join(tools.Dir, "it's $here"), start); err != nil {
			t.Fatal(err)
		}
		tools.AwaitFile("log")
		tools.Expect("cat log; rm log", want)
	}
}
