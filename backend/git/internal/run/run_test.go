package run_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/fault"
	"belay/backend/git/gittest"
	"belay/backend/git/internal/run"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestAValueNeverBecomesAnOption(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	before := repo.Bytes()
	for _, command := range []run.Command{
		{Name: "log", Operands: []string{"--output=written"}},
		{Name: "log", Operands: []string{""}},
		{Name: "log", Paths: []string{""}},
	} {
		if _, err := run.Writer(repo.Dir).Run(t.Context(), command); !errors.Is(err, run.ErrUnsafeValue) {
			t.Errorf("%+v: got %v", command, err)
		}
	}
	repo.ExpectState("after the refusals", before, repo.Bytes())
}

func TestPathsAreLiteralAndNoPathsIsNotEverything(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh("touch a.txt '*.txt' -- --all && git add -A")
	reader := run.Reader(repo.Dir)
	out := gittest.Must(reader.Run(t.Context(), run.Command{Name: "ls-files", Paths: []string{"*.txt", "--all"}}))
	if got := out.Line(); got != "*.txt\n--all" {
		t.Errorf("got %q", got)
	}
	if out, err := reader.Run(t.Context(), run.Command{Name: "ls-files", Paths: []string{}}); err == nil {
		t.Errorf("an empty list matched %q", out.Stdout)
	}
}

func TestInheritedVariablesCannotRedirectGit(t *testing.T) {
	repo, other := gittest.WithCommits(t, 1), gittest.WithCommits(t, 2)
	t.Setenv("GIT_DIR", filepath.Join(other.Dir, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(other.Dir, ".git", "index"))
	t.Setenv("GIT_CONFIG_PARAMETERS", "not valid")
	out := gittest.Must(run.Reader(repo.Dir).Run(t.Context(), run.Command{Name: "ls-files"}))
	if got := out.Line(); got != "1.txt\ncount.txt" {
		t.Errorf("got %q", got)
	}
}

func TestOutputIsCapped(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh("git config alias.flood '!yes'")
	out, err := run.Reader(repo.Dir).Run(t.Context(), run.Command{Name: "flood", MaxOutput: 1000})
	if !errors.Is(err, run.ErrOutputTooLarge) || len(out.Stdout) != 1000 {
		t.Errorf("got %d bytes and %v", len(out.Stdout), err)
	}
}

func TestACommandHasATimeLimit(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh("git config alias.hang '!sleep 600'")
	_, err := run.Reader(repo.Dir).Run(t.Context(), run.Command{Name: "hang", Timeout: 50 * time.Millisecond})
	if !errors.Is(err, run.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestGitNeverReadsOurInput(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`git config alias.input '!test /dev/stdin -ef /dev/null'`)
	if _, err := run.Reader(repo.Dir).Run(t.Context(), run.Command{Name: "input"}); err != nil {
		t.Error(err)
	}
}

func TestAFailureIsTypedAndKeepsGitsOutput(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	repo.Sh("touch .git/index.lock")
	_, err := run.Writer(repo.Dir).Run(t.Context(), run.Command{Name: "add", Flags: []string{"--all"}})
	if !errors.Is(err, run.ErrLocked) || !strings.Contains(fault.From(err).Detail, "index.lock") {
		t.Errorf("got %#v", err)
	}
	if err := os.RemoveAll(repo.Dir); err != nil {
		t.Fatal(err)
	}
	if _, err := run.Reader(repo.Dir).Run(t.Context(), run.Command{Name: "status"}); !errors.Is(err, run.ErrFolderMissing) {
		t.Errorf("got %v", err)
	}
}

func TestAShownCommandCanBePastedIntoAShell(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	const value = `it's $HOME; "quoted" *`
	repo.Sh(run.Command{Name: "config", Operands: []string{"test.value", value}}.String())
	repo.Expect("git config test.value", value)
}
