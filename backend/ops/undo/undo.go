// Package undo holds the ways back: undo, restore and recover.
package undo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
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

	notePushStays message.Key = "note.push_stays"
)

// Undo takes back one operation with all its steps, and nothing else.
var Undo = ops.Declare(ops.Declaration{Action: "undo", ForAgents: true}, prepareUndo)

// Args are those of [Undo].
type Args struct {
	Target string `json:"target" help:"a recoveryPointId; with none, it takes back the last operation"`
}

func prepareUndo(ctx context.Context, s *state.State, args Args) (p *ops.Prepared, err error) {
	if args.Target == "" {
		p, err = prepareNewest(ctx, s)
	} else {
		p, err = prepareNamed(ctx, s, recovery.ID(args.Target))
	}
	if err != nil {
		return nil, err
	}
	p.Pin(string(p.Undoes))
	return p, nil
}

// prepareNewest passes over what has been taken back or built on in some other way.
func prepareNewest(ctx context.Context, s *state.State) (*ops.Prepared, error) {
	for entry, err := range s.Points.Journal.Undoable() {
		if err != nil {
			return nil, err
		}
		p, err := prepareEntry(ctx, s, entry)
		if !errors.Is(err, ErrNothingToUndo) && !errors.Is(err, write.ErrRemoteMoved) {
			return p, err
		}
	}
	return nil, ErrNothingToUndo
}

func prepareNamed(ctx context.Context, s *state.State, point recovery.ID) (*ops.Prepared, error) {
	entry, err := s.Points.Journal.Entry(point)
	if err != nil {
		return nil, err
	}
	// Going back from a later part that was left half done returns to its stop, and keeps
	// what was resolved before it.
	latest, _ := s.Points.Journal.Latest() // a damaged record is not this one
	if latest.ID == entry.ID && (entry.Outcome == recovery.Interrupted || entry.HalfDone) {
		return prepareEntry(ctx, s, entry)
	}
	return Prepare(ctx, s, entry.Root())
}

// Prepare takes back the operation that a point was saved for.
func Prepare(ctx context.Context, s *state.State, point recovery.ID) (*ops.Prepared, error) {
	entry, err := s.Points.Journal.Entry(point)
	if err != nil {
		return nil, err
	}
	return prepareEntry(ctx, s, entry)
}

func prepareEntry(ctx context.Context, s *state.State, entry recovery.Entry) (*ops.Prepared, error) {
	restoration, err := restore.Reverse(ctx, s.Points, entry)
	if err != nil {
		return nil, err
	}
	pushes, err := pushesOf(ctx, s.Repo, s.Points, entry)
	switch {
	case err != nil:
		return nil, err
	case pushes.leaveNothingOf(entry):
		return nil, write.ErrRemoteMoved.With("remote", pushes.builtOn[0].Where.Remote)
	case len(pushes.reversible) == 0 && restoration.IsEmpty():
		return nil, ErrNothingToUndo
	}

	p, err := prepareRestoration(ctx, s, restoration)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = reversed(TitleOf(entry))
	p.Undoes = entry.ID
	for _, push := range pushes.builtOn {
		p.Preview.Warn(notePushStays.With("other", push.Where))
	}
	for _, push := range slices.Backward(pushes.reversible) {
		if err := p.AddPush(ctx, push.Reversed()); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Next is the title of what Undo would take back, or nil. Like Undo, it passes over a
// push that never arrived, or that someone has since built on.
func Next(ctx context.Context, repo *git.Repository, points *recovery.Store) (*message.Message, error) {
	for entry, err := range points.Journal.Undoable() {
		if err != nil {
			return nil, err
		}
		if len(entry.Pushes) == 0 {
			return new(TitleOf(entry)), nil
		}
		pushes, err := pushesOf(ctx, repo, points, entry)
		if err != nil {
			return nil, err
		}
		if !pushes.leaveNothingOf(entry) {
			return new(TitleOf(entry)), nil
		}
	}
	return nil, nil
}

// TitleOf names all that undoing an entry takes back. If a stop was reached in a
// terminal, the entry is only the first of the parts that were done in Belay.
func TitleOf(entry recovery.Entry) message.Message {
	if entry.Stop == "" || entry.Continues != "" || !ops.IsPartOfStop(plan.Action(entry.Action)) {
		return entry.Title
	}
	operation, _, _ := strings.Cut(entry.Stop, " ")
	if operation == state.BareConflicts {
		return titleResolutions.With()
	}
	return titleSteps.With("operation", operation)
}

// reversed is the title for taking back what has this title.
func reversed(title message.Message) message.Message {
	isRedo := false
	for title.Topic != nil && (title.Key == titleUndo || title.Key == titleRedo) {
		if title.Key == titleUndo {
			isRedo = !isRedo
		}
		title = *title.Topic
	}
	if isRedo {
		return titleRedo.With().About(title)
	}
	return titleUndo.With().About(title)
}
