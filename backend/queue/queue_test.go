package queue_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/queue"
)

func TestOneWriterAtATime(t *testing.T) {
	dir := t.TempDir()
	turn := gittest.Must(queue.In(dir).Enter(t.Context()))
	impatient, cancel := context.WithTimeout(t.Context(), 60*time.Millisecond)
	defer cancel()
	if _, err := queue.In(dir).Enter(impatient); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	turn.Leave()
	gittest.Must(queue.In(dir).Enter(t.Context())).Leave()
}

func TestAWriteFromInsideAnOperationIsRefused(t *testing.T) {
	line := queue.In(t.TempDir())
	defer gittest.Must(line.Enter(t.Context())).Leave()
	name, value, _ := strings.Cut(line.Marker(), "=")
	t.Setenv(name, value)
	if _, err := line.Enter(t.Context()); !errors.Is(err, queue.ErrNested) {
		t.Errorf("got %v", err)
	}
}
