package ops

import (
	"context"
	"errors"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops/describe"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/predict"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

const (
	noteSetAside      message.Key = "note.set_aside"
	noteSetAsideShort message.Key = "note.set_aside_short"
	noteComesBack     message.Key = "note.comes_back"
)

// Transition is a git command that takes the files from one tree to another, through any
// number of commits. Uncommitted work that is in its way is set aside, and comes back
// when it ends.
type Transition struct {
	setaside.Command
	// Commands are as the preview shows them, and Run runs them.
	Commands []write.Command
	Run      Run
	// Result is the tree at the end, with markers wherever it will conflict.
	Result git.Hash
	// Forecast is set if it makes commits.
	Forecast *predict.Forecast
}

// Directly is a transition straight to a commit, which cannot conflict.
func Directly(ctx context.Context, s *state.State, command write.Command, to git.Hash) (Transition, error) {
	result, err := s.Scratch.TreeOf(ctx, to)
	if err != nil {
		return Transition{}, err
	}
	written, err := s.Scratch.ChangedEntries(ctx, s.TreeID, result)
	if err != nil {
		return Transition{}, err
	}
	return Transition{
		Command:  setaside.Command{From: s.HeadBase(), Written: written},
		Commands: []write.Command{command},
		Run:      Running(command),
		Result:   result,
	}, nil
}

// Replaying is the transition of a command whose commits have been predicted.
func Replaying(s *state.State, replay *predict.Replay, command write.Command, requires setaside.Requirement) Transition {
	return Transition{
		Command: setaside.Command{
			Requires: requires,
			From:     s.HeadBase(),
			Written:  replay.Written,
			Stops:    replay.Stop != nil,
		},
		Commands: []write.Command{command},
		Run:      Running(command),
		Result:   replay.Tree,
		Forecast: new(replay.Forecast()),
	}
}

// MergingNew makes the transition merge a commit that is made only when it runs. With no
// message, that is a fast-forward.
func (t Transition) MergingNew(s *state.State, makeCommit func(context.Context, *write.Writer) (git.Hash, error), text string) Transition {
	t.Commands = []write.Command{write.Merge(s.Head.Branch, newCommit, text)}
	t.Run = func(ctx context.Context, w *write.Writer) error {
		tip, err := makeCommit(ctx, w)
		if err != nil {
			return err
		}
		return w.Run(ctx, write.Merge(s.Head.Branch, tip, text))
	}
	return t
}

// AddTransition makes a transition the first thing that an operation does. The title
// and [Prepared.Head] must be set by now.
func (p *Prepared) AddTransition(ctx context.Context, t Transition) error {
	s := p.state
	choice, err := setaside.Choose(ctx, s, t.Command)
	if err != nil {
		return err
	}
	waiting := s.Pending.SetAside
	settingAside := InOrder()
	if len(choice.Paths) > 0 {
		work, err := p.describeSetAside(ctx, t, choice.Paths)
		if err != nil {
			return err
		}
		waiting = append(slices.Clip(waiting), work)
		settingAside = func(ctx context.Context, w *write.Writer) error {
			if err := s.Points.Pending.SetAside(ctx, work, s.Scratch.ObjectDir()); err != nil {
				return err
			}
			return t.From.CheckOut(ctx, w, choice.Paths)
		}
	}
	result, err := s.Scratch.Tree(ctx, t.Result)
	if err != nil {
		return err
	}
	if p.Preview.Overwrites, err = overwritesOf(ctx, s, t, choice, result); err != nil {
		return err
	}

	cleared := pathlist.Union(choice.Paths, choice.Ignored, t.Discarded)
	p.Scope.Paths = pathlist.Union(t.Written.Paths(), cleared)
	p.Inputs = pathlist.Union(p.Inputs, cleared)
	p.Preview.Commands = append(write.Describe(t.Commands...), p.Preview.Commands...)
	discarding := func(ctx context.Context, w *write.Writer) error { return t.From.CheckOut(ctx, w, t.Discarded) }
	p.Run = InOrder(settingAside, discarding, t.Run, p.Run)
	touched := p.Scope.Paths
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.CheckOut(state.Base{Tree: result}.At(touched))
		next.EndStop()
		return nil
	})

	if t.Forecast != nil {
		p.Forecast = *t.Forecast
	}
	p.Preview.ResultTree = t.Result
	if t.Stops {
		p.Preview.ResultTree = ""
	}
	if err := p.ShowChanges(ctx, t.From.ID, t.Result); err != nil {
		return err
	}
	describe.Lookalikes(&p.Preview, t.From.Tree)
	return p.ThenBringBack(ctx, waiting)
}

func (p *Prepared) describeSetAside(ctx context.Context, t Transition, paths []git.Path) (recovery.SetAside, error) {
	s := p.state
	bundle, err := setaside.Bundle(ctx, s, t.From, paths)
	if err != nil {
		return recovery.SetAside{}, err
	}
	work := recovery.SetAside{For: p.Preview.Title, Branch: p.Head.Branch, Bundle: bundle, Index: git.Index{}}
	for _, path := range paths {
		work.Index[path] = s.Index[path]
	}
	p.Preview.SetAside = paths
	if t.Stops {
		p.Preview.Note(pathlist.Sentence(noteSetAside, paths))
	} else {
		p.Preview.Note(pathlist.Sentence(noteSetAsideShort, paths))
	}
	return work, nil
}

// overwritesOf lists the files whose uncommitted content does not outlast a transition.
func overwritesOf(ctx context.Context, s *state.State, t Transition, choice setaside.Choice, result git.Tree) ([]git.Path, error) {
	// An untracked file is kept, but not in its place if the result has another there.
	displaced := pathlist.Where(choice.Untracked, func(path git.Path) bool { return result[path].IsFile() })
	discarded, err := s.InTheWay(t.Discarded, nil)
	if err != nil {
		return nil, err
	}
	discarded, err = s.Differing(ctx, discarded, s.Tree)
	if err != nil {
		return nil, err
	}
	return s.Differing(ctx, pathlist.Union(choice.Ignored, displaced, discarded), result)
}

// ThenBringBack makes an operation return set-aside work once it has ended, whether or
// not it succeeded.
func (p *Prepared) ThenBringBack(ctx context.Context, waiting []recovery.SetAside) error {
	if len(waiting) == 0 {
		return nil
	}
	for i, work := range waiting {
		isNew := i == len(waiting)-1 && len(p.Preview.SetAside) > 0
		if err := p.describeReturn(ctx, work, isNew); err != nil {
			return err
		}
	}
	operation := p.Run
	p.Run = func(ctx context.Context, w *write.Writer) error {
		err := operation(ctx, w)
		if WasCutShort(err) {
			return err // the files may be half written
		}
		return errors.Join(err, setaside.BringBackAll(context.WithoutCancel(ctx), w, p.state))
	}
	p.AddPrediction(func(ctx context.Context, next state.Next) error { return setaside.PredictReturn(ctx, next, waiting) })
	return nil
}

// describeReturn says how work comes back. isNew is set if this operation sets it aside.
func (p *Prepared) describeReturn(ctx context.Context, work recovery.SetAside, isNew bool) error {
	p.Scope.Paths = pathlist.Union(p.Scope.Paths, work.Index.Paths())
	result := p.Preview.ResultTree
	if result == "" {
		return nil // git stops first
	}
	if !isNew {
		p.Preview.Note(pathlist.Sentence(noteComesBack, work.Index.Paths()))
	}
	merged, err := setaside.Merge(ctx, p.state, work.Bundle, result, result)
	if err != nil {
		return err
	}
	merged.DescribeConflicts(&p.Preview)
	written, err := p.state.Scratch.ChangedEntries(ctx, result, merged.Work.Tree)
	p.Scope.Paths = pathlist.Union(p.Scope.Paths, written.Paths())
	return err
}
