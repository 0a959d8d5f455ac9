package recovery

import (
	"errors"
	"slices"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/recovery/author"
	"belay/backend/recovery/internal/storage"
	"belay/backend/recovery/loss"
)

// Timeline describes points for a person or an agent. It only reads.
type Timeline struct {
	states
	st *storage.Storage
}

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
	Worktree  string      `json:"worktree"`
	Automatic bool        `json:"automatic"`
	Edits     *loss.Edits `json:"edits,omitempty"`
	Loss      *loss.Loss  `json:"loss,omitempty"`
	// Agent made the edits, or caused the loss.
	Agent *author.Agent `json:"agent,omitempty"`
	// Skipped names the first few files that were too large, could not be read, or gave way.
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
	Action   string          `json:"action"`
	Title    message.Message `json:"title"`
	Origin   string          `json:"origin"`
	Client   string          `json:"client,omitempty"`
	Outcome  Outcome         `json:"outcome"`
	Category Category        `json:"category"`
	// IsStep marks a later entry of an operation, which is undone with it.
	IsStep bool `json:"isStep"`
}

// List has this worktree's points, newest first, and the losses of other worktrees that
// can be brought back from here.
func (t *Timeline) List() ([]Moment, error) {
	moments, err := t.ListAll()
	return slices.DeleteFunc(moments, func(moment Moment) bool { return !t.belongsHere(moment) }), err
}

// belongsHere is true of a damaged record too, since its worktree is not known.
func (t *Timeline) belongsHere(moment Moment) bool {
	isSharedLoss := moment.Loss != nil && moment.Loss.IsShared()
	return moment.Worktree == t.st.Repo.WorktreeID() || isSharedLoss || moment.Problem != nil
}

// ListAll has every worktree's points, newest first. A damaged record does not hide
// the others.
func (t *Timeline) ListAll() ([]Moment, error) {
	ids, err := t.points.ids()
	moments := []Moment{}
	for _, id := range ids {
		point, err := t.points.read(id)
		switch {
		case errors.Is(err, ErrUnknownPoint):
			// It has just expired.
		case err != nil:
			moments = append(moments, Moment{ID: id, Time: id.time(), Problem: fault.From(err)})
		default:
			moments = append(moments, t.Describe(point))
		}
	}
	return moments, err
}

// Describe returns a point as a list shows it.
func (t *Timeline) Describe(point Point) Moment {
	moment := Moment{
		ID:        point.ID,
		Time:      point.Time,
		Label:     point.Label,
		Pinned:    point.Pinned,
		Branch:    point.Snapshot.Head.Branch.Short(),
		Worktree:  point.Worktree,
		Automatic: point.Automatic,
		Edits:     point.Edits,
		Loss:      point.Loss,
		Agent:     point.Agent,
		Skipped:   point.Snapshot.Skipped,
	}
	if point.Loss != nil {
		moment.Title = new(point.Loss.Title(point.Snapshot))
		moment.Label = moment.Title.String()
	}
	if point.Automatic {
		return moment // it has no entry, which spares looking for one
	}

	entry, err := t.journal.Entry(point.ID)
	if err != nil {
		return moment
	}
	moment.Operation = &Summary{
		Action:   entry.Action,
		Title:    entry.Title,
		Origin:   entry.Origin,
		Client:   entry.Client,
		Outcome:  entry.Outcome,
		Category: categoryOf(entry),
		IsStep:   entry.Continues != "",
	}
	if moment.Label == "" {
		moment.Label = entry.Title.String()
	}
	return moment
}
