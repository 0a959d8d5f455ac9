// Package queue lets one writer at a time into a repository, across processes.
package queue

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/fault"
	"belay/backend/platform/sharing/alter"
)

// ErrNested refuses a write from inside one of Belay's own operations, such as
// from a hook. It would wait for ever for the operation that waits for it.
const ErrNested fault.Code = "nested_operation"

const holderVariable = "BELAY_QUEUE"

// Queue is the line of writers for one repository.
type Queue struct{ file string }

// In returns the queue whose lock is in dir.
func In(dir string) Queue { return Queue{file: filepath.Join(dir, "queue.lock")} }

// Turn is one writer's hold on the queue. The system ends it if the process dies.
type Turn struct{ lock *flock.Flock }

// Enter waits for the caller's turn.
func (q Queue) Enter(ctx context.Context) (*Turn, error) {
	if os.Getenv(holderVariable) == q.file {
		return nil, ErrNested
	}
	if err := alter.MakeFolder(filepath.Dir(q.file)); err != nil {
		return nil, err
	}
	turn := &Turn{lock: flock.New(q.file)}
	return turn, turn.wait(ctx)
}

func (t *Turn) wait(ctx context.Context) error {
	_, err := t.lock.TryLockContext(ctx, 20*time.Millisecond)
	return err
}

// Leave ends the turn.
func (t *Turn) Leave() { _ = t.lock.Close() }

// Without lets others have turns while work runs, and then waits for a new one.
func (t *Turn) Without(work func() error) error {
	t.Leave()
	err := work()
	return errors.Join(err, t.wait(context.Background()))
}

// IfFree runs work in a turn of its own, unless that would mean waiting, or
// nothing has ever been written here.
func (q Queue) IfFree(work func() error) error {
	lock := flock.New(q.file)
	locked, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if !locked {
		return err
	}
	defer lock.Close()
	return work()
}

// Marker is the environment variable to give every program that is started
// during a turn.
func (q Queue) Marker() string { return holderVariable + "=" + q.file }
