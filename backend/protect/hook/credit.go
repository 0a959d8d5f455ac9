package hook

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
	"belay/backend/recovery/author"
)

func (h Handler) credit(ctx context.Context, session session, event Event, begun call, saves []save) error {
	turn, err := session.turn()
	if err != nil {
		return err
	}
	agent := author.Agent{Name: event.Agent, Session: event.Session, Command: clip(event.Command), Tool: event.Tool, Turn: turn.ID}
	if h.KeepsPrompts {
		agent.Prompt = turn.Prompt
	}

	var failures []error
	for _, worktree := range begun.Worktrees {
		call := recovery.Call{
			Agent:    agent,
			After:    worktree.Point,
			Began:    earliestStart(event),
			IsOthers: othersIn(worktree.Root, event, session.filesOfCalls()),
		}
		i := slices.IndexFunc(saves, func(saved save) bool { return saved.root() == worktree.Root })
		if i >= 0 && saves[i].err == nil {
			failures = append(failures, worktree.credit(ctx, saves[i].store, call))
		}
		if event.Command != "" {
			failures = append(failures, h.creditRemoval(ctx, worktree, call))
		}
	}
	return errors.Join(failures...)
}

// earliestStart allows for the time that the agent took to tell of a call's end.
func earliestStart(event Event) time.Time { return event.Began.Add(-2 * time.Second) }

// credit first notices the linked worktrees that have gone, so that their loss is credited too.
func (s start) credit(ctx context.Context, store *recovery.Store, call recovery.Call) error {
	var failures []error
	for _, id := range s.Linked {
		if store.Worktree().LinkedFolder(id) == "" {
			failures = append(failures, store.NoticeVanished(ctx, id))
		}
	}
	return errors.Join(append(failures, store.Credit(ctx, call))...)
}

// creditRemoval is for a command that has removed the very worktree, or project, that it ran in.
func (h Handler) creditRemoval(ctx context.Context, worktree start, call recovery.Call) error {
	project, err := h.Options.Projects.Read(worktree.Project)
	switch {
	case err != nil:
		return nil // it has no second home
	case project.IsMissing():
		return h.Options.Projects.NoteDeletion(ctx, project.ID(), &call.Agent)
	}
	if _, err := os.Stat(string(worktree.Root)); err == nil {
		return nil
	}
	repo, err := git.Open(ctx, string(project.Path))
	if err != nil {
		return err
	}
	return worktree.credit(ctx, recovery.NewStore(repo, h.Options), call)
}

// othersIn picks the files of a worktree that a call cannot have changed: those that an editing
// tool did not name, and those last written before it began, as while it waited for permission.
func othersIn(root git.Path, event Event, named []git.Path) func(git.Path) bool {
	return func(path git.Path) bool {
		if len(event.Files) > 0 {
			return !slices.Contains(named, git.Path(disk.Join(string(root), path)))
		}
		entry, _ := disk.Stat(string(root), path) // nothing tells when a file went
		return entry.Kind == disk.File && !event.Began.IsZero() && entry.Stamp.SettledBy(event.Began)
	}
}
