//go:build unix

package login_test

import (
	"os"
	"path/filepath"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/platform/login"
)

// withProfile runs the test again as if from a desktop launcher, and reports whether this
// is that process.
func withProfile(t *testing.T, profile string) bool {
	t.Helper()
	return gittest.Rerun(t, "cat >~/.bash_profile <<'PROFILE'\n"+profile+"\nPROFILE\nSHELL=/bin/bash \"$@\"") == ""
}

func TestWhatAProfileSetsIsKnownAndWhatItPrintsIsNot(t *testing.T) {
	if !withProfile(t, `printf 'Welcome A=b'; trap 'echo Bye=now' EXIT
		export NOTE=$'two\nlines=too'; PATH=.:~/tools:$PATH; cd /
		mkdir ~/tools; touch ~/tools/npx; chmod +x ~/tools/npx`) {
		return
	}
	login.Start()
	login.Wait(t.Context())

	for name, want := range map[string]string{"NOTE": "two\nlines=too", "Bye": "", "PWD": os.Getenv("PWD")} {
		if got := login.Getenv(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if _, isSet := os.LookupEnv("NOTE"); isSet {
		t.Error("the process's own environment was changed")
	}
	tools := filepath.Join(os.Getenv("HOME"), "tools")
	t.Chdir(tools)
	if got := gittest.Must(login.LookPath("npx")); got != filepath.Join(tools, "npx") {
		t.Errorf("got %q", got)
	}
}

func TestTheShellIsAskedOnceUntilARestart(t *testing.T) {
	if !withProfile(t, `printf x >>~/runs; export RUNS=$(cat ~/runs)`) {
		return
	}
	for i, begin := range []func(){login.Start, login.Start, login.Restart} {
		begin()
		login.Wait(t.Context())
		if got, want := login.Getenv("RUNS"), []string{"x", "x", "xx"}[i]; got != want || login.IsPending() {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAProfileThatFailsLeavesWhatWasInherited(t *testing.T) {
	if !withProfile(t, `PATH=/nowhere; exit 1`) {
		return
	}
	login.Start()
	login.Wait(t.Context())
	if got := login.Getenv("PATH"); got != os.Getenv("PATH") {
		t.Errorf("got %q", got)
	}
}

func TestAProfileThatHandsOverToAnotherShellStillCounts(t *testing.T) {
	if !withProfile(t, `export NOTE=set; case $- in *i*) exec sh ;; esac`) {
		return
	}
	login.Start()
	login.Wait(t.Context())
	if got := login.Getenv("NOTE"); got != "set" {
		t.Errorf("got %q", got)
	}
}

func TestASlowProfileCountsOnceItEnds(t *testing.T) {
	t.Parallel()
	if !withProfile(t, `until [ -e ~/go-on ]; do sleep 0.05; done; export NOTE=late`) {
		return
	}
	login.Start()
	login.Wait(t.Context())
	gittest.Repo{T: t, Dir: os.Getenv("HOME")}.Write("go-on", "")
	gittest.Await(t, "the variable", func() bool { return login.Getenv("NOTE") == "late" })
}

func TestStopEndsAProfileThatHangs(t *testing.T) {
	if !withProfile(t, `echo $$ >~/new; mv ~/new ~/shell; sleep 1000`) {
		return
	}
	home := gittest.Repo{T: t, Dir: os.Getenv("HOME")}
	login.Start()
	home.AwaitFile("shell")
	login.Stop()
	home.Expect("kill -0 $(cat shell) 2>/dev/null || echo ended", "ended")
}
