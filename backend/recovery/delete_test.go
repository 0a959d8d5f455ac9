package recovery_test

import (
	"errors"
	"testing"

	"belay/backend/recovery"
)

func (r recorder) delete(id recovery.ID) {
	r.t.Helper()
	if err := r.Upkeep.Delete(r.t.Context(), []recovery.ID{id}); err != nil {
		r.t.Fatal(err)
	}
}

func TestDeletingAnOperationTakesAPointThatWasUndoneByItself(t *testing.T) {
	t.Parallel()
	r := newRecorder(t)
	first := r.record(recovery.Stopped, recovery.Entry{})
	later := r.record(recovery.Interrupted, recovery.Entry{Continues: first.ID})
	r.record(recovery.Completed, recovery.Entry{Undoes: later.ID})

	r.delete(first.ID)
	for _, id := range []recovery.ID{first.ID, later.ID} {
		if _, err := r.Point(id); !errors.Is(err, recovery.ErrUnknownPoint) {
			t.Errorf("reading %s gives %v", id, err)
		}
	}
}

func TestDeletingAnUndoDoesNotBringBackWhatItUndid(t *testing.T) {
	t.Parallel()
	r := newRecorder(t)
	whole := r.record(recovery.Completed, recovery.Entry{})
	r.delete(r.record(recovery.Completed, recovery.Entry{Undoes: whole.ID}).ID)
	r.expectUndoable()

	first := r.record(recovery.Stopped, recovery.Entry{})
	later := r.record(recovery.Interrupted, recovery.Entry{Continues: first.ID})
	r.delete(r.record(recovery.Completed, recovery.Entry{Undoes: later.ID}).ID)
	r.expectUnfinished("", first.ID)
}

func TestDeletingAnUndoThatFailedLeavesItsOperationToUndo(t *testing.T) {
	t.Parallel()
	r := newRecorder(t)
	done := r.record(recovery.Completed, recovery.Entry{})
	r.delete(r.record(recovery.Failed, recovery.Entry{Undoes: done.ID}).ID)
	r.expectUndoable(done.ID)
}

func TestThePointOfAStoppedOperationIsNotDeleted(t *testing.T) {
	t.Parallel()
	r := newRecorder(t)
	first := r.record(recovery.Stopped, recovery.Entry{})
	r.record(recovery.Stopped, recovery.Entry{Continues: first.ID})
	if err := r.Upkeep.Delete(t.Context(), []recovery.ID{first.ID}); !errors.Is(err, recovery.ErrPointInUse) {
		t.Errorf("got %v", err)
	}
	r.expectUndoable(first.ID)
}
