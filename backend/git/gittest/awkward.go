package gittest

import (
	"bytes"
	_ "embed"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

//go:embed awkward-repos
var awkwardScript string

func runAwkward(t testing.TB, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "bash", append([]string{"-c", awkwardScript, "awkward-repos"}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("awkward-repos %q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// Awkward builds one of the repositories that `awkward-repos --list` describes.
func Awkward(t testing.TB, name string) Repo {
	t.Helper()
	dir := TempDir(t)
	runAwkward(t, dir, name)
	return Repo{T: t, Dir: filepath.Join(dir, name)}
}

// AwkwardNames lists the awkward repositories.
func AwkwardNames(t testing.TB) (names []string) {
	t.Helper()
	for line := range strings.Lines(runAwkward(t, "--list")) {
		names = append(names, strings.Fields(line)[0])
	}
	return names
}

// EachAwkward runs test in parallel on a fresh copy of every awkward repository.
func EachAwkward(t *testing.T, test func(t *testing.T, name string, repo Repo)) {
	t.Helper()
	SomeAwkward(t, func(string) bool { return true }, test)
}

// SomeAwkward runs test in parallel on a fresh copy of each awkward repository that is wanted.
func SomeAwkward(t *testing.T, wanted func(name string) bool, test func(t *testing.T, name string, repo Repo)) {
	t.Helper()
	for _, name := range AwkwardNames(t) {
		if !wanted(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name, Awkward(t, name))
		})
	}
}
