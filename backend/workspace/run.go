package workspace

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/queue"
	"belay/backend/recovery"
)

const (
	noteOtherTree      message.Key = "note.other_tree"
	noteOtherConflicts message.Key = "note.other_conflicts"
	noteNoConflicts    message.Key = "note.no_conflicts"
)

// run saves a point, runs an operation that has been rechecked, and records it.
func (p *Pipeline) run(ctx context.Context, turn *queue.Turn, by plan.Proposer, op *ops.Prepared) (plan.Result, recovery.Outcome, error) {
	entry, err := p.points.Begin(ctx, recovery.Entry{
		Action: string(op.Preview.Action), Title: op.Preview.Title, Origin: string(by.Origin), Client: by.Client,
		Undoes: op.Undoes, Continues: op.Continues, Scope: op.Scope, Push: op.Push,
	})
	if err != nil {
		return plan.Result{}, recovery.Failed, err
	}
	before, err := p.position(ctx)
	if err == nil {
		err = op.CheckInputs()
	}
	if err == nil && op.Push != nil {
		err = p.send(ctx, turn, op, &entry)
	} else {
		entry.Push = nil
	}
	if err == nil && op.Transfer != nil {
		err = p.network.connect(ctx, func(c write.Connection) error { return op.Transfer(ctx, p.writer(), c) })
	}
	if err == nil {
		err = op.Run(ctx, p.writer())
	}

	// Whatever happened, and even if it was cancelled, it must be recorded.
	ctx = context.WithoutCancel(ctx)
	after, readErr := p.position(ctx)
	entry.Outcome, err = judge(op, before, after, errors.Join(err, readErr))
	if !op.Scope.Apart {
		entry.Stop = after.stop
		// Git names a file that collides with a folder in a way that no preview can.
		entry.Scope.Paths = slices.Concat(entry.Scope.Paths, after.newConflicts(before))
	}
	if err := p.points.Finish(ctx, entry); err != nil {
		// Undo still works: it compares the point with the state that it finds.
		slog.Error("the result of an operation was not recorded", "point", entry.ID, "error", err)
	}

	result := plan.Result{RecoveryPoint: string(entry.ID)}
	if err == nil && !op.Scope.Apart {
		result.Deviation = deviation(op.Preview, before, after)
	}
	if after.stop != before.stop {
		p.plans.Settle(p.root(), func(plan.Plan) plan.Status {
			if op.Continues != "" {
				return plan.Completed
			}
			return plan.Cancelled
		})
	}
	return result, entry.Outcome, err
}

// send leaves the queue for as long as the server takes.
func (p *Pipeline) send(ctx context.Context, turn *queue.Turn, op *ops.Prepared, entry *recovery.Entry) error {
	return turn.Without(func() error {
		sent, err := p.network.send(ctx, op)
		if !ops.WasCutShort(err) { // if it was, it may have arrived all the same
			entry.Push = sent
		}
		return err
	})
}

// position is what an operation's outcome is judged by.
type position struct {
	head, tree git.Hash
	// stop identifies the operation that waits for the user, if any.
	stop      string
	conflicts []git.Path
}

func (p *Pipeline) position(ctx context.Context) (position, error) {
	head, headErr := p.repo.Head(ctx)
	tree, treeErr := p.repo.TreeOf(ctx, head.Commit)
	stop, stopErr := p.repo.Stop(ctx)
	conflicts, err := p.repo.Conflicts(ctx)
	return position{
		head: head.Commit, tree: tree, stop: ops.StopIdentity(stop, head.Commit, len(conflicts) > 0), conflicts: conflicts.Paths(),
	}, errors.Join(headErr, treeErr, stopErr, err)
}

func (after position) newConflicts(before position) []git.Path {
	if after.head != before.head || after.stop != before.stop {
		return after.conflicts
	}
	old := git.NewPathSet(before.conflicts)
	return slices.DeleteFunc(slices.Clone(after.conflicts), func(path git.Path) bool { return old[path] })
}

// judge takes a conflict for an outcome, not an error.
func judge(op *ops.Prepared, before, after position, err error) (recovery.Outcome, error) {
	isStep := slices.Contains([]plan.Action{plan.Resolve, plan.Continue, plan.Skip, plan.Commit, plan.Amend}, op.Preview.Action)
	isReturn := op.Undoes != "" || op.Preview.Action == plan.Restore
	switch {
	case ops.WasCutShort(err) && op.Push == nil:
		return recovery.Interrupted, err
	case after.stop != "" && !op.Scope.Apart && !isReturn && (after.stop != before.stop || isStep):
		if errors.Is(err, git.ErrFailed) && len(after.conflicts) > 0 {
			err = nil
		}
		return recovery.Stopped, err
	case err != nil:
		return recovery.Failed, err
	}
	return recovery.Completed, nil
}

func deviation(preview plan.Preview, before, after position) *message.Message {
	met, predicted := after.newConflicts(before), git.NewPathSet(preview.Conflicts)
	unexpected := slices.IndexFunc(met, func(path git.Path) bool {
		name, _, _ := strings.Cut(string(path), "~")
		return !predicted[path] && !predicted[git.Path(name)]
	})
	switch {
	case preview.ResultTree == "" && len(predicted) == 0: // it said that it could not tell
	case unexpected >= 0 && preview.Action != plan.Undo && preview.Action != plan.Restore:
		return new(noteOtherConflicts.With("path", met[unexpected]))
	case len(predicted) > 0 && len(after.conflicts) == 0:
		return new(noteNoConflicts.With())
	case preview.ResultTree != "" && preview.ResultTree != after.tree:
		return new(noteOtherTree.With())
	}
	return nil
}
