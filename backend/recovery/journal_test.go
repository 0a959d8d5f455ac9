package recovery_test

import (
	"slices"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/recovery"
)

// recorder journals operations that change nothing, with no pipeline in between.
type recorder struct {
	*recovery.Store
	t *testing.T
}

func newRecorder(t *testing.T) recorder {
	t.Helper()
	return recorder{Store: recovery.NewStore(gittest.WithCommits(t, 1).Open(), recovery.Options{}), t: t}
}

// record keeps an entry that did not complete, by marking it as half done.
func (r recorder) record(outcome recovery.Outcome, entry recovery.Entry) recovery.Entry {
	entry = gittest.Must(r.Begin(r.t.Context(), entry))
	entry.Outcome = outcome
	entry.HalfDone = outcome == recovery.Failed || outcome == recovery.Interrupted
	gittest.Must(r.End(r.t.Context(), entry, nil))
	return entry
}

func (r recorder) expectUndoable(want ...recovery.ID) {
	r.t.Helper()
	var got []recovery.ID
	for entry, err := range r.Journal.Undoable() {
		got = append(got, gittest.Must(entry, err).ID)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("Undo would take back %v, want %v", got, want)
	}
}

func (r recorder) expectUnfinished(stop string, want recovery.ID) {
	r.t.Helper()
	if got := gittest.Must(r.Journal.Unfinished(stop)).ID; got != want {
		r.t.Errorf("the stop %q is of %q, want %q", stop, got, want)
	}
}

func TestOnlyAnUndoThatCompletedAndStandsTakesAnOperationOffTheList(t *testing.T) {
	t.Parallel()
	r := newRecorder(t)
	first := r.record(recovery.Completed, recovery.Entry{})
	second := r.record(recovery.Completed, recovery.Entry{})
	r.record(recovery.Completed, recovery.Entry{Scope: recovery.Scope{Apart: true}}) // it can change nothing
	r.expectUndoable(second.ID, first.ID)

	r.record(recovery.Failed, recovery.Entry{Undoes: second.ID})
	r.expectUndoable(second.ID, first.ID)

	undo := r.record(recovery.Completed, recovery.Entry{Undoes: second.ID})
	r.expectUndoable(first.ID)

	r.record(recovery.Completed, recovery.Entry{Undoes: undo.ID})
	r.expectUndoable(second.ID, first.ID)
}

func TestAnEntryThatIsUndoneByItselfLeavesItsOperation(t *testing.T) {
	t.Parallel()
	r := newRecorder(t)
	first := r.record(recovery.Stopped, recovery.Entry{Stop: "rebase 1"})
	later := r.record(recovery.Interrupted, recovery.Entry{Continues: first.ID, Stop: "rebase 2", Pushes: make([]write.Push, 1)})
	r.expectUndoable(first.ID)
	r.expectUnfinished("", later.ID)
	r.expectUnfinished("rebase 1", first.ID)
	if pushes := gittest.Must(r.Journal.PushesOf(first)); len(pushes) != 1 {
		t.Errorf("got %d pushes", len(pushes))
	}

	r.record(recovery.Completed, recovery.Entry{Undoes: later.ID})
	r.expectUndoable(first.ID)
	r.expectUnfinished("", first.ID)
	if pushes := gittest.Must(r.Journal.PushesOf(first)); len(pushes) != 0 {
		t.Errorf("got %d pushes after the undo", len(pushes))
	}
}
