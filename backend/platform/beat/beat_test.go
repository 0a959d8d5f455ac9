package beat_test

import (
	"testing"
	"time"

	"belay/backend/platform/beat"
)

func TestCallersAtDifferentTimesShareABeat(t *testing.T) {
	t.Parallel()
	const interval = 24 * time.Hour
	first := beat.Next(interval)
	<-beat.After(time.Millisecond)

	if second := beat.Next(interval); !second.Equal(first) {
		t.Errorf("one caller got %v, and the next %v", first, second)
	}
	if wait := time.Until(first); wait <= 0 || wait > interval {
		t.Errorf("the beat is %v away", wait)
	}
}
