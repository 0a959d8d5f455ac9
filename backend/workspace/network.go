package workspace

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"belay/backend/askpass"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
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

// Fetched is how the last fetch went.
type Fetched struct {
	// Time is in seconds since the Unix epoch, and zero if none has succeeded.
	Time  int64        `json:"time"`
	Error *fault.Error `json:"error,omitempty"`
}

// Network talks to a repository's servers. It never holds the queue: a fetch
// moves only remote branches, and a push sends a pinned id.
type Network struct {
	repo    *git.Repository
	writer  *write.Writer
	options Options

	// fetching admits one fetch at a time, and guards quiet.
	fetching *semaphore.Weighted
	quiet    map[string]attempt
	last     atomic.Pointer[Fetched]
}

type attempt struct {
	started, ended time.Time
	err            error
}

// Last says how the last fetch went.
func (n *Network) Last() Fetched { return *cmp.Or(n.last.Load(), new(Fetched)) }

// Fetch is the user's own. It may ask for a password.
func (n *Network) Fetch(ctx context.Context, reach Reach) error {
	return n.fetchEach(ctx, reach, func(fetch write.Fetch) error {
		fetch.Asked = true
		delete(n.quiet, fetch.Remote) // the user may be about to sign in
		return n.connect(ctx, func(c write.Connection) error { return n.writer.Fetch(ctx, fetch, c) })
	})
}

// FetchQuietly is for agents and for the background. It never prompts and runs no
// hook. It returns after a fetch that began since it was called, which callers
// share; or at once with a recent failure, so as not to get an account locked.
func (n *Network) FetchQuietly(ctx context.Context, reach Reach) error {
	asked := time.Now()
	return n.fetchEach(ctx, reach, func(fetch write.Fetch) error {
		last := n.quiet[fetch.Remote]
		if last.started.After(asked) || last.err != nil && time.Since(last.ended) < retryInterval {
			return last.err
		}
		select {
		case <-time.After(quietInterval - time.Since(last.started)):
		case <-ctx.Done():
			return ctx.Err()
		}
		started := time.Now()
		limited, cancel := context.WithTimeoutCause(ctx, quietTimeout, git.ErrTimeout.With("command", "fetch", "limit", quietTimeout))
		defer cancel()
		err := n.writer.Fetch(limited, fetch, write.Connection{})
		if ctx.Err() == nil {
			n.quiet[fetch.Remote] = attempt{started, time.Now(), err}
		}
		return err
	})
}

// fetchEach goes on past a remote that fails, and returns the first failure.
func (n *Network) fetchEach(ctx context.Context, reach Reach, fetch func(write.Fetch) error) error {
	remotes, err := n.repo.Remotes(ctx)
	if err != nil || len(remotes.Names) == 0 {
		return err
	}
	head, err := n.repo.Head(ctx)
	if err != nil {
		return err
	}
	if err := n.fetching.Acquire(ctx, 1); err != nil {
		return err
	}
	defer n.fetching.Release(1)

	current := []string{remotes.Upstream(head.Branch).Remote, remotes.Destination(head.Branch).Remote}
	for _, remote := range remotes.Names {
		if reach == AllRemotes || slices.Contains(current, remote) {
			err = cmp.Or(err, fetch(write.Fetch{Remote: remote, Refspecs: remotes.Refspecs(remote)}))
		}
	}
	if err == nil {
		n.last.Store(&Fetched{Time: time.Now().Unix()})
	} else if ctx.Err() == nil {
		n.last.Store(&Fetched{Time: n.Last().Time, Error: fault.From(err)})
	}
	return err
}

func (n *Network) send(ctx context.Context, op *ops.Prepared) (sent *write.Push, err error) {
	err = n.connect(ctx, func(c write.Connection) error {
		sent, err = op.Send(ctx, n.writer, c)
		return err
	})
	return sent, err
}

// connect lets a transfer ask the user, who cancels it by refusing to answer.
func (n *Network) connect(ctx context.Context, transfer func(write.Connection) error) error {
	c := write.Connection{Progress: n.options.OnProgress}
	if n.options.Ask == nil {
		return transfer(c)
	}
	var refused atomic.Bool
	env, stop, err := askpass.Serve(ctx, func(ctx context.Context, question askpass.Question) (string, bool) {
		if refused.Load() {
			return "", false // ssh would ask twice more
		}
		answer, ok := n.options.Ask(ctx, question)
		refused.Store(!ok)
		return answer, ok
	})
	if err != nil {
		return err
	}
	defer stop()
	c.Askpass = env
	if err = transfer(c); err != nil && refused.Load() {
		return fault.Cancelled
	}
	return err
}
