package recovery

import (
	"encoding/json"

	"belay/backend/git"
	"belay/backend/message"
)

// PausedPlan is a plan of several steps, one of which has stopped for the user.
type PausedPlan struct {
	// Root is the journal entry with which the plan began.
	Root  ID              `json:"root"`
	Title message.Message `json:"title"`
	// Origin is who proposed it. An agent's steps keep an agent's limits.
	Origin string `json:"origin"`
	// Stop identifies the operation in progress that it waits for. It is empty once the
	// user has concluded that in Belay, with steps still to run.
	Stop string `json:"stop,omitempty"`
	// AbortsTo is the commit that git returns to if the stopped operation is aborted.
	AbortsTo git.Hash `json:"abortsTo,omitempty"`
	// Branch is the one that the stopped operation is to move, if any.
	Branch git.RefName `json:"branch,omitempty"`
	// Rest are the steps that have not begun.
	Rest []WaitingStep `json:"rest,omitempty"`
}

// WaitingStep is a step that was approved, and has yet to run.
type WaitingStep struct {
	// Number is its place in the plan that was approved, from 1. It is zero if that had no list.
	Number int `json:"number,omitempty"`
	// Request is as agents send it, which is a form that every later release reads.
	Request json.RawMessage `json:"request"`
	Title   message.Message `json:"title"`
	// Target is the commit that the approved preview showed, if it existed by then.
	Target git.Hash `json:"target,omitempty"`
	// Elsewhere digests what else it acts on, such as a stash that an earlier step made.
	Elsewhere string `json:"elsewhere,omitempty"`
}

// PlanAt returns the plan that waits in a worktree which is at this stop, or at none.
// It returns nil if the plan has been finished or aborted in a terminal.
func (p Pending) PlanAt(stop string, head git.Hash) *PausedPlan {
	plan := p.Plan
	switch {
	case plan == nil:
		return nil
	case plan.Stop != "" && plan.Stop == stop:
		return plan
	case len(plan.Rest) == 0, plan.WasAborted(stop, head):
		return nil
	}
	return plan
}

// WasAborted reports whether the operation that stopped the plan has been aborted in a
// terminal, going by the commit that it has left its branch at.
func (p *PausedPlan) WasAborted(stop string, tip git.Hash) bool {
	return p.Stop != "" && p.Stop != stop && p.AbortsTo != "" && p.AbortsTo == tip
}
