package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"belay/backend/git/internal/run"
	"belay/backend/platform/login"
)

// Open finds the worktree that holds path, which may be any file or folder in it.
func Open(ctx context.Context, path string) (*Repository, error) {
	isEarly := login.IsPending()
	repo, err := open(ctx, path)
	if err != nil && isEarly && !errors.Is(err, ErrFolderMissing) && !errors.Is(err, ErrNotARepository) {
		login.Wait(ctx) // the git and the config that the user has in a terminal may do better
		return open(ctx, path)
	}
	return repo, err
}

// OpenProject is [Open] for a folder that a person has chosen to look at. A project that is
// a bare repository with worktrees beside it opens in the one that is on its default branch.
func OpenProject(ctx context.Context, path string) (*Repository, error) {
	repo, err := Open(ctx, path)
	if !errors.Is(err, ErrBare) && !errors.Is(err, ErrNotARepository) {
		return repo, err
	}
	if hidden := filepath.Join(path, ".bare"); IsGitDir(hidden) {
		path = hidden
	}
	runner := run.Reader(path)
	listed, _ := runner.Run(ctx, run.Command{Name: "worktree list", Flags: []string{"--porcelain", "-z"}}) // err says why not
	head, _ := runner.Run(ctx, run.Command{Name: "symbolic-ref", Operands: []string{"HEAD"}})              // any worktree will then do
	var chosen Path
	for _, record := range listed.Records("\x00\x00") {
		w, isBare := parseWorktree(record, "")
		isThere := !isBare && exists(filepath.Join(string(w.Path), ".git"))
		if isThere && (chosen == "" || w.Head.Branch == RefName(head.Line())) {
			chosen = w.Path
		}
	}
	if chosen == "" {
		return nil, err
	}
	return Open(ctx, string(chosen))
}

func open(ctx context.Context, path string) (*Repository, error) {
	dir, err := nearestFolder(path)
	if err != nil {
		return nil, err
	}
	runner := run.Reader(dir)
	var version errgroup.Group
	version.Go(func() error { return checkVersion(ctx, runner) })
	out, err := runner.Run(ctx, run.Command{
		Name: "rev-parse",
		Flags: []string{
			"--path-format=absolute", "--is-bare-repository", "--show-object-format",
			"--git-dir", "--git-common-dir", "--show-toplevel",
		},
	})
	if err := version.Wait(); err != nil {
		return nil, err
	}
	// Git prints the first four answers even when it has no worktree to name.
	answers := out.Records("\n")
	switch {
	case len(answers) == 4 && answers[0] == "false" && filepath.Base(answers[2]) == ".git":
		// The path is inside the git directory.
		return open(ctx, filepath.Dir(answers[2]))
	case len(answers) == 4:
		return nil, ErrBare.With("path", dir)
	case err != nil:
		return nil, err
	case len(answers) != 5:
		return nil, fmt.Errorf("git rev-parse: unexpected output %q", out.Stdout)
	}
	layout := Layout{
		root:      filepath.Clean(answers[4]),
		gitDir:    filepath.Clean(answers[2]),
		commonDir: filepath.Clean(answers[3]),
		format:    ObjectFormat(answers[1]),
	}
	return newRepository(layout, run.Reader(layout.root).Confined()), nil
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
