package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/platform/disk"
	"belay/backend/platform/settings"
	"belay/backend/recovery"
	"belay/backend/workspace"
)

// restorer is one run of `recovery restore`.
type restorer struct {
	cmd           *cobra.Command
	dir           *folder
	yes, onlyLost bool
}

func restoreCommand(dir *folder) *cobra.Command {
	r := &restorer{dir: dir}
	r.cmd = &cobra.Command{
		Use:   "restore ID [--yes] [-- PATH…]",
		Short: "Save the present state, then restore a point or some of its files",
		Args:  cobra.MinimumNArgs(1),
	}
	r.cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "do not ask first")
	r.cmd.Flags().BoolVar(&r.onlyLost, "only-lost", false, "for the point of a loss: bring back only what disappeared")

	restore := dir.inWorkspace(r.mendAndRestore)
	r.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := restore(cmd, args)
		if !isDamage(err) {
			return err
		}
		// Git cannot read the repository at all, so it is made again first.
		reviveFirst := func(ctx context.Context, home settings.Home, _ []string) error { return r.revive(ctx, home, err) }
		if err := withHome(reviveFirst)(cmd, args); err != nil {
			return err
		}
		return restore(cmd, args)
	}
	return r.cmd
}

// isDamage reports whether a failure may come from a damaged git directory.
func isDamage(err error) bool {
	for _, code := range []fault.Code{git.ErrFailed, git.ErrNotARepository, recovery.ErrDamaged, recovery.ErrNotSaved} {
		if errors.Is(err, code) {
			return true
		}
	}
	return false
}

// revive returns the cause if the folder is in no project that needs it.
func (r *restorer) revive(ctx context.Context, home settings.Home, cause error) error {
	cause = errors.Unwrap(cause)
	for folder := disk.RealPath(r.dir.resolve(".")); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		found := workspace.ProjectsIn(home).At(folder)
		if len(found) == 0 {
			continue
		}
		if _, err := workspace.PlanRevival(ctx, found[0], ""); err != nil {
			return cause
		}
		r.cmd.PrintErrln("Git cannot read this repository. Belay can make it again from its copy:")
		return revive(ctx, r.cmd, home, found[0], "", r.yes)
	}
	return cause
}

func (r *restorer) mendAndRestore(ctx context.Context, space *workspace.Workspace, args []string) error {
	err := r.restore(ctx, space, args)
	if !isDamage(err) {
		return err
	}
	damage := space.Pipeline.Diagnose(ctx)
	if !errors.Is(damage, recovery.ErrDamaged) {
		return err
	}
	r.cmd.PrintErrln(damage)
	if !r.yes && !confirm(ctx, r.cmd, "Mend it first?") {
		return ErrNotConfirmed
	}
	if err := space.Pipeline.Mend(ctx); err != nil {
		return err
	}
	r.cmd.PrintErrln("Mended.")
	return r.restore(ctx, space, args)
}

func (r *restorer) restore(ctx context.Context, space *workspace.Workspace, args []string) error {
	request, err := r.dir.restoreRequest(space, args)
	if err != nil {
		return err
	}
	if r.onlyLost {
		request.Action = undo.Recover.Action()
	}
	proposed, err := space.Pipeline.Propose(ctx, plan.FromCommandLine, request)
	if err != nil {
		return unlessUnchanged(r.cmd, err, false)
	}
	if err := printPreview(r.cmd.OutOrStdout(), proposed.Preview, false); err != nil {
		return err
	}
	if !r.yes && !confirm(ctx, r.cmd, "Restore?") {
		if _, err := space.Plans.Decline(proposed.ID, ""); err != nil {
			return err
		}
		return ErrNotConfirmed
	}
	ended, err := space.Pipeline.Approve(ctx, proposed.ID, true)
	switch {
	case err != nil:
		return err
	case ended.Result.Error != nil:
		return ended.Result.Error
	case ended.Status != plan.Completed:
		return workspace.ErrPreviewOutdated
	}
	_, err = fmt.Fprintf(r.cmd.OutOrStdout(), "\nRestored. The state before it is the point %s.\n", ended.Result.RecoveryPoint)
	return err
}
