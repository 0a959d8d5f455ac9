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

// Open finds the worktree that holds path, which may be any file or folder in it.
func Open(ctx context.Context, path string) (*Repository, error) {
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
		return Open(ctx, filepath.Dir(answers[2]))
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
		found := fmt.Sprintf("%d.%d", major, minor)
		needed := fmt.Sprintf("%d.%d", minimumVersion[0], minimumVersion[1])
		return ErrTooOld.With("found", found, "needed", needed)
	}
	return nil
}
