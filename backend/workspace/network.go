package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
)

const (
	// quietInterval is the least time between two fetches that the user did not
	// ask for, and retryInterval that after one that failed.
	quietInterval = 2 * time.Second
	retryInterval = 30 * time.Second
	quietTimeout  = 5 * time.Minute
)

// Progress is how far a transfer has got.
type Progress = write.Progress

// Reach says which remotes to fetch.
type Reach bool

// CurrentRemotes are those that the current branch follows and pushes to.
const (
	AllRemotes     Reach = true
	CurrentRemotes Reach = false
)

// Fetched is how fetching has gone.
type Fetched struct {
	// Time is in seconds since the Unix epoch, and zero if no fetch has succeeded.
	Time int64 `json:"time"`
	// Brought is what that one changed.
	Brought *Brought `json:"brought,omitempty"`
	// Error is that of a remote whose last fetch failed, with no sign since that the
	// next would succeed.
	Error *fault.Error `json:"error,omitempty"`
}

// Network talks to a repository's servers. It never holds the queue: a fetch
// moves only remote branches, and a push sends a pinned id.
type Network struct {
	repo     *git.Repository
	writer   *write.Writer
	options  Options
	fetchers *fetchers
}

// Last says how fetching has gone. It reads no server.
func (n *Network) Last(ctx context.Context) (Fetched, error) {
	var fetched Fetched
	if succeeded, brought := n.fetchers.lastSuccess(); !succeeded.IsZero() {
		fetched.Brought = &brought
		fetched.Time = succeeded.Unix()
	}
	remotes, err := n.repo.Remotes(ctx)
	for _, remote := range remotes.Names {
		fetcher := n.fetchers.of(remote)
		last := fetcher.lastAt(remotes.URL(remote))
		if last.err != nil && n.repo.WasFetchedSince(last.address, last.ended) {
			fetcher.forgetFailure()
		} else {
			fetched.Error = cmp.Or(fetched.Error, fault.From(last.err))
		}
	}
	return fetched, err
}

// Fetch is the user's own. It may ask for a password.
func (n *Network) Fetch(ctx context.Context, reach Reach) error {
	return n.fetchEach(ctx, reach.includes, n.fetchAsked)
}

func (n *Network) fetchAsked(ctx context.Context, fetch write.Fetch, address git.Address) error {
	fetch.Asked = true
	fetcher := n.fetchers.of(fetch.Remote)
	return fetcher.inTurn(ctx, false, func(ctx context.Context) error {
		started := time.Now()
		err := n.options.connect(ctx, func(c write.Connection) error { return n.writer.Fetch(ctx, fetch, c) })
		if !errors.Is(err, context.Canceled) {
			fetcher.record(attempt{address: address, started: started, ended: time.Now(), err: err})
		}
		return err
	})
}

// FetchQuietly is for agents and for the background. It never prompts and runs no
// hook. It returns after a fetch that began since it was called, which callers
// share; or at once with a recent failure, so as not to get an account locked.
func (n *Network) FetchQuietly(ctx context.Context, reach Reach) error {
	asked := time.Now()
	return n.fetchEach(ctx, reach.includes, func(ctx context.Context, fetch write.Fetch, address git.Address) error {
		for {
			err := n.fetchers.of(fetch.Remote).inTurn(ctx, true, func(ctx context.Context) error {
				return n.fetchUnlessRecent(ctx, fetch, address, asked)
			})
			if !errors.Is(err, errGaveWay) {
				return err
			}
		}
	})
}

func (n *Network) fetchUnlessRecent(ctx context.Context, fetch write.Fetch, address git.Address, asked time.Time) error {
	fetcher := n.fetchers.of(fetch.Remote)
	last := fetcher.lastAt(address)
	if last.started.After(asked) || last.err != nil && time.Since(last.ended) < retryInterval {
		return last.err
	}
	if last.isQuiet {
		select {
		case <-time.After(quietInterval - time.Since(last.started)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	started := time.Now()
	limited, cancel := context.WithTimeoutCause(ctx, quietTimeout, git.ErrTimeout.With("command", "fetch", "limit", quietTimeout))
	defer cancel()
	err := n.writer.Fetch(limited, fetch, write.Connection{})
	if ctx.Err() == nil {
		fetcher.record(attempt{address: address, isQuiet: true, started: started, ended: time.Now(), err: err})
	}
	return err
}

type (
	// remoteFilter says whether to fetch a remote, given those of the current branch.
	remoteFilter func(remote string, current []string) bool
	fetchFunc    func(context.Context, write.Fetch, git.Address) error
)

func (r Reach) includes(remote string, current []string) bool {
	return r == AllRemotes || slices.Contains(current, remote)
}

// fetchEach goes on past a remote that fails, and returns the first failure.
func (n *Network) fetchEach(ctx context.Context, isWanted remoteFilter, fetch fetchFunc) error {
	remotes, err := n.repo.Remotes(ctx)
	if err != nil || len(remotes.Names) == 0 {
		return err
	}
	head, err := n.repo.Head(ctx)
	if err != nil {
		return err
	}
	before, err := n.repo.Refs(ctx)
	if err != nil {
		return err
	}
	current := []string{remotes.Upstream(head.Branch).Remote, remotes.Destination(head.Branch).Remote}
	for _, remote := range remotes.Names {
		if isWanted(remote, current) {
			request := write.Fetch{Remote: remote, Refspecs: remotes.FetchRefspecs(remote, head.Branch)}
			err = cmp.Or(err, fetch(ctx, request, remotes.URL(remote)))
		}
	}
	if err != nil {
		return err
	}
	brought, err := broughtSince(ctx, n.repo, before, remotes, head.Branch)
	if err == nil {
		n.fetchers.markSuccess(brought)
	}
	return err
}
