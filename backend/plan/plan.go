// Package plan holds proposed operations while they wait for a person. It
// cannot run one.
package plan

import (
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
)

// Lifetime is how long a plan waits.
const Lifetime = 15 * time.Minute

// TextInStep puts the number of a step before the error that arose in it.
const TextInStep message.Key = "plan.in_step"

// ID names a plan.
type ID string

// Status is where a plan is in its life.
type Status string

// A plan moves down this list and never back up.
const (
	Previewed        Status = "preview"
	AwaitingApproval Status = "awaiting_approval"
	Running          Status = "running"
	// NeedsAttention has stopped, and moves on when it is continued or aborted.
	NeedsAttention Status = "needs_attention"

	Completed Status = "completed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"

	Declined Status = "declined"
	Stale    Status = "stale"
	Expired  Status = "expired"
)

// IsWaiting reports whether the plan can still be run.
func (s Status) IsWaiting() bool { return s == Previewed || s == AwaitingApproval }

// IsFinal reports whether the status will never change again.
func (s Status) IsFinal() bool { return !s.IsWaiting() && s != Running && s != NeedsAttention }

// Plan is a request together with the exact state that it was previewed in.
type Plan struct {
	ID     ID     `json:"planId"`
	Status Status `json:"status"`
	// Revision rises with each change, so that a late event can be told from a
	// new one.
	Revision  int       `json:"revision"`
	ExpiresAt time.Time `json:"expiresAt" ts_type:"string"`
	Proposer
	// Worktree is the folder of the one that it belongs to.
	Worktree git.Path `json:"worktree"`
	// AskedIn is another if the request was made there, and has to run here.
	AskedIn git.Path `json:"-"`
	Request Request  `json:"request"`
	Preview Preview  `json:"preview"`
	Result  Result   `json:"result"`
	// Members is set for a batch.
	Members []Member `json:"members,omitempty"`
	// Batch is the one that runs it as a member, once that has begun.
	Batch ID `json:"batchId,omitempty"`
	// WasShown is set once it has been put before the user.
	WasShown bool `json:"wasShown"`
	// Note is what the user wrote on declining it.
	Note string `json:"note,omitempty"`
	// ReplacedBy is the fresh preview that the user asked for, if any.
	ReplacedBy ID `json:"replacedBy,omitempty"`
}

// Result is what running a plan led to.
type Result struct {
	// RecoveryPoint was saved just before it ran.
	RecoveryPoint string       `json:"recoveryPointId,omitempty"`
	Error         *fault.Error `json:"error,omitempty"`
	// Step is the one at which a plan of several steps failed or stopped, from 1.
	Step int `json:"step,omitempty"`
	// StepsRun counts the preview's innermost steps that ran without an error. An operation
	// that has none counts as one. It is zero for a member of a batch.
	StepsRun int `json:"stepsRun,omitempty"`
	// Deviation says how the result differs from the preview, if it does, as when
	// a hook has reformatted a file.
	Deviation *message.Message `json:"deviation,omitempty"`
}
