// Package workspace wires together the parts that serve one open worktree, and
// owns the one pipeline through which it is changed.
package workspace

import (
	"context"
	"log/slog"
	"path/filepath"

	"belay/backend/git"
	rewrite "belay/backend/ops/history"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
	"belay/backend/review"
	"belay/backend/view/history"
)

// Workspace is one open worktree.
type Workspace struct {
	// Repo is for the user's own reads. An agent reads through [Workspace.Host].
	Repo      *git.Repository
	Histories *history.Histories
	Plans     *plan.Store
	Points    *recovery.Store
	Pipeline  *Pipeline
	Network   *Network
	Log       *Log
	Checked   *Checked
	Reviews   *review.Reviewer
	Pulls     *PullRequests
	family    *family
	sightings sightings
}

// Options connect a workspace to its user. Any may be left out.
type Options struct {
	// OnPlan is called after each change to a plan, and must not block.
	OnPlan     func(plan.Plan)
	OnProgress func(Progress)
	// OnAlarm is called by a saver when work disappears outside Belay.
	OnAlarm func(protect.Alarm)
	// Ask gets the passwords that no credential helper or agent has.
	Ask askpass.Ask
	// AuditFile records each change to a plan.
	AuditFile string
	// CacheDir keeps what is slow to learn from a repository's history.
	CacheDir string
	Forges   Forges
	// Recovery says how the points are kept.
	Recovery recovery.Options
}

// OptionsIn returns those that follow from the user's files.
func OptionsIn(home settings.Home) Options {
	rules := func() recovery.Rules {
		loaded, _ := home.Settings().Load() // saving by the defaults is better than not saving
		chosen := loaded.Recovery
		return recovery.Rules{Cap: int64(chosen.Megabytes) << 20, Include: chosen.Include, Exclude: chosen.Exclude}
	}
	return Options{
		OnAlarm:   func(alarm protect.Alarm) { go alarm.Notify(home.Settings()) },
		AuditFile: home.AuditFile(),
		CacheDir:  home.CacheDir(),
		Recovery:  recovery.Options{Projects: mirror.Projects(home.ProjectsDir()), Rules: rules},
	}
}

// Open finds the worktree that holds path. It writes nothing. The caller must
// close the result.
func Open(ctx context.Context, path string, options Options) (*Workspace, error) {
	repo, err := git.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return New(repo, options), nil
}

// New is [Open] for a worktree that has been found.
func New(repo *git.Repository, options Options) *Workspace {
	f := &family{options: options, log: new(Log), members: map[string]*Workspace{}}
	f.plans = plan.NewStore(options.announce)
	f.past.Cache = pastCache{dir: options.CacheDir, layout: repo.Layout}
	return f.member(repo)
}

// OpenUnattended is [Open] for a process that has no window.
func OpenUnattended(ctx context.Context, path string) (*Workspace, error) {
	var options Options
	if home, err := settings.FindHome(); err == nil { // a service account may have none
		options = OptionsIn(home)
	}
	return Open(ctx, path, options)
}

func (o Options) announce(changed plan.Plan) {
	if o.AuditFile != "" {
		if err := plan.Audit(o.AuditFile, changed); err != nil {
			slog.Error("cannot write the audit log", "error", err)
		}
	}
	if o.OnPlan != nil {
		o.OnPlan(changed)
	}
}

// Name is that of the worktree's folder.
func (w *Workspace) Name() string { return filepath.Base(w.Repo.Root()) }

// Rewritable lists the commits that a rewrite from oldest would take, oldest first.
func (w *Workspace) Rewritable(ctx context.Context, oldest git.Revision) ([]git.Commit, error) {
	head, err := w.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	commit, err := w.Repo.Commit(ctx, oldest)
	if err != nil {
		return nil, err
	}
	return rewrite.Rewritable(ctx, w.Repo, commit, head.Commit)
}

// Close makes the plans that still wait stale, in its siblings too. One that is
// running goes on.
func (w *Workspace) Close() {
	w.Plans.WithdrawAll()
	for _, member := range w.family.all() {
		member.Pipeline.last.close()
	}
}
