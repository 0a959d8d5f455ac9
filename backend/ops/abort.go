package ops

import (
	"context"
	"errors"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

const (
	titleAbort        message.Key = "title.abort"
	noteOriginalsStay message.Key = "note.originals_stay"
)

// Abort gives up the operation in progress. It is an operation of its own in the
// journal, so Undo returns to the stop, with whatever had been resolved.
type Abort struct{}

// Prepare implements [Operation].
func (Abort) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	stop := site.Stop
	if stop.Operation == "" {
		return site.abortLanding(ctx)
	}
	next := site.finalHead(stop.Origin)
	begin := func() (*Prepared, error) { return site.beginMove(ctx, next.Commit) }
	if site.Head.Branch == "" {
		begin = func() (*Prepared, error) { return site.beginSwitch(ctx, next) }
	}
	p, err := begin()
	if err != nil {
		return nil, err
	}
	p.Preview.Title, p.Preview.Target, p.Preview.Destructive = titleAbort.With("operation", stop.Operation), stop.Origin, true
	p.Scope.Refs, p.Scope.AllTracked = []git.RefName{next.Ref()}, stop.Unforeseeable

	j, err := site.directly(ctx, write.Resume(stop.Operation, write.Abort), next.Commit)
	if err != nil {
		return nil, err
	}
	if j.branch = next.Branch; stop.Operation == git.Rebasing {
		// What it drops are copies, which is no cause for the usual warning.
		j.needs, p.Preview.Notes = nothingHidden, []plan.Note{{Text: noteOriginalsStay.With()}}
	}
	if j.abandoned, err = site.withCasualties(j.from, site.editsToward(site.Tree).Paths()); err != nil {
		return nil, err
	}
	return p, site.travel(ctx, p, j)
}

// abortLanding takes back the whole operation, since only that removes the cause
// of the conflicts.
func (s *Site) abortLanding(ctx context.Context) (*Prepared, error) {
	entry, err := s.unfinished()
	if err != nil || entry.ID == "" || s.landingInProgress() == nil {
		return nil, errors.Join(err, ErrNotStopped)
	}
	return Undo{Point: entry.Root()}.Prepare(ctx, s)
}
