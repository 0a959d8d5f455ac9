package app

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/watch"
	"belay/backend/view/branches"
	"belay/backend/workspace"
)

// Refs reads branches, tags, stashes and worktrees, and fetches.
type Refs struct{ window *window }

// SyncState is what the toolbar's sync button and the status bar show.
type SyncState struct {
	Sync    git.Sync          `json:"sync"`
	Fetched workspace.Fetched `json:"fetched"`
}

// List returns branches, remote branches and tags, the most recent first.
func (r *Refs) List(call Call) ([]git.RefSummary, error) {
	return within(r.window, call, func(ctx context.Context, s *session) ([]git.RefSummary, error) {
		return s.Repo.RefSummaries(ctx)
	})
}

// Marks are how the local branches stand among each other.
type Marks struct {
	Trunk git.RefName `json:"trunk"`
	// Branches has only those that are merged, or that stand on another.
	Branches []branches.Branch `json:"branches"`
}

// Marks can take seconds the first time, so the list of refs does not wait for it.
func (r *Refs) Marks(call Call) (Marks, error) {
	return within(r.window, call, func(ctx context.Context, s *session) (Marks, error) {
		survey, err := s.Branches(ctx)
		isPlain := func(branch branches.Branch) bool { return !branch.Merged && branch.Parent == "" }
		return Marks{Trunk: survey.Trunk.Local.Name, Branches: slices.DeleteFunc(survey.Branches, isPlain)}, err
	})
}

// Remote is one as the list of remotes shows it. Its addresses are masked.
type Remote struct {
	Name    string      `json:"name"`
	URL     git.Address `json:"url"`
	PushURL git.Address `json:"pushUrl"`
	// PushesTo is every address that a push goes to.
	PushesTo []git.Address `json:"pushesTo"`
}

// Remotes lists them in the order of the config.
func (r *Refs) Remotes(call Call) ([]Remote, error) {
	return within(r.window, call, func(ctx context.Context, s *session) ([]Remote, error) {
		remotes, err := s.Repo.Remotes(ctx)
		list := make([]Remote, len(remotes.Names))
		for i, name := range remotes.Names {
			list[i] = Remote{Name: name, URL: remotes.URL(name).Masked(), PushURL: remotes.PushURL(name).Masked()}
			for _, address := range remotes.PushAddresses(name) {
				list[i].PushesTo = append(list[i].PushesTo, address.Masked())
			}
		}
		return list, err
	})
}

// Worktrees lists the main one first.
func (r *Refs) Worktrees(call Call) ([]git.Worktree, error) {
	return within(r.window, call, func(ctx context.Context, s *session) ([]git.Worktree, error) {
		return s.Repo.Worktrees(ctx)
	})
}

// IgnoredFiles lists those that a new worktree can be given.
func (r *Refs) IgnoredFiles(call Call) ([]git.Path, error) {
	return within(r.window, call, func(ctx context.Context, s *session) ([]git.Path, error) {
		return s.Repo.IgnoredFiles(ctx)
	})
}

// Stashes lists the newest first.
func (r *Refs) Stashes(call Call) ([]git.Stash, error) {
	return within(r.window, call, func(ctx context.Context, s *session) ([]git.Stash, error) {
		return s.Repo.Stashes(ctx)
	})
}

// StashedFiles lists what one stash holds.
func (r *Refs) StashedFiles(call Call, id git.Revision) ([]git.StashedFile, error) {
	return within(r.window, call, func(ctx context.Context, s *session) ([]git.StashedFile, error) {
		return s.Repo.StashedFiles(ctx, id)
	})
}

// Sync reads no server.
func (r *Refs) Sync(call Call) (SyncState, error) {
	return within(r.window, call, func(ctx context.Context, s *session) (SyncState, error) {
		sync, err := s.Repo.Sync(ctx, "")
		if err != nil {
			return SyncState{}, err
		}
		fetched, err := s.Network.Last(ctx)
		return SyncState{Sync: sync, Fetched: fetched}, err
	})
}

// Fetch fetches every remote, or only the current branch's.
func (r *Refs) Fetch(call Call, all bool) error {
	return doWithin(r.window, call, func(ctx context.Context, s *session) error {
		defer r.window.announce(s, watch.Change{Refs: true})
		return s.Network.Fetch(ctx, workspace.Reach(all))
	})
}
