package cli

import (
	"context"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/git"
	"belay/backend/platform/desktop"
	"belay/backend/platform/settings"
	"belay/backend/protect/agentsetup"
	"belay/backend/protect/hook"
	"belay/backend/recovery"
	"belay/backend/review/record"
	"belay/backend/workspace"
)

// The hook stops reading files, then gives up what it is doing, and then returns whatever
// it is waiting for. Another process finishes the work.
const (
	hookStopsReading = time.Second
	hookGivesUp      = 1700 * time.Millisecond
	hookReturns      = 1850 * time.Millisecond
	// hookQuotes is how long checking the code of some comments may take.
	hookQuotes = time.Second
)

func hookCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Handle one event of an agent's from standard input: " + strings.Join(hook.Agents, ", "),
		Args:  cobra.ExactArgs(1),
	}
	cmd.RunE = withHome(func(ctx context.Context, home settings.Home, args []string) error {
		agent := strings.ToLower(strings.TrimSpace(args[0]))
		if !slices.Contains(hook.Agents, agent) {
			return agentsetup.ErrUnknownAgent.With("name", args[0], "known", strings.Join(hook.Agents, ", "))
		}
		debug.SetGCPercent(400)                        // an agent waits for this, and it is over at once
		slog.SetDefault(slog.New(slog.DiscardHandler)) // an agent may show its hooks' output to its model

		began := time.Now()
		var left atomic.Pointer[[]string]
		done := make(chan struct{})
		go func() {
			defer close(done)
			defer func() { _ = recover() }() // the status of a panic would refuse the agent's command
			here, _ := filepath.Abs(dir.resolve("."))
			event := hook.Read(agent, cmd.InOrStdin(), here)
			left.Store(&event.Folders)
			left.Store(new(handleEvent(ctx, home, event, began, cmd.OutOrStdout())))
		}()
		select {
		case <-done:
		case <-time.After(hookReturns):
		}
		if folders := left.Load(); folders != nil {
			finishInBackground(*folders)
		}
		return nil
	})
	return cmd
}

// handleEvent returns the folders in which something is left to do.
func handleEvent(ctx context.Context, home settings.Home, event hook.Event, began time.Time, output io.Writer) (left []string) {
	ctx, cancel := context.WithDeadline(ctx, began.Add(hookGivesUp))
	defer cancel()
	loaded, settingsErr := home.Settings().Load()
	list, _ := home.Repositories().Load() // without it, nothing is switched off
	handler := hook.Handler{
		Options:      workspace.OptionsIn(home).Recovery,
		Sessions:     home.SessionsDir(),
		KeepsPrompts: loaded.Recovery.Prompts && settingsErr == nil,
		IsOff:        list.IsOff,
		OnWorktree:   func(repo *git.Repository) { talk(ctx, workspace.New(repo, workspace.OptionsIn(home)), event, output) },
		Deadline:     began.Add(hookStopsReading),
	}
	unfinished, _ := handler.Handle(ctx, event) // the agent goes on all the same, and the window says what is not saved
	for _, root := range unfinished {
		left = append(left, string(root))
	}
	return left
}

// talk gives the agent any new comments, and says what it is doing. If either fails, the next
// event tries again.
func talk(ctx context.Context, space *workspace.Workspace, event hook.Event, output io.Writer) {
	activity := event.Activity()
	if event.Listens() {
		give := func(prompt string) error { return event.Reply(output, prompt) }
		if hasGiven, _ := space.Deliver(ctx, workspace.Handover{Room: hook.MaxReply, Patience: hookQuotes, Give: give}); hasGiven {
			activity = record.Working
		}
	}
	// A repository that has never been saved is one that the user has switched off.
	if _, err := os.Stat(recovery.Dir(space.Repo)); err == nil && activity != "" {
		_ = record.Announce(context.WithoutCancel(ctx), space.Repo.Layout, event.Agent, activity)
	}
}

func finishInBackground(folders []string) {
	program, err := os.Executable()
	for _, folder := range folders {
		if err == nil {
			_ = desktop.StartDetached(program, "-C", folder, "recovery", "save", "--auto") // else the next event goes on
		}
	}
}
