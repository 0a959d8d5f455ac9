package workspace

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"belay/backend/agent/policy"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops/worktree"
	"belay/backend/plan"
	"belay/backend/queue"
	"belay/backend/recovery"
	"belay/backend/review"
	"belay/backend/view/branches"
	"belay/backend/view/history"
	"belay/backend/view/worktrees"
)

// family is the worktrees of one repository that are in use. They share their
// plans, so that the window can show and approve one of any of them.
type family struct {
	options  Options
	plans    *plan.Store
	log      *Log
	past     policy.Past
	surveyor worktrees.Surveyor
	branches branches.Surveyor
	fetchers fetchers
	link     forgeLink

	mu sync.Mutex
	// members are by folder and git directory.
	members map[string]*Workspace
}

func (f *family) member(repo *git.Repository) *Workspace {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := repo.Root() + "\x00" + repo.GitDir()
	if known := f.members[key]; known != nil {
		return known
	}
	w := &Workspace{
		Repo:      repo.WithLazyFetch(),
		Histories: history.NewHistories(repo),
		Plans:     f.plans,
		Points:    recovery.NewStore(repo, f.options.Recovery),
		Log:       f.log,
		Checked:   new(Checked),
		family:    f,
	}
	w.Network = &Network{repo: repo, writer: write.New(repo, w.Log.add), options: f.options, fetchers: &f.fetchers}
	w.Reviews = review.New(repo, w.Points)
	w.Pulls = &PullRequests{repo: repo, hosts: f.options.Forges, link: &f.link, network: w.Network, reviews: w.Reviews}
	w.Pipeline = &Pipeline{
		repo:    repo,
		plans:   w.Plans,
		points:  w.Points,
		queue:   queue.In(recovery.Dir(repo)),
		network: w.Network,
		log:     w.Log,
		sibling: w.Sibling,
		reviews: w.Reviews,
		pulls:   w.Pulls,
	}
	f.members[key] = w
	return w
}

func (f *family) all() []*Workspace {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.members))
}

// Sibling returns the worktree of this repository that holds path. It is closed
// with this one.
func (w *Workspace) Sibling(ctx context.Context, path git.Path) (*Workspace, error) {
	if path == "" || path == w.Pipeline.root() {
		return w, nil
	}
	repo, err := git.Open(ctx, string(path))
	if err != nil {
		return nil, err
	} else if repo.CommonDir() != w.Repo.CommonDir() {
		return nil, worktree.ErrNoSuchWorktree.With("path", path)
	}
	return w.family.member(repo), nil
}

// Member is [Workspace.Sibling] for a worktree that has been found.
func (w *Workspace) Member(repo *git.Repository) *Workspace { return w.family.member(repo) }

// PipelineOf returns the pipeline of the worktree that a plan belongs to.
func (w *Workspace) PipelineOf(id plan.ID) *Pipeline {
	found, _ := w.Plans.Get(id) // any pipeline reports an unknown one
	for _, member := range w.family.all() {
		if member.Pipeline.root() == found.Worktree && member.exists() {
			return member.Pipeline
		}
	}
	return w.Pipeline
}

func (w *Workspace) exists() bool {
	_, err := os.Stat(w.Repo.GitDir())
	return err == nil
}

// CatchUp is [Pipeline.CatchUp] for each worktree that is in use.
func (w *Workspace) CatchUp(ctx context.Context) (err error) {
	for _, member := range w.family.all() {
		if member.exists() {
			err = errors.Join(err, member.Pipeline.CatchUp(ctx))
		}
	}
	return err
}

// Worktrees describes them all, with the conflicts that they are heading for.
func (w *Workspace) Worktrees(ctx context.Context) (worktrees.Survey, error) {
	return w.family.surveyor.Survey(ctx, w.Pipeline.repo)
}

// Branches says how the local branches stand. It is quick the second time.
func (w *Workspace) Branches(ctx context.Context) (branches.Survey, error) {
	facts, err := branches.ReadFacts(ctx, w.Pipeline.repo)
	if err != nil {
		return branches.Survey{}, err
	}
	return w.family.branches.Survey(ctx, w.Pipeline.repo, facts)
}
