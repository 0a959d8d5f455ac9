package protect

import (
	"time"
)

// delay is when a burst of changes is due to be saved. It is zero if there is none.
type delay struct{ due, latest time.Time }

func (d *delay) extend(now time.Time) {
	if d.latest.IsZero() {
		d.latest = now.Add(maxDelay)
	}
	d.due = earliest(now.Add(quietTime), d.latest)
}

func (d delay) isWaiting() bool { return !d.due.IsZero() }

func (d delay) isDue() bool { return d.isWaiting() && !time.Now().Before(d.due) }

// earliest takes the zero time for never.
func earliest(a, b time.Time) time.Time {
	if b.IsZero() || !a.IsZero() && a.Before(b) {
		return a
	}
	return b
}
