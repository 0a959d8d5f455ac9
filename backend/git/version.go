package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"belay/backend/git/internal/run"
	"belay/backend/platform/login"
)

// minimumVersion is for previews, which `git merge-tree --write-tree` works out. An older git
// cannot merge without writing to a worktree.
var minimumVersion = []int{2, 39}

// CheckInstalled fails with [ErrNotInstalled] or [ErrTooOld] unless the git that the user has
// in a terminal will do.
func CheckInstalled(ctx context.Context) error {
	login.Wait(ctx)
	return checkVersion(ctx, run.Reader(os.TempDir()))
}

func checkVersion(ctx context.Context, runner run.Runner) error {
	out, err := runner.Run(ctx, run.Command{Name: "version"})
	if errors.Is(err, ErrFailed) {
		// A Mac has a /usr/bin/git in any case, which fails until Apple's tools are set up.
		return ErrNotInstalled.With().Detailed(out.Stderr)
	}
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
