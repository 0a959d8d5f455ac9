package tools

import (
	"context"
	"math"
	"time"

	"belay/backend/git"
)

// fetchTimeout leaves time to answer from the last fetch before a client gives up.
const fetchTimeout = 45 * time.Second

type syncArgs struct {
	RefreshRemote bool `json:"refreshRemote,omitempty" jsonschema:"fetch first"`
	skipArg
}

// SyncAnalysis is the result of get_sync_analysis.
type SyncAnalysis struct {
	// NextStep is one of none, fetch, pull, push, publish and diverged.
	NextStep      git.SyncStep    `json:"nextStep"`
	Upstream      string          `json:"upstream"`
	Ahead         int             `json:"ahead"`
	Behind        int             `json:"behind"`
	LocalCommits  []CommitSummary `json:"localCommits"`
	RemoteCommits []CommitSummary `json:"remoteCommits"`
	// Conflicts are those of a merge.
	Conflicts []git.Path `json:"conflicts"`
	// DriverSkipped is set if a custom merge driver, which was not run, may resolve them.
	DriverSkipped bool   `json:"mergeDriverSkipped,omitempty"`
	Freshness     string `json:"freshness"`
	FetchError    string `json:"fetchError,omitempty"`
	Truncated     bool   `json:"truncated"`
}

func syncTool() Tool {
	tool := define("get_sync_analysis",
		"Compares the branch with its remote: the commits on each side, and the files in which a merge would conflict. It never pulls or pushes.",
		analyseSync)
	tool.Fetches = true
	return tool
}

func analyseSync(ctx context.Context, t Table, args syncArgs) (SyncAnalysis, error) {
	result := SyncAnalysis{
		Freshness:     "cached",
		LocalCommits:  t.summarise(),
		RemoteCommits: t.summarise(),
		Conflicts:     []git.Path{},
	}
	var fetchErr error
	if args.RefreshRemote {
		fetchErr = t.fetch(ctx)
	}
	repo := t.repo()
	state, err := repo.Sync(ctx, "")
	result.NextStep = state.Step
	if fetchErr != nil {
		result.FetchError = t.shareable(fetchErr.Error())
	} else if args.RefreshRemote && state.Source.Where.Remote != "" {
		result.Freshness = "fresh"
	}
	remote := state.Source
	if err != nil || remote.Tip == "" {
		return result, err
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return result, err
	}
	result.Upstream = remote.Name
	result.Ahead = remote.Ahead
	result.Behind = remote.Behind
	result.Truncated = max(remote.Ahead, remote.Behind) > int(args.Skip)+defaultCommits
	if result.LocalCommits, err = t.commitsOnlyIn(ctx, head.Commit, remote.Tip, args.Skip); err != nil {
		return result, err
	}
	result.RemoteCommits, err = t.commitsOnlyIn(ctx, remote.Tip, head.Commit, args.Skip)
	if err != nil || remote.Ahead == 0 || remote.Behind == 0 {
		return result, err
	}
	err = result.predictConflicts(ctx, repo, head.Commit, remote.Tip)
	return result, err
}

func (t Table) fetch(ctx context.Context) error {
	if t.Rules.ReadOnly {
		return ErrReadOnly
	}
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, git.ErrTimeout.With("command", "fetch", "limit", fetchTimeout))
	defer cancel()
	return t.Host.Fetch(ctx)
}

func (t Table) commitsOnlyIn(ctx context.Context, tip, other git.Hash, skip uint32) ([]CommitSummary, error) {
	commits, err := t.repo().Log(ctx, git.LogRequest{
		From:  tip,
		Not:   other,
		Skip:  int(min(skip, math.MaxInt32)),
		Limit: defaultCommits,
	})
	return t.summarise(commits...), err
}

func (r *SyncAnalysis) predictConflicts(ctx context.Context, repo *git.Repository, ours, theirs git.Hash) error {
	scratch, err := repo.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	if err := scratch.SkipMergeDrivers(ctx); err != nil {
		return err
	}
	merged, err := scratch.MergeCommits(ctx, ours, theirs)
	r.Conflicts = clip(merged.ConflictedPaths(), &r.Truncated)
	r.DriverSkipped = scratch.SkippedMergeDriver()
	return err
}
