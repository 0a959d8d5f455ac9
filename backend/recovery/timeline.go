package recovery

import (
	"errors"
	"slices"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
)

// Moment is a point as a list shows it.
type Moment struct {
	ID   ID        `json:"id"`
	Time time.Time `json:"time" ts_type:"string"`
	// Label is the one that it was given, or else its operation's title in English.
	Label  string `json:"label"`
	Pinned bool   `json:"pinned"`
	// Branch is empty if HEAD was detached.
	Branch string `json:"branch"`
	// Worktree is the name of a linked one, and empty for the main one.
	Worktree  string `json:"worktree"`
	Automatic bool   `json:"automatic"`
	Edits     *Edits `json:"edits,omitempty"`
	Loss      *Loss  `json:"loss,omitempty"`
	// Skipped is as that of a [Snapshot].
	Skipped []git.Path `json:"skipped,omitempty"`
	// Title says what a loss was.
	Title *message.Message `json:"title,omitempty"`
	// Operation is what the point was saved for, if anything.
	Operation *Summary `json:"operation,omitempty"`
	// Problem is set if its record cannot be read.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Summary is a journal entry as a list shows it.
type Summary struct {
	Action  string          `json:"action"`
	Title   message.Message `json:"title"`
	Origin  string          `json:"origin"`
	Client  string          `json:"client,omitempty"`
	Outcome Outcome         `json:"outcome"`
	// IsStep marks a later step of an operation, which is undone with it.
	IsStep bool `json:"isStep"`
}

// Timeline lists this worktree's points, newest first, and those of worktrees that
// can be brought back from here.
func (s *Store) Timeline() ([]Moment, error) {
	moments, err := s.WholeTimeline()
	return slices.DeleteFunc(moments, func(moment Moment) bool {
		return moment.Worktree != s.repo.WorktreeID() && moment.Problem == nil && !moment.Loss.isShared()
	}), err
}

// WholeTimeline lists every worktree's points, newest first. A damaged record does
// not hide the others.
func (s *Store) WholeTimeline() ([]Moment, error) {
	ids, err := s.points.ids()
	moments := []Moment{}
	for _, id := range ids {
		point, err := s.points.read(id)
		switch {
		case errors.Is(err, ErrUnknownPoint): // it has just expired
		case err != nil:
			moments = append(moments, Moment{ID: id, Time: id.time(), Problem: fault.From(err)})
		default:
			moments = append(moments, s.Describe(point))
		}
	}
	return moments, err
}

// Describe returns a point as a list shows it.
func (s *Store) Describe(point Point) Moment {
	moment := Moment{
		ID: point.ID, Time: point.Time, Label: point.Label, Pinned: point.Pinned, Branch: point.Snapshot.Head.Branch.Short(),
		Worktree: point.Worktree, Automatic: point.Automatic, Edits: point.Edits, Loss: point.Loss, Skipped: point.Snapshot.Skipped,
	}
	if point.Loss != nil {
		moment.Title = new(point.LossTitle())
		moment.Label = moment.Title.String()
	}
	if point.Automatic {
		return moment
	}
	if entry, err := s.journal.read(point.ID); err == nil {
		moment.Operation = &Summary{
			Action: entry.Action, Title: entry.Title, Origin: entry.Origin, Client: entry.Client,
			Outcome: entry.Outcome, IsStep: entry.Continues != "",
		}
		if moment.Label == "" {
			moment.Label = entry.Title.String()
		}
	}
	return moment
}
