package ops

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/git"
)

// target is a commit, with the ref by which it was asked for, if any.
type target struct {
	git.Commit
	ref git.RefName
}

func (t target) name() string { return cmp.Or(t.ref.Short(), t.ID.Short()) }

func (s *Site) resolve(ctx context.Context, rev git.Revision) (target, error) {
	typed := strings.TrimSpace(string(rev))
	if typed == "" {
		return target{}, ErrNeedsTarget
	}
	commit, err := s.Repo.Commit(ctx, rev)
	for _, ref := range s.Refs {
		if ref.Commit == commit.ID && (string(ref.Name) == typed || ref.Name.Short() == typed) {
			return target{commit, ref.Name}, err
		}
	}
	return target{Commit: commit}, err
}

// resolveForMove is [Site.resolve] for an operation that moves the current branch.
func (s *Site) resolveForMove(ctx context.Context, rev git.Revision) (target, error) {
	if s.Head.Commit == "" {
		return target{}, ErrNoCommits
	}
	if err := s.checkIdle(); err != nil {
		return target{}, err
	}
	return s.resolve(ctx, rev)
}
