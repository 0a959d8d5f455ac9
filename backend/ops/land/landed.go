package land

import (
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
)

const (
	noteWentOn    message.Key = "note.attempt_went_on"
	noteNotLanded message.Key = "note.attempt_not_landed"
)

// Landed is what a landing was to do. At a conflict the agent may go on writing, and the user
// may skip or abandon a step, so it is checked before anything is removed.
type Landed struct {
	// Tree is all of the attempt's work.
	Tree git.Hash `json:"tree"`
	Onto string   `json:"onto"`
	// Before is the commit that Onto had.
	Before git.Hash `json:"before"`
}

// doubt is nil if the attempt, whose work is now a tree, can go with nothing lost.
func (l Landed) doubt(ctx context.Context, s *state.State, a attempt, now git.Hash) (*message.Message, error) {
	if now != l.Tree {
		return new(noteWentOn.With("name", a.name())), nil
	}
	left, err := l.leftOut(ctx, s, a.tip)
	if len(left) == 0 {
		return nil, err
	}
	return new(pathlist.Sentence(noteNotLanded, left, "name", a.name(), "branch", l.Onto)), err
}

// leftOut lists the files that landing again would change, and that the landing has not touched.
func (l Landed) leftOut(ctx context.Context, s *state.State, tip git.Hash) ([]git.Path, error) {
	onto, err := s.ExistingRef(git.Branch, l.Onto)
	if err != nil {
		return nil, err
	}
	work, err := s.Scratch.CommitTree(l.Tree, "work", tip)
	if err != nil {
		return nil, err
	}
	again, err := s.Scratch.MergeCommits(ctx, onto.Commit, work)
	if err != nil {
		return nil, err
	}
	added, err := s.Scratch.DifferingFiles(ctx, onto.Commit, again.Tree)
	if err != nil {
		return nil, err
	}
	touched, err := s.Scratch.DifferingFiles(ctx, l.Before, onto.Commit)
	left := git.NewPathSet(again.Conflicts.Paths())
	for _, change := range added {
		left[change.Path] = true
	}
	for _, change := range touched {
		for _, path := range change.Paths() {
			delete(left, path)
		}
	}
	return slices.Sorted(maps.Keys(left)), err
}
