package ops

import (
	"context"
	"errors"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
)

const (
	noteSetAside      message.Key = "note.set_aside"
	noteSetAsideShort message.Key = "note.set_aside_short"
)

// cleanliness is what a git command demands of the paths that it does not write.
type cleanliness int

const (
	anyState cleanliness = iota
	nothingStaged
	nothingEdited
	// nothingHidden is for a command that also resets files marked assume-unchanged.
	nothingHidden
)

// journey is a git command that takes the files from one tree to another, by any
// number of steps. Uncommitted work that is in its way is set aside, and comes
// back when it ends.
type journey struct {
	// commands are as the preview shows them, and run is the step that runs them.
	commands []write.Command
	run      step
	needs    cleanliness
	from     floor
	// written has each path that any step writes, with a file if any step has one.
	written git.Tree
	// result is the tree at the end, with markers wherever it will conflict.
	result git.Hash
	// stops is set if it will, or may, stop on the way.
	stops bool
	// branch is the one that it ends on.
	branch git.RefName
	// abandoned are uncommitted paths that it is meant to throw away.
	abandoned []git.Path
	// forecast is set if it makes commits.
	forecast *forecast
}

// directly is a journey of one step, which cannot conflict.
func (s *Site) directly(ctx context.Context, command write.Command, to git.Hash) (j journey, err error) {
	j = journey{commands: []write.Command{command}, run: running(command), from: s.headFloor(), branch: s.Head.Branch}
	if j.result, err = s.scratch.TreeOf(ctx, to); err != nil {
		return j, err
	}
	j.written, err = s.scratch.ChangedEntries(ctx, s.TreeID, j.result)
	return j, err
}

// travel completes an operation whose title and graphs are ready.
func (s *Site) travel(ctx context.Context, p *Prepared, j journey) error {
	aside, ignored, untracked, err := s.sortOut(ctx, j)
	if err != nil {
		return err
	}
	layers, before := s.Pending.SetAside, running()
	if len(aside) > 0 {
		layer := recovery.SetAside{For: p.Preview.Title, Branch: j.branch, Index: git.Index{}}
		for _, path := range aside {
			layer.Index[path] = s.Index[path]
		}
		if layer.Bundle, err = s.bundle(ctx, j.from, aside); err != nil {
			return err
		}
		layers = append(slices.Clip(layers), layer)
		before = inOrder(
			func(ctx context.Context, _ *write.Writer) error {
				return s.Points.Pending.SetAside(ctx, layer, s.scratch.ObjectDir())
			},
			j.from.clearing(aside))
		p.Preview.SetAside = aside
		if j.stops {
			p.Preview.Note(about(noteSetAside, aside))
		} else {
			p.Preview.Note(about(noteSetAsideShort, aside))
		}
	}

	// An untracked file is kept, but not in its place if the result has another there.
	result, err := s.scratch.Tree(ctx, j.result)
	if err != nil {
		return err
	}
	displaced := where(untracked, func(path git.Path) bool { return result[path].IsFile() })
	abandoned, err := s.inTheWay(j.abandoned, nil)
	if err != nil {
		return err
	}
	if abandoned, err = s.uncommitted(ctx, abandoned, s.Tree); err != nil {
		return err
	}
	if p.Preview.Overwrites, err = s.uncommitted(ctx, sorted(ignored, displaced, abandoned), result); err != nil {
		return err
	}

	p.Preview.Commands = append(p.Preview.Commands, write.Describe(j.commands...)...)
	p.Scope.Paths = sorted(j.written.Paths(), aside, ignored, j.abandoned)
	p.Inputs = sorted(p.Inputs, aside, ignored, j.abandoned)
	p.Run = inOrder(before, j.from.clearing(j.abandoned), j.run, p.Run)
	if j.forecast != nil {
		p.forecast = *j.forecast
	}
	if p.Preview.ResultTree = j.result; j.stops {
		p.Preview.ResultTree = ""
	}
	if err := s.showChanges(ctx, p, j.from.id, j.result); err != nil {
		return err
	}
	return s.thenBringBack(ctx, p, layers)
}

// sortOut lists the paths to set aside. It also lists the ignored files that git
// will overwrite, and which of the first are untracked.
func (s *Site) sortOut(ctx context.Context, j journey) (aside, ignored, untracked []git.Path, err error) {
	w, err := s.readWork(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	victims, err := s.inTheWay(j.written.Paths(), j.written)
	if err != nil {
		return nil, nil, nil, err
	}
	staged := where(w.staged, func(path git.Path) bool {
		return s.Index.Staged(path) != j.from.tree[path] || len(s.Index[path]) > 0 && s.Index[path][0].IntentToAdd
	})
	edited, isUntracked := sorted(staged, w.unstaged), git.NewPathSet(w.untracked)
	untracked = where(victims, func(path git.Path) bool { return isUntracked[path] })
	aside = slices.Concat(where(edited, collidesWith(j.written)), untracked, where(victims, s.Index.IsHidden))

	// A rename is two paths, and is merged well only if both are set aside.
	if aside = without(aside, j.abandoned); j.needs >= nothingStaged || len(aside) > 0 {
		aside = append(aside, staged...)
	}
	// At a stop, the only changes in sight should be those of the operation.
	if j.needs >= nothingEdited || j.stops {
		aside = append(aside, edited...)
	}
	if j.needs >= nothingHidden {
		aside = append(aside, where(s.Index.Paths(), func(path git.Path) bool { return s.Index[path][0].AssumeUnchanged })...)
	}
	aside, err = s.withCasualties(j.from, without(aside, j.abandoned))
	aside = without(aside, j.abandoned)
	ignored = without(where(victims, func(path git.Path) bool { return len(s.Index[path]) == 0 }), aside)
	return aside, ignored, untracked, err
}

// collidesWith matches a path that is written, or is inside or above one that is.
func collidesWith(written git.Tree) func(git.Path) bool {
	isWritten, isAbove := git.NewPathSet(written.Paths()), git.PathSet{}
	for path := range written {
		for folder := range path.Ancestors() {
			isAbove[folder] = true
		}
	}
	return func(path git.Path) bool { return isAbove[path] || path.Within(isWritten) }
}

// WasCutShort reports whether git was stopped before it could tidy up.
func WasCutShort(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, git.ErrKilled) || errors.Is(err, git.ErrTimeout)
}
