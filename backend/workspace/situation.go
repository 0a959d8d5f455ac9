package workspace

import (
	"context"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/recovery"
)

// Situation is what waits for the user in a worktree.
type Situation struct {
	// Stop is absent unless an operation is in progress or a file is in conflict.
	Stop        *Stop        `json:"stop,omitempty"`
	SetAside    []SetAside   `json:"setAside"`
	Interrupted *Interrupted `json:"interrupted,omitempty"`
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
	situation.Stop, err = w.readStop(ctx, pending)
	return situation, err
}
