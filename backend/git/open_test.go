package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestOpenFindsTheWorktreeFromAnywhereInIt(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	repo.Write("deep/er/file.txt", "")
	for _, path := range []string{".", "deep/er", "deep/er/file.txt", ".git", ".git/refs"} {
		if root := repo.At(path).Open().Root(); root != repo.Dir {
			t.Errorf("from %s: got %s", path, root)
		}
	}
}

func expectOpenError(t *testing.T, path string, want error) {
	t.Helper()
	_, err := git.Open(t.Context(), path)
	if !errors.Is(err, want) || strings.Contains(err.Error(), "{{") {
		t.Errorf("got %v, want %#v", err, want)
	}
}

func TestOpenNamesWhatIsWrongWithAFolder(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh("git init -q --bare bare.git")
	expectOpenError(t, t.TempDir(), git.ErrNotARepository)
	expectOpenError(t, repo.At("bare.git").Dir, git.ErrBare)
	expectOpenError(t, repo.At("missing").Dir, git.ErrFolderMissing)
}

func TestARepositoryThatMovesWhileItIsOpenIsNamed(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]error{
		"mv shop moved":             git.ErrFolderMissing,
		"mv shop moved; mkdir shop": git.ErrNotARepository,
	} {
		parent := gittest.New(t)
		parent.Sh("git init -q shop")
		shop := parent.At("shop").Open()
		parent.Sh(script)
		_, err := shop.Status(t.Context())
		if !errors.Is(err, want) || !strings.HasPrefix(err.Error(), shop.Root()+" ") {
			t.Errorf("%s: got %v, want %#v", script, err, want)
		}
	}
}

// wrapGit puts a script in git's place. It finds the real one in $git.
func wrapGit(t *testing.T, repo gittest.Repo, script string) {
	t.Helper()
	repo.Hook("git", "git='"+repo.Sh("command -v git")+"'\n"+script)
	t.Setenv("PATH", filepath.Join(repo.Dir, ".git", "hooks")+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestOpenRefusesARepositoryThatGitDistrusts(t *testing.T) {
	repo := gittest.New(t)
	wrapGit(t, repo, `GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "$git" "$@"`)
	expectOpenError(t, repo.Dir, git.ErrDubiousOwnership)
}

func TestOpenRefusesAnOldGit(t *testing.T) {
	repo := gittest.New(t)
	wrapGit(t, repo, "echo git version 2.38.1")
	expectOpenError(t, repo.Dir, git.ErrTooOld)
}

func TestOpenSaysThatGitIsMissing(t *testing.T) {
	repo := gittest.New(t)
	t.Setenv("PATH", t.TempDir())
	expectOpenError(t, repo.Dir, git.ErrNotInstalled)
}

func TestResolveGivesOnlyCommits(t *testing.T) {
	t.Parallel()
	repo := gittest.Awkward(t, "same-name")
	reader := repo.Open()
	for typed, meant := range map[git.Revision]string{"HEAD~1": "HEAD~1", "--hard": "refs/heads/--hard"} {
		repo.Expect("git rev-parse "+meant, string(gittest.Must(reader.Resolve(t.Context(), " "+typed+"\n"))))
	}
	blob := git.Revision(repo.Sh("git rev-parse HEAD:README.md"))
	for _, typed := range []git.Revision{"", "--output=x", "HEAD:README.md", blob, "^HEAD", "HEAD~1..HEAD", "HEAD~99", "a\x00b"} {
		if id, err := reader.Resolve(t.Context(), typed); !errors.Is(err, git.ErrUnknownRevision) {
			t.Errorf("%q: got %q and %v", typed, id, err)
		}
	}
}
