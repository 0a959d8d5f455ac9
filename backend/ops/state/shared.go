package state

import (
	"context"
	"maps"

	"belay/backend/git"
	"belay/backend/recovery"
	"belay/backend/view/branches"
)

// This file reads what all of a repository's worktrees share, and few operations need.

// Stashes lists the newest first.
func (s *State) Stashes(ctx context.Context) ([]git.Stash, error) {
	if s.predicted != nil && s.predicted.stashes != nil {
		return s.predicted.stashes, nil
	}
	return s.Repo.Stashes(ctx)
}

// BranchConfig returns each branch's section of the repository's own config file, and each remote's.
func (s *State) BranchConfig(ctx context.Context) (map[git.RefName]git.Config, error) {
	sections, err := s.Repo.BranchConfig(ctx)
	if err == nil && s.predicted != nil {
		maps.Copy(sections, s.predicted.sections)
	}
	return sections, err
}

// Remotes says where branches are fetched from and pushed to.
func (s *State) Remotes(ctx context.Context) (git.Remotes, error) {
	remotes, err := s.Repo.Remotes(ctx)
	if err == nil && s.predicted != nil {
		for branch, section := range s.predicted.sections {
			remotes = remotes.WithSection(branch, section)
		}
	}
	return remotes, err
}

// Sync compares the current branch with its remotes, as of the last fetch. remote, if
// not empty, is where to push.
func (s *State) Sync(ctx context.Context, remote string) (git.Sync, error) {
	return s.SyncOf(ctx, s.Head, remote)
}

// SyncOf is [State.Sync] for any branch.
func (s *State) SyncOf(ctx context.Context, branch git.Head, remote string) (git.Sync, error) {
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return git.Sync{}, err
	}
	tip := func(_ context.Context, name git.RefName) (git.Hash, error) { return s.Refs.Find(name).Commit, nil }
	return s.Scratch.SyncOf(ctx, git.SyncFacts{Head: branch, Remotes: remotes, Tip: tip}, remote)
}

// Branches says how the local branches stand among each other.
func (s *State) Branches(ctx context.Context) (branches.Survey, error) {
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return branches.Survey{}, err
	}
	return new(branches.Surveyor).Survey(ctx, s.Scratch.Repository, branches.Facts{Refs: s.Refs, Remotes: remotes})
}

// Trunk finds the main branch.
func (s *State) Trunk(ctx context.Context) (git.Trunk, error) {
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return git.Trunk{}, err
	}
	worktrees, err := s.Repo.Worktrees(ctx)
	return branches.TrunkOf(ctx, s.Repo, branches.Facts{Refs: s.Refs, Remotes: remotes}, worktrees), err
}

// CheckedOutElsewhere maps each branch that another worktree is on to its folder.
func (s *State) CheckedOutElsewhere(ctx context.Context) (map[git.RefName]git.Path, error) {
	folders, err := s.Repo.CheckedOutElsewhere(ctx)
	if err == nil && s.predicted != nil {
		maps.Copy(folders, s.predicted.checkouts)
	}
	return folders, err
}

// CheckFree refuses a branch that another worktree is on.
func (s *State) CheckFree(ctx context.Context, branch git.RefName) error {
	folders, err := s.CheckedOutElsewhere(ctx)
	if err != nil {
		return err
	}
	if folder := folders[branch]; folder != "" {
		return recovery.ErrCheckedOut.With("branch", branch.Short(), "path", folder)
	}
	return nil
}
