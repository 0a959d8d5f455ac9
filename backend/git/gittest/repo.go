// Package gittest builds real repositories for tests, and describes them without
// the help of the code under test.
package gittest

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/git"
)

// Main runs a package's tests apart from the developer's own git settings.
func Main(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			_ = os.Unsetenv(name)
		}
	}
	data := Must(os.MkdirTemp("", "belay-data-"))
	defer os.RemoveAll(data)
	for name, value := range map[string]string{
		"XDG_DATA_HOME":          data,
		"GIT_CONFIG_GLOBAL":      "/dev/null",
		"GIT_CONFIG_NOSYSTEM":    "1",
		"XDG_CONFIG_HOME":        os.DevNull,
		"TERM":                   "xterm",
		"GIT_DEFAULT_REF_FORMAT": cmp.Or(os.Getenv("BELAY_TEST_REF_FORMAT"), "files"),
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// Repo is a repository in a temporary folder.
type Repo struct {
	T   testing.TB
	Dir string
}

// New returns a repository with no commits.
func New(t testing.TB) Repo {
	t.Helper()
	repo := Repo{T: t, Dir: TempDir(t)}
	// Maintenance would run in the background, under the test.
	repo.Sh(`git init -q -b main --template=; git config maintenance.auto false
		git config user.name 'Test User'; git config user.email test@example.com`)
	return repo
}

// WithCommits returns a repository whose nth commit, "Commit n", writes n to
// count.txt and adds n.txt.
func WithCommits(t testing.TB, count int) Repo {
	t.Helper()
	repo := New(t)
	repo.Sh(fmt.Sprintf(`for n in $(seq %d); do echo $n | tee count.txt >$n.txt; git add -A; git commit -qm "Commit $n"; done`, count))
	return repo
}

// TempDir returns a new folder, by the path that git would give it.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// At returns another worktree or repository, given its path from this one.
func (r Repo) At(path string) Repo { return Repo{T: r.T, Dir: filepath.Join(r.Dir, path)} }

// Sh runs a script in the repository, as a user would in a terminal, and returns
// its output without the last newline.
func (r Repo) Sh(script string) string {
	r.T.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(r.T.Context(), "bash", "-euc", script)
	cmd.Dir = r.Dir
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), "GIT_EDITOR=true")
	out, err := cmd.Output()
	if err != nil {
		r.T.Fatalf("%s: %v\n%s%s", script, err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Expect fails the test unless a script prints want.
func (r Repo) Expect(script, want string) {
	r.T.Helper()
	if got := r.Sh(script); got != want {
		r.T.Errorf("%s\n got: %q\nwant: %q", script, got, want)
	}
}

// Write creates or replaces a file.
func (r Repo) Write(path, content string) {
	r.T.Helper()
	file := filepath.Join(r.Dir, path)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		r.T.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
		r.T.Fatal(err)
	}
}

// Hook installs a shell script as one of git's hooks.
func (r Repo) Hook(name, script string) {
	r.T.Helper()
	// A shell writes it. A file that this process has open for writing leaks into
	// the forks of parallel tests, and then cannot be run.
	r.Sh(fmt.Sprintf("mkdir -p .git/hooks; cat >.git/hooks/%s <<'HOOK'\n#!/bin/sh\n%s\nHOOK\nchmod +x .git/hooks/%[1]s", name, script))
}

// Open opens the repository for reading.
func (r Repo) Open() *git.Repository {
	r.T.Helper()
	return Must(git.Open(r.T.Context(), r.Dir))
}

// CollectGarbage makes git forget all that no ref or index reaches.
func (r Repo) CollectGarbage() {
	r.T.Helper()
	// Expiring the reflog of refs/stash would drop the user's older stashes.
	r.Sh(`for ref in $(git rev-parse -q --verify HEAD >/dev/null && echo HEAD; git for-each-ref --format='%(refname)' refs/heads refs/remotes); do
			if git reflog exists $ref; then git reflog expire --expire=now $ref; fi
		done
		git -c core.hooksPath=/dev/null gc -q --prune=now`)
}

// Must returns value, and panics on an error that the test does not expect.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("%v\n%#v", err, err))
	}
	return value
}
