package state

import (
	"context"
	"maps"

	"belay/backend/git"
	"belay/backend/recovery"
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
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return git.Sync{}, err
	}
	tip := func(_ context.Context, name git.RefName) (git.Hash, error) { return s.Refs.Find(name).Commit, nil }
	return s.Scratch.SyncOf(ctx, git.SyncFacts{Head: s.Head, Remotes: remotes, Tip: tip}, remote)
}

// CheckFree refuses a branch that another worktree is on.
func (s *State) CheckFree(ctx context.Context, branch git.RefName) error {
	folders, err := s.Repo.CheckedOutElsewhere(ctx)
	if err != nil {
		return err
	}
	if s.predicted != nil {
		maps.Copy(folders, s.predicted.checkouts)
	}
	if folder := folders[branch]; folder != "" {
		return recovery.ErrCheckedOut.With("branch", branch.Short(), "path", folder)
	}
	return nil
}
