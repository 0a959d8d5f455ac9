package wire

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"belay/backend/forge"
)

// reserveShare is the part of the hourly quota that is left to the user's other programs.
const reserveShare = 5

type backgroundKey struct{}

// InBackground marks requests that the user has not asked for. They leave a reserve.
func InBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// RateLimited is the error for a limit that ends at some time.
func RateLimited(host string, until time.Time) error {
	return forge.ErrRateLimit.With("host", host, "time", until.Format("15:04"))
}

// quota says until when to send nothing.
type quota struct {
	mu sync.Mutex
	// spent holds for all requests, and low for those in the background.
	spent, low time.Time
}

func (q *quota) pause(ctx context.Context) time.Time {
	q.mu.Lock()
	defer q.mu.Unlock()
	if ctx.Value(backgroundKey{}) != nil && q.low.After(q.spent) {
		return q.low
	}
	return q.spent
}

func (q *quota) note(got answer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case got.isRateLimit():
		q.spent = got.resumesAt()
	case got.figure("Remaining") >= 0 && got.figure("Remaining")*reserveShare < got.figure("Limit"):
		q.low = got.resumesAt()
	}
}

// figure reads a header of the rate limit, as GitHub or as GitLab names it. It is -1 if there is none.
func (a answer) figure(name string) int64 {
	number, err := strconv.ParseInt(cmp.Or(a.header.Get("X-RateLimit-"+name), a.header.Get("RateLimit-"+name)), 10, 64)
	if err != nil {
		return -1
	}
	return number
}

func (a answer) isRateLimit() bool {
	saysSo := a.figure("Remaining") == 0 || a.header.Get("Retry-After") != ""
	return a.status == http.StatusTooManyRequests || a.status == http.StatusForbidden && saysSo
}

func (a answer) resumesAt() time.Time {
	if seconds, err := strconv.Atoi(a.header.Get("Retry-After")); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	if reset := a.figure("Reset"); reset > 0 {
		return time.Unix(reset, 0)
	}
	return time.Now().Add(time.Minute)
}
