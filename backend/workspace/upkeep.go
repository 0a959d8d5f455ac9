package workspace

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
)

// CatchUp brings the journal and the plans up to date with what happened while
// Belay was not looking: a crash, or a stopped operation that was finished in a
// terminal. It changes nothing in the repository, and never waits for the queue.
func (p *Pipeline) CatchUp(ctx context.Context) error {
	latest, err := p.points.Journal.Latest()
	if err != nil {
		return err
	}
	pending, _ := p.points.Pending.Read() // an operation reports a damaged record
	if latest.Outcome != recovery.Running && latest.Outcome != recovery.Stopped && pending.Plan == nil {
		return nil
	}
	return p.queue.IfFree(func() error {
		if err := p.recordCrash(ctx); err != nil {
			return err
		}
		if err := p.forgetEndedPlan(ctx); err != nil {
			return err
		}
		return p.recordOutsideEnd(ctx)
	})
}

// recordCrash is called with the queue held, so nothing else can be running.
func (p *Pipeline) recordCrash(ctx context.Context) error {
	latest, err := p.points.Journal.Latest()
	if err != nil || latest.Outcome != recovery.Running {
		return nil // a damaged record must not keep the user from working
	}
	now, err := p.position(ctx)
	if err != nil {
		return err
	}
	latest.Stop = now.stop
	return p.points.MarkCrashed(ctx, latest)
}

// forgetEndedPlan drops a paused plan whose stop was ended in a terminal, unless that was
// concluded with steps still to run. After an abort there, they must not.
func (p *Pipeline) forgetEndedPlan(ctx context.Context) error {
	if pending, err := p.points.Pending.Read(); err != nil || pending.Plan == nil {
		return err
	}
	now, err := p.position(ctx)
	if err != nil {
		return err
	}
	hasEnded, err := p.settleEndedOutside(ctx, now)
	if err != nil || !hasEnded {
		return err
	}
	return storePlan(p.points, nil)
}

func (p *Pipeline) recordOutsideEnd(ctx context.Context) error {
	latest, err := p.points.Journal.Latest()
	if err != nil || latest.Outcome != recovery.Stopped {
		return err
	}
	now, err := p.position(ctx)
	if err != nil || now.stop == latest.Stop {
		return err
	}
	refs, err := p.repo.Refs(ctx)
	if err != nil {
		return err
	}
	p.plans.Settle(p.root(), func(stopped plan.Plan) plan.Settlement {
		tip := now.tipOf(state.RefNamed(git.Branch, stopped.Preview.Pinned.Branch), refs)
		switch {
		case now.holdsUp(stopped):
			return plan.Settlement{Status: plan.NeedsAttention}
		case stopped.Preview.ResultTree == "" && stopped.Preview.Head == tip, !p.isPartOf(stopped, latest.Root()):
			return plan.Settlement{Status: plan.Cancelled}
		}
		return plan.Settlement{Status: plan.Completed}
	})
	// By now the user may be on another branch, which was no part of it.
	if head, err := p.repo.Head(ctx); err != nil || !slices.Contains(latest.Scope.Refs, head.Ref()) {
		return err
	}
	// Bringing work back, or the rest of a plan, is still to come as a part of the operation.
	if len(now.pending.SetAside) > 0 || now.plan != nil && now.plan.Root == latest.Root() {
		return nil
	}
	latest.Outcome = recovery.Completed
	return p.points.Finish(ctx, latest)
}

// Tidy lets old points expire, unless an operation is running. Settings that
// cannot be read may ask for more than the defaults, so then nothing expires.
func (p *Pipeline) Tidy(ctx context.Context, file settings.File[settings.Settings]) error {
	loaded, err := file.Load()
	if err != nil {
		return err
	}
	keep := retentionOf(loaded)
	err = p.queue.IfFree(func() error { return p.points.Upkeep.Tidy(ctx, keep) })
	return errors.Join(err, recovery.ExpireKept(ctx, p.points.Mirror.Projects(), keep.Age))
}

func retentionOf(loaded settings.Settings) recovery.Retention {
	return recovery.Retention{Age: time.Duration(loaded.Recovery.Days) * 24 * time.Hour, Bytes: int64(loaded.Recovery.Megabytes) << 20}
}

// Saver returns what saves this repository's points continuously, and lets them expire.
func (w *Workspace) Saver(file settings.File[settings.Settings], onStatus func()) *protect.Saver {
	return &protect.Saver{Points: w.Points, OnStatus: onStatus, OnAlarm: w.family.options.OnAlarm, Upkeep: func(ctx context.Context) {
		// No loss is noticed for as long as a crashed operation seems to be running.
		if err := w.Pipeline.CatchUp(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("cannot bring the journal up to date", "error", err)
		}
		if !w.Points.Upkeep.IsTidyDue(ctx) {
			return
		}
		if err := w.Pipeline.Tidy(ctx, file); err != nil && ctx.Err() == nil {
			slog.Warn("cannot tidy the recovery points", "error", err)
		}
	}}
}

// DeletePoints removes points for good.
func (p *Pipeline) DeletePoints(ctx context.Context, ids []recovery.ID) error {
	turn, err := p.queue.Enter(ctx)
	if err != nil {
		return err
	}
	defer turn.Leave()
	return p.points.Upkeep.Delete(ctx, ids)
}

// Purge takes a path out of every point for good, and returns how many had it. That includes
// the points of deleted projects that were in the same folder.
func (p *Pipeline) Purge(ctx context.Context, typed git.Path) (int, error) {
	turn, err := p.queue.Enter(ctx)
	if err != nil {
		return 0, err
	}
	defer turn.Leave()
	// The newest point must not be one whose history the purge cuts.
	if _, err := p.points.SaveAutomatically(ctx); err != nil {
		slog.Warn("cannot save a point before a purge", "error", err) // a purge also frees space
	}
	if err := p.reviews.Purge(ctx, cleanPath(typed)); err != nil {
		return 0, err
	}
	count, err := p.points.Upkeep.Purge(ctx, cleanPath(typed))
	if err != nil {
		return 0, err
	}
	project, _ := p.points.Mirror.Project()
	inDeleted, err := recovery.PurgeKept(ctx, p.points.Mirror.Projects(), cmp.Or(string(project.Path), p.repo.Root()), cleanPath(typed))
	if err == nil && count+inDeleted == 0 {
		return 0, recovery.ErrInNoPoint.With("path", cleanPath(typed))
	}
	return count + inDeleted, err
}

func cleanPath(typed git.Path) git.Path {
	return git.Path(path.Clean(filepath.ToSlash(string(typed))))
}

// Diagnose says whether the repository is damaged in a way that [Pipeline.Mend] is for.
func (p *Pipeline) Diagnose(ctx context.Context) error { return restore.Diagnose(ctx, p.repo) }

// Mend gives a damaged repository back what the store has of it. It replaces only what git
// cannot read, so it needs no preview and has no undo.
func (p *Pipeline) Mend(ctx context.Context) error {
	turn, err := p.queue.Enter(ctx)
	if err != nil {
		return err
	}
	defer turn.Leave()
	return restore.Mend(ctx, p.points, write.New(p.repo, p.log.add))
}
