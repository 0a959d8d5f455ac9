package forge

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// rechecks is how many pull requests that have not changed get their checks read again in a refresh.
	// A check that ends changes nothing in the list.
	rechecks = 2
	// atOnce bounds the requests that are under way.
	atOnce = 4
)

// Tracker keeps what was last read of one repository, and reads again only what may have changed.
// It is safe for concurrent use.
type Tracker struct {
	// reading lets one read at a time, so that an older answer cannot replace a newer.
	reading chan struct{}
	// sums are by number, and belong to whoever is reading.
	sums  map[int]sum
	known atomic.Pointer[Known]
	// server takes the place of the known one at the next read that succeeds.
	server atomic.Pointer[Forge]
}

// sum is the checks and the verdict of a pull request, as it was.
type sum struct {
	of   PullRequest
	read time.Time
}

// NewTracker reads nothing yet.
func NewTracker(server Forge, place Place) *Tracker {
	t := &Tracker{reading: make(chan struct{}, 1), sums: map[int]sum{}}
	t.known.Store(&Known{Place: place})
	t.Use(server)
	return t
}

// Use is for a new token, which may be another user's. What was read stays known meanwhile.
func (t *Tracker) Use(server Forge) { t.server.Store(&server) }

// Known is a [Source].
func (t *Tracker) Known() (Known, error) {
	known := *t.known.Load()
	if known.Open == nil {
		return known, ErrNotRead.With("host", known.Host())
	}
	return known, nil
}

func (t *Tracker) update(ctx context.Context, read func(*Known) error) error {
	select {
	case t.reading <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-t.reading }()
	known := *t.known.Load()
	if server := *t.server.Load(); server != known.Forge {
		about, err := server.About(ctx)
		if err != nil {
			return err
		}
		known.Forge = server
		known.About = about
	}
	if err := read(&known); err != nil {
		return err
	}
	t.known.Store(&known)
	return nil
}

// Refresh reads the list. Where a forge's list lacks checks and verdicts, it reads them for the
// pull requests that are wanted.
func (t *Tracker) Refresh(ctx context.Context, isWanted func(PullRequest) bool) error {
	return t.update(ctx, func(known *Known) error {
		open, err := known.Forge.List(ctx)
		if err != nil {
			return err
		}
		known.Open = append([]PullRequest{}, open...)
		slices.SortFunc(known.Open, func(a, b PullRequest) int { return b.Number - a.Number })
		return t.sumUp(ctx, known, isWanted)
	})
}

func (t *Tracker) sumUp(ctx context.Context, known *Known, isWanted func(PullRequest) bool) error {
	var changed, unchanged []*PullRequest
	for i := range known.Open {
		pull := &known.Open[i]
		last := t.sums[pull.Number].of
		switch {
		case pull.Checks != "":
		case last.Commit == pull.Commit && last.Updated.Equal(pull.Updated):
			pull.Checks = last.Checks
			pull.Verdict = last.Verdict
			unchanged = append(unchanged, pull)
		case isWanted(*pull):
			changed = append(changed, pull)
		}
	}
	slices.SortFunc(unchanged, func(a, b *PullRequest) int { return t.dueOf(a).Compare(t.dueOf(b)) })
	due := slices.Concat(changed, unchanged[:min(len(unchanged), rechecks)])

	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(atOnce)
	for _, pull := range due {
		reads.Go(func() error {
			_, err := readSum(ctx, known.Forge, pull)
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return err
	}
	for _, pull := range due {
		t.sums[pull.Number] = sum{of: *pull, read: time.Now()}
	}
	return nil
}

// dueOf puts checks that are running before those that have ended, which seldom run again.
func (t *Tracker) dueOf(pull *PullRequest) time.Time {
	read := t.sums[pull.Number].read
	if pull.Checks == Pending {
		return read
	}
	return read.Add(10 * time.Minute)
}

// readSum fills in the checks, and the verdict unless that is known.
func readSum(ctx context.Context, server Forge, pull *PullRequest) ([]Check, error) {
	checks, err := server.Checks(ctx, pull.Commit)
	pull.Checks = OutcomeOf(checks)
	if err != nil || pull.Verdict != "" {
		return checks, err
	}
	verdicts, err := server.Verdicts(ctx, pull.Number)
	pull.Verdict = VerdictOf(slices.Collect(maps.Values(verdicts)))
	return checks, err
}

// Details reads all of one pull request, which need not be open.
func (t *Tracker) Details(ctx context.Context, number int) (details Details, _ error) {
	err := t.update(ctx, func(known *Known) (err error) {
		pull, err := known.Forge.Get(ctx, number)
		if err != nil {
			return err
		}
		checks, err := readSum(ctx, known.Forge, &pull)
		if err != nil {
			return err
		}
		threads, err := known.Forge.Threads(ctx, number)
		if err != nil {
			return err
		}
		slices.SortStableFunc(threads, func(a, b Thread) int { return a.Comments[0].Time.Compare(b.Comments[0].Time) })
		details = Details{PullRequest: pull, Checks: append([]Check{}, checks...), Threads: append([]Thread{}, threads...)}
		t.sums[number] = sum{of: pull, read: time.Now()}
		all := map[int]Details{}
		maps.Copy(all, known.Details)
		all[number] = details
		known.Details = all
		return nil
	})
	return details, err
}
