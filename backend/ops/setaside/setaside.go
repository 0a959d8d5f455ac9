// Package setaside moves uncommitted work out of a git command's way, and brings it back.
//
// The work is kept twice: as raw bytes, and as a bundle of three trees. To bring it back,
// the trees are merged into the worktree as it then is. Wherever that merge changes
// nothing, the raw bytes are written instead. Applying a stash is the same merge.
package setaside

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

// Requirement is what a git command demands of the paths that it does not write. Each
// includes those before it.
type Requirement int

// The requirements.
const (
	AnyState Requirement = iota
	NothingStaged
	NothingEdited
	// NoHiddenEdits is for a command that also resets files marked assume-unchanged.
	NoHiddenEdits
)

// Command describes a git command that writes files.
type Command struct {
	Requires Requirement
	// From is the tree that it starts from.
	From state.Base
	// Written has each path that it writes at any time, with a file if it ever has one.
	Written git.Tree
	// Stops is set if it will, or may, stop on the way.
	Stops bool
	// Discarded are uncommitted paths that it is meant to throw away.
	Discarded []git.Path
}

// Choice is the uncommitted work that is in a command's way.
type Choice struct {
	// Paths are to be set aside, and Untracked are some of them.
	Paths, Untracked []git.Path
	// Ignored are files that git will overwrite.
	Ignored []git.Path
}

// Choose finds the work that is in a command's way.
func Choose(ctx context.Context, s *state.State, command Command) (Choice, error) {
	work, err := s.Work(ctx)
	if err != nil {
		return Choice{}, err
	}
	inTheWay, err := s.InTheWay(command.Written.Paths(), command.Written)
	if err != nil {
		return Choice{}, err
	}
	staged := pathlist.Where(work.Staged, func(path git.Path) bool {
		isIntended := s.IsTracked(path) && s.Index[path][0].IntentToAdd
		return isIntended || s.Index.Staged(path) != command.From.Tree[path]
	})
	edited := pathlist.Union(staged, work.Unstaged)
	untracked := pathlist.Common(inTheWay, work.Untracked)

	colliding := pathlist.Where(edited, collidesWith(command.Written))
	hidden := pathlist.Where(inTheWay, s.Index.IsHidden)
	paths := pathlist.Without(slices.Concat(colliding, untracked, hidden), command.Discarded)
	// A rename is two paths, and is merged well only if both are set aside.
	if command.Requires >= NothingStaged || len(paths) > 0 {
		paths = append(paths, staged...)
	}
	// At a stop, the only changes in sight should be those of the operation.
	if command.Requires >= NothingEdited || command.Stops {
		paths = append(paths, edited...)
	}
	if command.Requires >= NoHiddenEdits {
		isAssumed := func(path git.Path) bool { return s.Index[path][0].AssumeUnchanged }
		paths = append(paths, pathlist.Where(s.Index.Paths(), isAssumed)...)
	}
	paths, err = s.WithObstacles(command.From, pathlist.Without(paths, command.Discarded))
	if err != nil {
		return Choice{}, err
	}
	paths = pathlist.Without(paths, command.Discarded)
	if err := command.checkCollisions(work.Collisions, paths); err != nil {
		return Choice{}, err
	}
	kept := pathlist.Without(slices.Concat(edited, untracked), command.Discarded)
	if err := command.checkWayBack(pathlist.Common(inTheWay, kept), edited); err != nil {
		return Choice{}, err
	}

	notInIndex := pathlist.Where(inTheWay, func(path git.Path) bool { return !s.IsTracked(path) })
	return Choice{Paths: paths, Untracked: untracked, Ignored: pathlist.Without(notInIndex, paths)}, nil
}

// collidesWith matches a path that is written, or is inside or above one that is.
func collidesWith(written git.Tree) func(git.Path) bool {
	isWritten := git.NewPathSet(written.Paths())
	isAbove := git.PathSet{}
	for path := range written {
		for folder := range path.Ancestors() {
			isAbove[folder] = true
		}
	}
	return func(path git.Path) bool { return isAbove[path] || path.Within(isWritten) }
}

// Bundle stores the uncommitted state of paths, in the scratch area.
func Bundle(ctx context.Context, s *state.State, base state.Base, paths []git.Path) (_ recovery.Bundle, err error) {
	listing, err := s.Scan(paths, nil)
	if err != nil {
		return recovery.Bundle{}, err
	}
	staged := git.Selection{Entries: git.Index{}}
	onDisk := git.Selection{Entries: git.Index{}}
	for _, path := range paths {
		object := s.Index.Staged(path)
		if object != base.Tree[path] {
			staged.Entries.Set(path, object)
		}
		if listing[path].Kind.HasContent() {
			onDisk.Files = append(onDisk.Files, path)
		} else if object.IsFile() && !s.Index.IsHidden(path) {
			onDisk.Entries[path] = nil
		}
	}
	bundle := recovery.Bundle{Base: base.ID}
	if bundle.Staged, err = s.EditTree(ctx, bundle.Base, staged); err != nil {
		return recovery.Bundle{}, err
	}
	bundle.Work, err = s.EditTree(ctx, bundle.Staged, onDisk)
	return bundle, err
}
