package recovery

import (
	"time"

	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery/internal/snapshot"
)

// journalVersion is written into every entry. Version 2 adds [Entry.HalfDone].
// Version 3 adds [Entry.Steps], and has a list of pushes where there was one.
// Version 4 has the snapshot of a point of version 3. Version 5 has that of version 4, and a
// list of worktrees in its scope where there was one.
const journalVersion = 5

// Outcome says how an operation ended.
type Outcome string

// The outcomes.
const (
	// Running is a crash if the queue is free.
	Running Outcome = "running"
	// Sending is a push under way, which does not hold the queue.
	Sending   Outcome = "sending"
	Completed Outcome = "completed"
	Failed    Outcome = "failed"
	// Stopped waits for the user, as on a conflict.
	Stopped Outcome = "stopped"
	// Interrupted was cut short, and may have left anything half done.
	Interrupted Outcome = "interrupted"
)

// Entry is the journal's record of one operation. An operation that stops for the user
// has a further entry for each thing that the user then does to go on with it.
type Entry struct {
	Version int `json:"version"`
	// ID is that of the point saved before the operation.
	ID       ID              `json:"id"`
	Worktree string          `json:"worktree"`
	Action   string          `json:"action"`
	Title    message.Message `json:"title"`
	// Steps are the titles of a plan's steps, if it has several.
	Steps []message.Message `json:"steps,omitempty"`
	// Origin is who proposed it, and Client the name that an MCP client gave.
	Origin string `json:"origin"`
	Client string `json:"client,omitempty"`
	// Undoes is the entry that this one takes back, if any.
	Undoes ID `json:"undoes,omitempty"`
	// Continues is the first entry of its operation, if this is a later one.
	Continues ID      `json:"continues,omitempty"`
	Scope     Scope   `json:"scope"`
	Outcome   Outcome `json:"outcome"`
	// Stop identifies the operation in progress that it left, if any.
	Stop string `json:"stop,omitempty"`
	// Pushes are what it changed on servers, in order.
	Pushes []write.Push `json:"pushes,omitempty"`
	// SinglePush is how versions 1 and 2 store a push. Reading an entry moves it to Pushes.
	SinglePush *write.Push `json:"push,omitempty"`
	// LeftQueue is set if others could write while it ran, since it waited for a server.
	LeftQueue bool `json:"leftQueue,omitempty"`
	// HalfDone is set if it did not complete, but had already changed something.
	HalfDone bool `json:"halfDone,omitempty"`
	// Dismissed is set once the user has been told that it was interrupted or half done.
	Dismissed bool `json:"dismissed,omitempty"`
	// After is absent if the operation never ended, or its result could not be
	// saved.
	After *snapshot.Snapshot `json:"after,omitempty"`
	// Ended is when After was taken.
	Ended time.Time `json:"ended,omitzero"`
}

func (e *Entry) migrate() {
	e.Version = journalVersion
	if e.Outcome == Sending {
		e.LeftQueue = true
	}
	if e.SinglePush != nil {
		e.Pushes = []write.Push{*e.SinglePush}
		e.SinglePush = nil
	}
}

// Root is the id of the first entry of the entry's operation.
func (e Entry) Root() ID {
	if e.Continues != "" {
		return e.Continues
	}
	return e.ID
}

// ranToItsEnd reports whether the operation did as previewed, as far as a stop if it met one.
func (e Entry) ranToItsEnd() bool { return e.Outcome == Completed || e.Outcome == Stopped }
