// Package queue lets one writer at a time into a repository, across processes.
package queue

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/fault"
)

// ErrNested refuses a write from inside one of Belay's own operations, such as
// from a hook. It would wait for ever for the operation that waits for it.
const ErrNested fault.Code = "nested_operation"

const holderVariable = "BELAY_QUEUE"

// Queue is the line of writers for one repository.
type Queue struct{ file string }

// In returns the queue whose lock is in dir.
func In(dir string) Queue { return Queue{file: filepath.Join(dir, "queue.lock")} }

// Enter waits for the caller's turn. The system ends the turn if the process dies.
func (q Queue) Enter(ctx context.Context) (leave func(), err error) {
	if os.Getenv(holderVariable) == q.file {
		return nil, ErrNested
	}
	if err := os.MkdirAll(filepath.Dir(q.file), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(q.file)
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Marker is the environment variable to give every program that is started
// during a turn.
func (q Queue) Marker() string { return holderVariable + "=" + q.file }
