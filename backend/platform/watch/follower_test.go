package watch

import (
	"context"
	"errors"
	"testing"

	"belay/backend/git/gittest"
)

// scripted is a source whose events come from the test.
type scripted struct{ covered chan scope }

func (s scripted) cover(wanted scope) error {
	s.covered <- wanted
	return nil
}

func (scripted) close() {}

func follow(t *testing.T, open func(reporter) (source, error)) listener {
	tree := folder{gittest.Repo{T: t, Dir: gittest.TempDir(t)}}
	return start(t, func(ctx context.Context, notify func(Change)) {
		follower{tree: tree, open: open, publish: notify}.run(ctx)
	})
}

func TestAfterALapseAllIsCoveredAgainAndAnythingMayHaveChanged(t *testing.T) {
	t.Parallel()
	for name, kind := range map[string]eventKind{"overflow": overflowed, "end": ended} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			events := scripted{covered: make(chan scope, 2)}
			reporters := make(chan reporter, 2)
			changes := follow(t, func(report reporter) (source, error) {
				reporters <- report
				return events, nil
			})
			changes.next()

			gittest.Receive(t, "the source to open", reporters)(event{kind: kind})
			if got := changes.next(); got != anything || len(events.covered) != 2 {
				t.Errorf("got %+v, after covering %d times", got, len(events.covered))
			}
		})
	}
}

func TestWithNoSourceItPollsAndSaysSo(t *testing.T) {
	t.Parallel()
	changes := follow(t, func(reporter) (source, error) { return nil, errors.New("too many watches") })
	for range 2 {
		if got := changes.next(); got != (Change{Own: true, Refs: true, Points: true, Polled: true}) {
			t.Errorf("got %+v", got)
		}
	}
}
