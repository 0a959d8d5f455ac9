//go:build unix

package run_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/internal/run"
	"belay/backend/platform/login"
)

// fromLauncher runs the test again as if from a desktop launcher, after a script has set up
// its home. It reports whether this is that process.
func fromLauncher(t *testing.T, setUp string) bool {
	t.Helper()
	if gittest.Rerun(t, "mkdir ~/tools\n"+setUp+"\nchmod +x ~/tools/*; SHELL=/bin/bash \"$@\"") != "" {
		return false
	}
	_ = os.Unsetenv("TERM")
	return true
}

func TestFromADesktopLauncherAHookHasTheLoginShellsPath(t *testing.T) {
	if !fromLauncher(t, `printf '#!/bin/sh\necho found npx' >~/tools/npx; echo 'echo Welcome; PATH=~/tools:$PATH' >~/.bash_profile`) {
		return
	}
	repo := gittest.New(t)
	repo.Hook("pre-commit", "npx")
	out := gittest.Must(run.Writer(repo.Dir).Run(t.Context(), run.Command{Name: "commit", Flags: []string{"--allow-empty", "-mx"}}))
	if !strings.Contains(out.Stderr, "found npx") {
		t.Errorf("got %q", out.Stderr)
	}
}

func TestAReadUsesTheLoginShellsGitAndFiltersButHistoryDoesNotWaitForThem(t *testing.T) {
	if !fromLauncher(t, `printf '#!/bin/sh\ncat' >~/tools/large-files
		printf '#!/bin/sh\necho newer git >&2; exec %s "$@"' "$(command -v git)" >~/tools/git
		echo 'until [ -e ~/go-on ]; do sleep 0.01; done; PATH=~/tools:$PATH; export GIT_DIR=/elsewhere' >~/.bash_profile`) {
		return
	}
	repo := gittest.WithCommits(t, 1)
	repo.Sh(`git config filter.large.clean large-files; git config filter.large.required true
		echo '*.txt filter=large' >.gitattributes; touch count.txt`)
	login.Start()

	gittest.Must(repo.Open().Refs(t.Context()))
	if !login.IsPending() {
		t.Fatal("opening the repository waited for the shell")
	}

	if err := os.WriteFile(filepath.Join(os.Getenv("HOME"), "go-on"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	out := gittest.Must(run.Reader(repo.Dir).Run(t.Context(), run.Command{Name: "status", Flags: []string{"--short"}}))
	if out.Line() != "?? .gitattributes" || !strings.Contains(out.Stderr, "newer git") {
		t.Errorf("got %q, %q", out.Stdout, out.Stderr)
	}
}

func TestAGitThatIsTooOldGivesWayToTheLoginShells(t *testing.T) {
	if !fromLauncher(t, `printf '#!/bin/sh\necho git version 2.30.1' >~/tools/git
		echo "PATH='$PATH'; sleep 0.2" >~/.bash_profile`) {
		return
	}
	repo := gittest.New(t)
	t.Setenv("PATH", filepath.Join(os.Getenv("HOME"), "tools"))
	login.Start()
	if got := repo.Open().Root(); got != repo.Dir {
		t.Errorf("got %q", got)
	}
}
