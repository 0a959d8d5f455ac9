// Package git reads a repository through the user's own git. Nothing in it
// changes one: that is the job of package write.
package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"belay/backend/git/internal/run"
)

// Repository is one worktree of a repository. It is safe for concurrent use.
type Repository struct {
	root, gitDir, commonDir string
	format                  ObjectFormat
	git                     run.Runner
}

// Open finds the worktree that holds path, which may be any file or folder in it.
func Open(ctx context.Context, path string) (*Repository, error) {
	dir, err := nearestFolder(path)
	if err != nil {
		return nil, err
	}
	runner := run.Reader(dir)
	var version errgroup.Group
	version.Go(func() error { return checkVersion(ctx, runner) })
	out, err := runner.Run(ctx, run.Command{Name: "rev-parse", Flags: []string{
		"--path-format=absolute", "--is-bare-repository", "--show-object-format",
		"--git-dir", "--git-common-dir", "--show-toplevel",
	}})
	if err := version.Wait(); err != nil {
		return nil, err
	}
	// Git prints the first four answers even when it has no worktree to name.
	answers := out.Records("\n")
	switch {
	case len(answers) == 4 && answers[0] == "false" && filepath.Base(answers[2]) == ".git":
		return Open(ctx, filepath.Dir(answers[2]))
	case len(answers) == 4:
		return nil, ErrBare.With("path", dir)
	case err != nil:
		return nil, err
	case len(answers) != 5:
		return nil, fmt.Errorf("git rev-parse: unexpected output %q", out.Stdout)
	}
	root := filepath.Clean(answers[4])
	return &Repository{
		root:      root,
		gitDir:    filepath.Clean(answers[2]),
		commonDir: filepath.Clean(answers[3]),
		format:    ObjectFormat(answers[1]),
		git:       run.Reader(root).Confined(),
	}, nil
}

func nearestFolder(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(absolute)
	if err != nil {
		return "", ErrFolderMissing.With("path", absolute).Detailed(err.Error())
	}
	if !info.IsDir() {
		return filepath.Dir(absolute), nil
	}
	return absolute, nil
}

var minimumVersion = []int{2, 39}

func checkVersion(ctx context.Context, runner run.Runner) error {
	out, err := runner.Run(ctx, run.Command{Name: "version"})
	if err != nil {
		return err
	}
	var major, minor int
	if _, err := fmt.Sscanf(out.Line(), "git version %d.%d", &major, &minor); err != nil {
		return fmt.Errorf("git version: unexpected output %q", out.Stdout)
	}
	if slices.Compare([]int{major, minor}, minimumVersion) < 0 {
		return ErrTooOld.With("found", fmt.Sprintf("%d.%d", major, minor),
			"needed", fmt.Sprintf("%d.%d", minimumVersion[0], minimumVersion[1]))
	}
	return nil
}

// Root is the worktree's top folder.
func (r *Repository) Root() string { return r.root }

// GitDir holds this worktree's HEAD, index and operation in progress.
func (r *Repository) GitDir() string { return r.gitDir }

// CommonDir holds what all worktrees share: objects, refs and config.
func (r *Repository) CommonDir() string { return r.commonDir }

// ObjectFormat is the hash function that names the repository's objects.
func (r *Repository) ObjectFormat() ObjectFormat { return r.format }

// WorktreeID names this worktree among its repository's, wherever it is moved.
// It is empty for the main one.
func (r *Repository) WorktreeID() string {
	if r.gitDir == r.commonDir {
		return ""
	}
	return filepath.Base(r.gitDir)
}

// WithLazyFetch returns a view in which a partial clone downloads the objects
// that a read needs, as it does in a terminal. It is for a person's own reads.
func (r *Repository) WithLazyFetch() *Repository { return r.withEnv("GIT_NO_LAZY_FETCH=0") }

// Borrowing returns a view that also finds objects in the folder dir.
func (r *Repository) Borrowing(dir string) *Repository {
	view := *r
	view.git = r.git.WithAlternates(dir)
	return &view
}

// WithIndex returns a view that reads the index from file.
func (r *Repository) WithIndex(file string) *Repository { return r.withEnv("GIT_INDEX_FILE=" + file) }

// AtGitDir returns a view of another worktree's HEAD and index, but not its files.
func (r *Repository) AtGitDir(gitDir string) *Repository {
	view := r.withEnv("GIT_DIR=" + gitDir)
	view.gitDir = gitDir
	return view
}

func (r *Repository) withEnv(variables ...string) *Repository {
	view := *r
	view.git = r.git.WithEnv(variables...)
	return &view
}

// Sibling returns another of the repository's worktrees, without starting git.
func (r *Repository) Sibling(w Worktree) *Repository {
	root := string(w.Path)
	return &Repository{root: root, gitDir: w.GitDir, commonDir: r.commonDir, format: r.format, git: run.Reader(root).Confined()}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
