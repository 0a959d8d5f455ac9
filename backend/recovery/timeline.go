package recovery

import (
	"cmp"
	"errors"
	"path/filepath"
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

const (
	lostFolder      message.Key = "loss.folder"
	lostFiles       message.Key = "loss.files"
	lostWithCommits message.Key = "loss.files_and_commits"
	lostWithStashes message.Key = "loss.files_and_stashes"
	lostCommits     message.Key = "loss.commits"
	lostBranch      message.Key = "loss.branch"
	lostStash       message.Key = "loss.stash"
	lostSeveral     message.Key = "loss.several"
)

// LossTitle says what a point's loss took.
func (p Point) LossTitle() message.Message {
	switch loss, refs := p.Loss, len(p.Loss.Branches)+len(p.Loss.Stashes); {
	case loss.Folder:
		return lostFolder.With("name", filepath.Base(string(p.Snapshot.Roots.Path)), "count", len(loss.Files))
	case refs == 0:
		return lostFiles.With("count", len(loss.Files))
	case len(loss.Files) > 0 && len(loss.Branches) > 0:
		return lostWithCommits.With("count", len(loss.Files))
	case len(loss.Files) > 0:
		return lostWithStashes.With("count", len(loss.Files))
	case refs > 1:
		return lostSeveral.With("count", refs)
	case len(loss.Stashes) > 0:
		return lostStash.With("name", loss.Stashes[0].Message)
	case loss.Branches[0].MovedTo == "":
		return lostBranch.With("name", loss.Branches[0].Name.Short(), "count", loss.Branches[0].Commits)
	default:
		return lostCommits.With("name", cmp.Or(loss.Branches[0].Name.Short(), "HEAD"), "count", loss.Branches[0].Commits)
	}
}

// Coverage is what a worktree's points say of how it is protected.
type Coverage struct {
	// Latest is zero if it has no point.
	Latest  time.Time  `json:"latest,omitzero" ts_type:"string"`
	Skipped []git.Path `json:"skipped,omitempty"`
	// Losses are those of any worktree, of the last day, that the user has not dealt with.
	Losses []Moment `json:"losses"`
}

// Coverage reads only the recent records.
func (s *Store) Coverage() Coverage {
	newest := s.newest(isOf(s.repo.WorktreeID()))
	state := Coverage{Latest: newest.Time, Skipped: newest.Snapshot.Skipped, Losses: []Moment{}}
	for point, err := range s.points.all() {
		if err == nil && time.Since(point.Time) > 24*time.Hour {
			break
		}
		if loss := point.Loss; loss != nil && !loss.Dismissed && (!loss.Folder || point.IsOfVanished()) {
			state.Losses = append(state.Losses, s.Describe(point))
		}
	}
	return state
}
