package git_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/internal/run"
)

// readWithEachReader makes every reader start git, also through the readers that it uses.
func readWithEachReader(ctx context.Context, repo *git.Repository, head git.Hash) error {
	var errs []error
	note := func(_ any, err error) { errs = append(errs, err) }
	note(repo.Config(ctx, "^user"))
	note(repo.ChangedFiles(ctx, "", head))
	note(repo.Commit(ctx, "HEAD"))
	note(repo.MessageToCommit(ctx, head))
	note(repo.StashedFiles(ctx, "HEAD"))
	note(repo.Index(ctx))
	note(repo.Submodules(ctx))
	note(repo.Tree(ctx, head))
	note(repo.Stop(ctx))
	note(repo.Refs(ctx))
	note(repo.Sync(ctx, ""))
	note(repo.Status(ctx))
	return errors.Join(errs...)
}

func TestEveryReaderOfAViewRunsGitInItsEnvironment(t *testing.T) {
	repo := gittest.Awkward(t, "diverged")
	repo.Sh(`git worktree add -q .git/linked other
		git rev-parse HEAD | tee .git/CHERRY_PICK_HEAD >.git/worktrees/linked/CHERRY_PICK_HEAD
		cp .git/index .git/copy; mkdir .git/borrowed`)
	head := git.Hash(repo.Sh("git rev-parse HEAD"))
	plain := repo.Open()
	linked := gittest.Must(plain.Worktrees(t.Context()))[1]
	scratch := gittest.Must(plain.NewScratch())
	defer scratch.Close()

	borrowed := filepath.Join(plain.GitDir(), "borrowed")
	index := filepath.Join(plain.GitDir(), "copy")
	log := filepath.Join(t.TempDir(), "log")
	wrapGit(t, repo, `echo "$(pwd -P)|$(env | grep ^GIT_ | tr '\n' '|')" >>'`+log+`'; exec "$git" "$@"`)

	for _, c := range []struct {
		name string
		view *git.Repository
		want []string
	}{
		{"Borrowing", plain.Borrowing(borrowed), []string{"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + run.Quote(borrowed)}},
		{"WithIndex", plain.WithIndex(index), []string{"GIT_INDEX_FILE=" + index}},
		{"WithLazyFetch", plain.WithLazyFetch(), []string{"GIT_NO_LAZY_FETCH=0"}},
		{"AtGitDir", plain.AtGitDir(linked.GitDir), []string{repo.Dir, "GIT_DIR=" + linked.GitDir}},
		{"Sibling", plain.Sibling(linked), []string{string(linked.Path)}},
		{"a view of a view", plain.WithLazyFetch().WithIndex(index), []string{"GIT_NO_LAZY_FETCH=0", "GIT_INDEX_FILE=" + index}},
		{"NewScratch", scratch.Repository, []string{"GIT_OBJECT_DIRECTORY=" + scratch.ObjectDir(), "GIT_INDEX_FILE=" + scratch.File()}},
		{"For", scratch.For(plain.Sibling(linked)).Repository, []string{string(linked.Path), "GIT_OBJECT_DIRECTORY=" + scratch.ObjectDir()}},
		{"the original, after those", plain, []string{repo.Dir, "GIT_NO_LAZY_FETCH=1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			defer os.Remove(log)
			if err := readWithEachReader(t.Context(), c.view, head); err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(gittest.Must(os.ReadFile(log)))) {
				for _, want := range c.want {
					if !slices.Contains(strings.Split(line, "|"), want) {
						t.Fatalf("git ran without %s: %s", want, line)
					}
				}
			}
		})
	}
}

func TestAViewOfAnotherWorktreeReadsThatOnesStateFiles(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	repo.Sh(`git worktree add -q -b side .git/linked HEAD~1; cd .git/linked
		git commit -q --allow-empty -m Side; git merge -q --no-commit main 2>&1`)
	plain := repo.Open()
	linked := gittest.Must(plain.Worktrees(t.Context()))[1]
	for name, view := range map[string]*git.Repository{"AtGitDir": plain.AtGitDir(linked.GitDir), "Sibling": plain.Sibling(linked)} {
		if got := gittest.Must(view.Status(t.Context())).Operation; got != git.Merging {
			t.Errorf("%s: the operation is %q", name, got)
		}
		if got := gittest.Must(view.CurrentBranch(t.Context())); got != git.BranchRef("side") {
			t.Errorf("%s: the branch is %s", name, got)
		}
		if !gittest.Must(view.Worktrees(t.Context()))[1].Current {
			t.Errorf("%s: the linked worktree is not the current one", name)
		}
		if got := view.IndexFile(); got != filepath.Join(linked.GitDir, "index") {
			t.Errorf("%s: the index is %s", name, got)
		}
	}
	if got := gittest.Must(plain.Status(t.Context())).Operation; got != "" {
		t.Errorf("the main worktree's operation is %q", got)
	}
}
