package ops

import (
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
)

// ErrNothingToUndo means that no operation is left whose effect is still there.
const ErrNothingToUndo fault.Code = "nothing_to_undo"

const (
	titleUndo        message.Key = "title.undo"
	titleRedo        message.Key = "title.redo"
	titleSteps       message.Key = "title.steps"
	titleResolutions message.Key = "title.resolutions"
)

// Undo takes back one operation with all its steps, and nothing else.
type Undo struct {
	// Point was saved before the operation. If it is empty, the operation is
	// this worktree's newest that is not yet undone.
	Point recovery.ID
}

// Prepare implements [Operation].
func (op Undo) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	candidates := site.Points.Journal.Undoable()
	if op.Point != "" {
		entry, err := site.Points.Journal.Entry(op.Point)
		if err == nil && !site.isLatestCutShort(entry) {
			entry, err = site.Points.Journal.Entry(entry.Root())
		}
		candidates = func(yield func(recovery.Entry, error) bool) { yield(entry, err) }
	}
	for entry, err := range candidates {
		if err != nil {
			return nil, err
		}
		restoration, err := restore.Reverse(ctx, site.Points, entry)
		if err != nil {
			return nil, err
		}
		var push *write.Push
		if len(entry.Pushes) > 0 {
			push = &entry.Pushes[0]
		}
		stands, err := site.stillStands(ctx, push)
		switch {
		case err != nil:
			return nil, err
		case push != nil && !stands && op.Point != "":
			return nil, write.ErrRemoteMoved.With("remote", push.Where.Remote)
		case push != nil && !stands, push == nil && restoration.IsEmpty():
			continue // it has been taken back or built on in some other way
		}
		p, err := site.prepareRestoration(ctx, restoration)
		if err != nil {
			return nil, err
		}
		p.Preview.Title = reversed(TitleOf(entry))
		p.Undoes = entry.ID
		if push == nil {
			return p, nil
		}
		return p, site.pushing(ctx, p, push.Reversed())
	}
	return nil, ErrNothingToUndo
}

// isLatestCutShort reports whether an entry is the newest, and was left half done. If it
// is a step, going back returns to its stop, and keeps what was resolved before it.
func (s *Site) isLatestCutShort(entry recovery.Entry) bool {
	latest, _ := s.Points.Journal.Latest() // a damaged record is not this one
	return latest.ID == entry.ID && (entry.Outcome == recovery.Interrupted || entry.HalfDone)
}

// TitleOf names all that undoing an entry takes back. If a stop was reached in a
// terminal, the entry is only the first of the steps that were taken in Belay.
func TitleOf(entry recovery.Entry) message.Message {
	if entry.Stop == "" || entry.Continues != "" || !plan.Action(entry.Action).IsStep() {
		return entry.Title
	}
	operation, _, _ := strings.Cut(entry.Stop, " ")
	if operation == bareConflicts {
		return titleResolutions.With()
	}
	return titleSteps.With("operation", operation)
}

// reversed is the title for taking back what has this title.
func reversed(title message.Message) message.Message {
	isRedo := false
	for title.Topic != nil && (title.Key == titleUndo || title.Key == titleRedo) {
		isRedo = isRedo != (title.Key == titleUndo)
		title = *title.Topic
	}
	if isRedo {
		return titleRedo.With().About(title)
	}
	return titleUndo.With().About(title)
}

// stillStands reports whether, as of the last fetch, a server's ref is where a
// push left it.
func (s *Site) stillStands(ctx context.Context, push *write.Push) (bool, error) {
	if push == nil {
		return false, nil
	}
	return PushStands(ctx, s.Repo, *push)
}
