package workspace

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const noteProposedEarlier message.Key = "note.proposed_earlier"

// recheck prepares a plan again. It returns nil, and no error, if the plan no longer
// describes what would happen.
func (p *Pipeline) recheck(ctx context.Context, waiting plan.Plan) (*ops.Prepared, error) {
	if waiting.Worktree != p.root() {
		return nil, nil
	}
	prepared, err := p.prepare(ctx, waiting.Origin, waiting.Request)
	switch {
	case err == nil && prepared.Preview.Fingerprint == waiting.Preview.Fingerprint:
		return prepared, nil
	case err == nil:
		prepared.Close()
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isBreakdown(err):
		slog.Error("cannot recheck a plan", "plan", waiting.ID, "error", err)
		return nil, err
	}
	return nil, nil
}

// breakdowns say nothing about the repository's state. Any other error is a refusal,
// and a request that was previewed is refused only if the state has changed.
var breakdowns = []fault.Code{
	fault.Unexpected,
	git.ErrNotInstalled, git.ErrFailed, git.ErrKilled, git.ErrTimeout, git.ErrOutputTooLarge,
	git.ErrDubiousOwnership, git.ErrLocked, git.ErrNoIdentity, git.ErrNotDownloaded,
	recovery.ErrUnreadable, recovery.ErrNewerFormat,
}

func isBreakdown(err error) bool { return slices.Contains(breakdowns, fault.From(err).Code) }

// sightings has what each waiting plan was last seen to rest on.
type sightings struct {
	mu     sync.Mutex
	byPlan map[plan.ID]sighting
}

type sighting struct {
	basis ops.Basis
	// changes are the worktree's. The basis lacks the files that had none.
	changes []git.PorcelainEntry
}

// WithdrawOutdated makes stale each waiting plan that could no longer be approved, in
// every worktree, so that nobody reads a preview which has stopped being true.
func (w *Workspace) WithdrawOutdated(ctx context.Context) {
	w.sightings.mu.Lock()
	defer w.sightings.mu.Unlock()
	seen := map[plan.ID]sighting{}
	statuses := map[*Pipeline]git.Porcelain{}
	for _, waiting := range w.Plans.List() {
		if waiting.Status != plan.AwaitingApproval {
			continue
		}
		pipeline := w.PipelineOf(waiting.ID)
		if _, isRead := statuses[pipeline]; !isRead {
			// It is read first, so that an edit made during the recheck counts as later.
			statuses[pipeline], _ = pipeline.repo.Porcelain(ctx) // the recheck meets any error too
		}
		changes := statuses[pipeline].Entries
		// Preparing is slow, and most saves have nothing to do with a plan.
		if last, isKnown := w.sightings.byPlan[waiting.ID]; isKnown && slices.Equal(last.changes, changes) && last.basis.Holds(ctx) {
			seen[waiting.ID] = last
			continue
		}
		switch prepared, err := pipeline.recheck(ctx, waiting); {
		case err != nil: // approving it will say so
		case prepared == nil:
			_, _ = w.Plans.Withdraw(waiting.ID, plan.Stale) // it was just listed
		default:
			seen[waiting.ID] = sighting{basis: prepared.Basis(), changes: changes}
			prepared.Close()
		}
	}
	w.sightings.byPlan = seen
}

// hasOtherEffect reports whether a fresh preview of a request does something else than
// an earlier one did.
func hasOtherEffect(earlier, fresh plan.Preview) bool {
	return earlier.Head != fresh.Head || earlier.Target != fresh.Target || !slices.Equal(earlier.Overwrites, fresh.Overwrites)
}
