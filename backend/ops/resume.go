package ops

import (
	"cmp"
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Reasons not to go on.
const (
	ErrNothingToSkip fault.Code = "nothing_to_skip"
	ErrStagedAtPause fault.Code = "staged_at_pause"
	ErrOutsideRebase fault.Code = "outside_rebase"
)

const (
	titleContinue message.Key = "title.continue"
	titleSkip     message.Key = "title.skip"

	noteUnforeseeable message.Key = "note.unforeseeable"
	noteEmptied       message.Key = "note.emptied"
	noteLeftEmpty     message.Key = "note.left_empty"
)

// Resume continues the operation in progress, or skips its present commit.
type Resume struct {
	Step write.Resumption
}

// Prepare implements [Operation].
func (op Resume) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if err := op.check(ctx, site); err != nil {
		return nil, err
	}
	p := site.begin()
	stop, err := op.conclude(ctx, site, &p.Preview)
	if err != nil {
		return nil, err
	}
	todo, err := stop.remaining(ctx, &p.Preview)
	if err != nil {
		return nil, err
	}
	r, err := stop.predict(ctx, &p.Preview, todo)
	if err != nil {
		return nil, err
	}
	if err := site.drawResumed(ctx, &p.Preview, r); err != nil {
		return nil, err
	}

	j, err := stop.journey(r, todo)
	if err != nil {
		return nil, err
	}
	if site.Stop.Unforeseeable {
		j.stops = true
		j.forecast.isUnknown = true
		p.Scope.AllTracked = true
		p.Preview.Note(noteUnforeseeable.With())
	}
	p.Inputs = site.editsToward(site.Tree).Paths()
	if err := site.travel(ctx, p, j); err != nil {
		return nil, err
	}
	p.Scope.Paths = sorted(p.Scope.Paths, p.Inputs)
	return p, site.asStep(p)
}

func (op Resume) check(ctx context.Context, site *Site) error {
	entry, err := site.unfinished()
	switch {
	case err != nil:
		return err
	case site.Stop.Operation == "":
		return ErrNotStopped
	case entry.Outcome == recovery.Interrupted:
		// After a kill in mid-pick, git would report success and drop the commit.
		return ErrWasInterrupted.With("operation", site.Stop.Operation)
	case op.Step == write.Continue:
		return cmp.Or(site.checkResolved(), site.Repo.CheckIdentity(ctx))
	case site.Stop.Operation == git.Merging:
		return ErrCannotSkip
	case site.Stop.IsPaused:
		return ErrNothingToSkip
	}
	return nil
}

// conclude decides what becomes of the commit that git has stopped at.
func (op Resume) conclude(ctx context.Context, site *Site, preview *plan.Preview) (_ *conclusion, err error) {
	c := &conclusion{Stop: site.Stop, site: site, step: op.Step, result: site.headFloor()}
	if err := c.readApplying(ctx); err != nil {
		return nil, err
	}
	if op.Step == write.Skip {
		preview.Title = titleSkip.With("subject", c.applying.Subject)
		preview.Dropped = 1
		return c, nil
	}

	preview.Title = titleContinue.With("operation", c.Operation)
	if c.result, err = site.indexFloor(ctx); err != nil {
		return nil, err
	}
	c.commits = c.result.id != site.TreeID || len(site.Repo.MergeHeads()) > 0
	switch {
	case c.commits && c.amendsHead() && site.Head.Commit == c.Onto:
		return nil, ErrOutsideRebase
	case c.commits && c.IsPaused && !c.amendsHead() && (c.Applying == "" || c.Amends != ""):
		return nil, ErrStagedAtPause // git would refuse too
	case c.isLeftOut():
		preview.Warn(noteEmptied.With("subject", c.applying.Subject))
	}
	return c, nil
}

func (s *Site) drawResumed(ctx context.Context, preview *plan.Preview, r *replay) error {
	kept, err := s.scratch.MergeBase(ctx, s.Head.Commit, r.tip)
	if err != nil {
		return err
	}
	before := picture{head: s.Head, base: kept, bands: []band{{span: git.Between(kept, s.Head.Commit)}}}
	after := picture{head: s.finalHead(r.tip), base: kept, bands: []band{{git.Between(kept, r.tip), plan.Added}}, fates: r.fates}
	return s.draw(ctx, preview, before, after)
}
