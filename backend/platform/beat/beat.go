// Package beat lets the periodic checks of many repositories share their waking of the
// process, which costs more than the checks do.
package beat

import "time"

var start = time.Now()

// Next is the next time, at most an interval away, that all callers with that interval get.
func Next(interval time.Duration) time.Time {
	return start.Add(time.Since(start).Truncate(interval) + interval)
}

// After is [time.After] until [Next].
func After(interval time.Duration) <-chan time.Time { return time.After(time.Until(Next(interval))) }
