// Package ops holds the operations, one to a file. Preparing one only reads,
// and yields its preview and the step that the pipeline may later run.
package ops

import (
	"context"
	"maps"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Refusals that several operations share.
const (
	ErrUnknownAction fault.Code = "unknown_action"
	ErrNeedsTarget   fault.Code = "needs_target"
	ErrNoCommits     fault.Code = "no_commits"
	ErrNothingToDo   fault.Code = "nothing_to_do"
	ErrUnresolved    fault.Code = "unresolved_conflicts"
)

var registry = map[plan.Action]func(plan.Request) Operation{
	plan.Commit:     newCommit,
	plan.ResetSoft:  func(r plan.Request) Operation { return Reset{Mode: write.Soft, To: git.Revision(r.Target)} },
	plan.ResetMixed: func(r plan.Request) Operation { return Reset{Mode: write.Mixed, To: git.Revision(r.Target)} },
	plan.ResetHard:  func(r plan.Request) Operation { return Reset{Mode: write.Hard, To: git.Revision(r.Target)} },
	plan.Undo:       func(r plan.Request) Operation { return Undo{Point: recovery.ID(r.Target)} },
}

// Actions lists the actions that can be prepared, in order of name.
func Actions() []plan.Action { return slices.Sorted(maps.Keys(registry)) }

// Operation is one kind of change to a repository.
type Operation interface {
	// Prepare resolves every name to an object id. It must change nothing.
	Prepare(ctx context.Context, site *Site) (Prepared, error)
}

// Prepared is an operation pinned to the state that it was prepared in.
type Prepared struct {
	Preview plan.Preview
	// Scope is saved whole before the run, and bounds what an undo may touch.
	Scope recovery.Scope
	// Inputs are the paths that the run will read or write. A change to the
	// bytes or the index entry of one makes the plan stale.
	Inputs []git.Path
	// Undoes is the journal entry that the run takes back, if any.
	Undoes recovery.ID
	Run    func(context.Context, *write.Writer) error

	// Fingerprint is filled in by [Prepare].
	Fingerprint string
}

// Prepare previews a request against the repository as it is now.
func Prepare(ctx context.Context, repo *git.Repository, points *recovery.Store, req plan.Request) (Prepared, error) {
	newOperation, known := registry[req.Action]
	if !known {
		return Prepared{}, ErrUnknownAction.With("action", req.Action, "known", Actions())
	}
	site, err := survey(ctx, repo, points)
	if err != nil {
		return Prepared{}, err
	}
	prepared, err := newOperation(req).Prepare(ctx, site)
	if err != nil {
		return Prepared{}, err
	}
	preview := &prepared.Preview
	preview.Action = req.Action
	preview.Destructive = preview.Dropped > 0 || len(preview.Overwrites) > 0
	prepared.Fingerprint, err = site.fingerprint(prepared)
	return prepared, err
}
