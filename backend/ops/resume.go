package ops

import (
	"cmp"
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const (
	titleContinue     message.Key = "title.continue"
	titleSkip         message.Key = "title.skip"
	noteUnforeseeable message.Key = "note.unforeseeable"
)

// Resume continues the operation in progress, or skips its present commit.
type Resume struct {
	Step write.Step
}

// Prepare implements [Operation].
func (op Resume) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if err := op.check(ctx, site); err != nil {
		return nil, err
	}
	stop, p := site.Stop, site.begin()
	applying, err := site.Repo.Commit(ctx, git.Revision(cmp.Or(stop.Applying, site.Head.Commit)))
	if err != nil {
		return nil, err
	}
	from, step := site.headFloor(), op.Step
	var abandoned []git.Path
	if op.Step == write.Skip {
		p.Preview.Title, p.Preview.Dropped = titleSkip.With("subject", applying.Subject), 1
		abandoned, err = site.withCasualties(from, site.editsToward(site.Tree).Paths())
	} else {
		p.Preview.Title = titleContinue.With("operation", stop.Operation)
		from, err = site.indexFloor(ctx)
	}
	if err != nil {
		return nil, err
	}

	r := site.startReplay(site.Head.Commit, from.id)
	if from.id != site.TreeID || stop.Operation == git.Merging {
		err = r.commit(ctx, git.Merged{Tree: from.id}, applying.Subject, site.Repo.MergeHeads()...)
	} else if stop.Operation != git.Rebasing && (stop.Applying != "" || stop.Operation == git.Applying) {
		step = write.Skip // the resolution changes nothing, and only a rebase drops that by itself
	}
	if err := cmp.Or(err, r.follow(ctx, stop.Remaining)); err != nil {
		return nil, err
	}
	r.describe(&p.Preview)

	j := r.journey(write.Resume(stop.Operation, step), anyState)
	j.from, j.abandoned, j.branch = from, abandoned, site.finalHead("").Branch
	if stop.Operation == git.Rebasing {
		j.needs = map[write.Step]cleanliness{write.Continue: nothingEdited, write.Skip: nothingHidden}[step]
	}
	if stop.Unforeseeable {
		j.stops, p.Scope.AllTracked = true, true
		p.Preview.Note(noteUnforeseeable.With())
	}
	p.Inputs = site.editsToward(site.Tree).Paths()
	err = site.draw(ctx, &p.Preview, picture{head: site.Head, base: site.Head.Commit}, picture{
		head: site.finalHead(r.tip), base: site.Head.Commit, fates: r.fates, bands: []band{{git.Between(site.Head.Commit, r.tip), plan.Added}},
	})
	if err := cmp.Or(err, site.travel(ctx, p, j)); err != nil {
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
	}
	return nil
}

func (r *replay) follow(ctx context.Context, instructions []git.Instruction) error {
	for _, instruction := range instructions {
		commit, err := r.site.Repo.Commit(ctx, instruction.Commit)
		if err != nil {
			return err
		}
		if err := r.pick(ctx, commit, commit.FirstParent(), instruction.Revert); err != nil {
			return err
		}
	}
	return nil
}
