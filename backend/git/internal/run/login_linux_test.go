package run_test

import (
	"os"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/internal/run"
)

func TestFromADesktopLauncherAHookHasTheLoginShellsPath(t *testing.T) {
	if gittest.Rerun(t, `mkdir ~/tools; printf '#!/bin/sh\necho found npx' >~/tools/npx; chmod +x ~/tools/npx
		echo 'echo Welcome; PATH=~/tools:$PATH' >~/.bash_profile; SHELL=/bin/bash "$@"`) != "" {
		return
	}
	_ = os.Unsetenv("TERM")
	repo := gittest.New(t)
	repo.Hook("pre-commit", "npx")
	out := gittest.Must(run.Writer(repo.Dir).Run(t.Context(), run.Command{Name: "commit", Flags: []string{"--allow-empty", "-mx"}}))
	if !strings.Contains(out.Stderr, "found npx") {
		t.Errorf("got %q", out.Stderr)
	}
}
