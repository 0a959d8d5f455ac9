package cli

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"belay/backend/git"
	"belay/backend/platform/login"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/workspace"
)

func watchCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch [--all]",
		Short: "Save recovery points continuously, for every worktree, until interrupted",
		Args:  cobra.NoArgs,
	}
	all := cmd.Flags().Bool("all", false, "for every repository on the list that is not switched off")
	whileInstalled := cmd.Flags().Bool("while-installed", false, "end once the login service is removed")
	cmd.Flags().Lookup("while-installed").Hidden = true

	cmd.PreRun = func(*cobra.Command, []string) { login.Start() } // a service has a poor environment too
	cmd.RunE = withHome(func(ctx context.Context, home settings.Home, _ []string) error {
		host := watchHost{cmd: cmd, home: home}
		if *all {
			host.watchAll(ctx, *whileInstalled)
			return nil
		}
		return host.watchOne(ctx, dir.resolve("."))
	})
	return cmd
}

// watchHost is the command line as a [protect.Host].
type watchHost struct {
	cmd  *cobra.Command
	home settings.Home
}

func (watchHost) AwaitStartup(context.Context) {}

// OpenSaver returns one that prints each new warning.
func (h watchHost) OpenSaver(ctx context.Context, path git.Path) (*protect.Saver, func(), error) {
	space, err := workspace.Open(ctx, string(path), workspace.OptionsIn(h.home))
	if err != nil {
		return nil, nil, err
	}
	var saver *protect.Saver
	var printing sync.Mutex
	var lastWarning string
	saver = space.Saver(h.home.Settings(), func() {
		printing.Lock()
		defer printing.Unlock()
		warning := warningOf(saver.Status())
		if warning != "" && warning != lastWarning {
			h.cmd.PrintErrln(printable(space.Name()) + ": " + warning)
		}
		lastWarning = warning
	})
	return saver, space.Close, nil
}

func (h watchHost) watchOne(ctx context.Context, path string) error {
	saver, release, err := h.OpenSaver(ctx, git.Path(path))
	if err != nil {
		return err
	}
	defer release()
	var started sync.Once
	warn := saver.OnStatus
	saver.OnStatus = func() {
		warn()
		if status := saver.Status(); status.Worktrees > 0 || status.Elsewhere {
			started.Do(func() { h.say("Watching", printable(saver.Points.Worktree().Root())) })
		}
	}
	saver.Run(ctx)
	return nil
}

func (h watchHost) watchAll(ctx context.Context, whileInstalled bool) {
	debug.SetGCPercent(50) // it is idle nearly all of its life
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	supervisor := protect.NewSupervisor(h)
	defer supervisor.Close()

	service := protect.Service{Home: h.home}
	var started sync.Once
	var lastProblem string
	service.Run(ctx, supervisor, func(listErr error) {
		if problem := fmt.Sprint(listErr); listErr != nil && problem != lastProblem {
			h.cmd.PrintErrln(problem)
		}
		lastProblem = fmt.Sprint(listErr)
		if listErr == nil && supervisor.HasStarted() {
			started.Do(func() { h.say("Watching every repository on the list that is not switched off") })
		}
		if status, err := service.Status(); whileInstalled && err == nil && !status.IsInstalled {
			stop()
		}
	})
}

func (h watchHost) say(words ...any) { _, _ = fmt.Fprintln(h.cmd.OutOrStdout(), words...) }

// warningOf is empty if all is well.
func warningOf(status protect.Status) string {
	switch {
	case status.Problem != nil:
		return fmt.Sprintf("Not protected: %v\n%s", status.Problem, status.Problem.Detail)
	case status.MirrorProblem != nil:
		return fmt.Sprintf("%v\n%s", status.MirrorProblem, status.MirrorProblem.Detail)
	case status.Elsewhere:
		return "Another Belay is saving these points. This one takes over when it stops."
	case status.Polling:
		return "The system has no watches left, so Belay looks for changes every few seconds."
	}
	return ""
}
