// Package workspace wires together the parts that serve one open worktree, and
// owns the one pipeline through which it is changed.
package workspace

import (
	"context"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/history"
	"belay/backend/plan"
	"belay/backend/queue"
	"belay/backend/recovery"
)

// Workspace is one open worktree.
type Workspace struct {
	// Repo is for the user's own reads. An agent reads through [Workspace.Host].
	Repo     *git.Repository
	History  *history.History
	Plans    *plan.Store
	Points   *recovery.Store
	Pipeline *Pipeline
	Checked  Checked
}

// Open finds the worktree that holds path. It writes nothing. onPlan is called
// after each change to a plan, and must not block.
func Open(ctx context.Context, path string, onPlan func(plan.Plan)) (*Workspace, error) {
	repo, err := git.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	plans, points := plan.NewStore(onPlan), recovery.NewStore(repo)
	return &Workspace{
		Repo:     repo.WithLazyFetch(),
		History:  history.New(repo),
		Plans:    plans,
		Points:   points,
		Pipeline: &Pipeline{repo: repo, plans: plans, points: points, queue: queue.In(recovery.Dir(repo))},
	}, nil
}

// Name is that of the worktree's folder.
func (w *Workspace) Name() string { return filepath.Base(w.Repo.Root()) }

// Close makes the plans that still wait stale. One that is running goes on.
func (w *Workspace) Close() { w.Plans.WithdrawAll() }
