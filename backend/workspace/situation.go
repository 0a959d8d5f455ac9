package workspace

import (
	"context"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops/undo"
	"belay/backend/recovery"
)

// Situation is what waits for the user in a worktree.
type Situation struct {
	// Stop is absent unless an operation is in progress or a file is in conflict.
	Stop        *Stop        `json:"stop,omitempty"`
	SetAside    []SetAside   `json:"setAside"`
	Interrupted *Interrupted `json:"interrupted,omitempty"`
	Plan        *PausedPlan  `json:"plan,omitempty"`
	Bisect      *Bisect      `json:"bisect,omitempty"`
}

// PausedPlan is a plan of several steps that waits for Continue or Abort.
type PausedPlan struct {
	Title message.Message `json:"title"`
	// Rest are the titles of the steps that have not begun.
	Rest []message.Message `json:"rest"`
	// IsBehindStop is set while some other operation has stopped. Continue and Abort
	// are then about that one.
	IsBehindStop bool `json:"isBehindStop"`
}

// SetAside is uncommitted work that is waiting to come back.
type SetAside struct {
	For message.Message `json:"for"`
	// Branch is the one that it is meant for.
	Branch string           `json:"branch"`
	Files  []git.FileChange `json:"files"`
	// From and To are the trees to compare each file in.
	From git.Hash `json:"from"`
	To   git.Hash `json:"to"`
}

// Interrupted is an operation that was cut short, or that failed midway.
type Interrupted struct {
	Point recovery.ID     `json:"point"`
	Title message.Message `json:"title"`
	// Failed is set if it ended with an error of its own.
	Failed bool `json:"failed"`
}

// Situation only reads.
func (w *Workspace) Situation(ctx context.Context) (Situation, error) {
	pending, err := w.Points.Pending.Read()
	if err != nil {
		return Situation{}, err
	}
	situation := Situation{SetAside: []SetAside{}}
	for _, work := range pending.SetAside {
		files, err := w.Points.Repository().ChangedFiles(ctx, work.Bundle.Base, work.Bundle.Work)
		if err != nil {
			return Situation{}, err
		}
		situation.SetAside = append(situation.SetAside,
			SetAside{For: work.For, Branch: work.Branch.Short(), Files: files, From: work.Bundle.Base, To: work.Bundle.Work})
	}
	latest, _ := w.Points.Journal.Latest() // the Timeline names a damaged record
	if (latest.Outcome == recovery.Interrupted || latest.HalfDone) && !latest.Dismissed {
		situation.Interrupted = &Interrupted{Point: latest.ID, Title: latest.Title, Failed: latest.Outcome == recovery.Failed}
	}
	if situation.Bisect, err = w.readBisect(ctx); err != nil {
		return Situation{}, err
	}
	if situation.Stop, err = w.readStop(ctx, pending); err != nil || pending.Plan == nil {
		return situation, err
	}
	situation.Plan, err = w.readPausedPlan(ctx)
	return situation, err
}

func (w *Workspace) readPausedPlan(ctx context.Context) (*PausedPlan, error) {
	now, err := w.Pipeline.position(ctx)
	if err != nil || now.plan == nil {
		return nil, err
	}
	paused := &PausedPlan{Title: now.plan.Title, Rest: []message.Message{}, IsBehindStop: now.stop != "" && now.stop != now.plan.Stop}
	for _, step := range now.plan.Rest {
		paused.Rest = append(paused.Rest, step.Title)
	}
	return paused, nil
}

// NextUndo is the title of what Undo would take back, or nil.
func (w *Workspace) NextUndo(ctx context.Context) (*message.Message, error) {
	return undo.Next(ctx, w.Repo, w.Points)
}
