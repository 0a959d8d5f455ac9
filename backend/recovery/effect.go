package recovery

import (
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
)

// Effect is what one operation changed within its scope, found by comparing the states
// on either side of it. It is why no operation needs undo code of its own.
type Effect struct {
	// Before is the state that undoing returns to.
	Before snapshot.State
	// After is the present if the effect is open-ended.
	After snapshot.State
	// Scope is that of all the operation's entries, and Last is the newest of them.
	Scope Scope
	Last  Entry

	// Refs includes pseudo-refs, but not HEAD.
	Refs []git.RefName
	// Configs are the branches whose config changed.
	Configs  []git.RefName
	Index    []git.Path
	GitFiles []git.Path
	Files    []git.Path

	// MadeStashes and DroppedStashes leave out what the user stashed or dropped at a stop.
	MadeStashes, DroppedStashes []git.Stash
}

// IsOpenEnded reports whether the operation's end was not recorded, or it may have gone
// on in a terminal.
func (e Effect) IsOpenEnded() bool {
	return e.Last.After == nil || e.Last.Outcome == Stopped || e.Last.Outcome == Interrupted
}

// SwitchedHead reports whether the operation wrote HEAD itself, and not only its branch.
func (e Effect) SwitchedHead() bool {
	return !e.Scope.Apart && snapshot.NeedsSwitch(e.Before.Head, e.After.Head)
}

// TouchedWorktree reports whether the effect makes sense only on its own branch.
func (e Effect) TouchedWorktree() bool {
	if e.Scope.Apart {
		return false
	}
	movedBranch := slices.Contains(e.Refs, e.After.Head.Branch)
	return e.SwitchedHead() || movedBranch || len(e.Index) > 0 || len(e.Files) > 0
}

// ChangedStashes reports whether the operation made or dropped a stash.
func (e Effect) ChangedStashes() bool { return len(e.MadeStashes)+len(e.DroppedStashes) > 0 }

// MadeLinked lists the worktrees that the operation made, and those that git still knew
// and that it gave their folder back.
func (e Effect) MadeLinked() (made []git.Path) {
	for _, after := range e.After.Linked {
		before := snapshot.LinkedAt(e.Before.Linked, after.Path)
		if before == nil || len(before.Files) == 0 && len(after.Files) > 0 {
			made = append(made, after.Path)
		}
	}
	return made
}

// RemovedLinked lists the worktrees that the operation removed.
func (e Effect) RemovedLinked() (removed []*snapshot.Linked) {
	for _, before := range e.Before.Linked {
		if snapshot.LinkedAt(e.After.Linked, before.Path) == nil {
			removed = append(removed, before)
		}
	}
	return removed
}

func (e Effect) isEmpty() bool {
	changedRefs := slices.ContainsFunc(e.Refs, func(name git.RefName) bool { return !snapshot.IsLeftover(name) })
	changedGitFiles := slices.ContainsFunc(e.GitFiles, func(name git.Path) bool { return !snapshot.IsLeftover(name) })
	changedShared := changedRefs || len(e.Configs) > 0 || e.ChangedStashes()
	changedLinked := len(e.MadeLinked())+len(e.RemovedLinked()) > 0
	return !e.TouchedWorktree() && !changedGitFiles && !changedShared && !changedLinked
}

// EffectOf takes the entry with which an operation began, and covers its later ones too.
func (s *Store) EffectOf(ctx context.Context, first Entry) (Effect, error) {
	entries, err := s.Journal.entriesOf(first)
	if err != nil {
		return Effect{}, err
	}
	return s.effectOfEntries(ctx, entries)
}

// effectOfEntries takes an operation's entries, oldest first.
func (s *Store) effectOfEntries(ctx context.Context, entries []Entry) (Effect, error) {
	before, scope, err := s.stateBefore(ctx, entries)
	if err != nil {
		return Effect{}, err
	}
	e := Effect{Before: before, Scope: scope, Last: entries[len(entries)-1]}
	if e.IsOpenEnded() {
		e.After, err = snapshot.Observe(ctx, s.st, before.Files, scope)
	} else {
		e.After, err = snapshot.Load(ctx, s.st, *e.Last.After)
		e.After.Linked = linkedAfter(entries)
	}
	if err != nil {
		return Effect{}, err
	}

	for _, name := range before.Shared.RefDifferences(e.After.Shared) {
		isOfWorktree := snapshot.IsPseudoRef(name) && !scope.Apart
		if isOfWorktree || slices.Contains(scope.Refs, name) {
			e.Refs = append(e.Refs, name)
		}
	}
	for _, name := range before.Shared.ConfigDifferences(e.After.Shared) {
		if slices.Contains(scope.Refs, name) || slices.Contains(scope.Configs, name) {
			e.Configs = append(e.Configs, name)
		}
	}
	for _, entry := range entries {
		if err := s.addStashes(ctx, &e, entry); err != nil {
			return Effect{}, err
		}
	}
	e.Files = scope.Filter(before.Files.Differences(e.After.Files), before.Index)
	if scope.Apart {
		return e, nil
	}

	e.GitFiles = before.GitFiles.Differences(e.After.GitFiles)
	e.Index = before.Index.Differences(e.After.Index)
	hasStopped := len(entries) > 1 || e.Last.Outcome == Stopped
	if hasStopped {
		e.Index = scope.Filter(e.Index, before.Index) // the user had time to stage other files
	}
	return e, nil
}

// addStashes adds what one entry did to the stash list.
func (s *Store) addStashes(ctx context.Context, e *Effect, entry Entry) error {
	if !entry.Scope.Stashes {
		return nil
	}
	point, err := s.points.read(entry.ID)
	if err != nil {
		return err
	}
	before, err := snapshot.ReadShared(ctx, s.st, point.Snapshot)
	if err != nil {
		return err
	}
	after := e.After.Shared
	if entry.After != nil && entry.Outcome != Interrupted { // else git may have outlived Belay
		if after, err = snapshot.ReadShared(ctx, s.st, *entry.After); err != nil {
			return err
		}
	}

	dropped := snapshot.StashesNotIn(before.Stashes, after.Stashes)
	made := snapshot.StashesNotIn(after.Stashes, before.Stashes)
	// A stash that one entry made and a later one dropped is no part of the effect.
	e.DroppedStashes = append(e.DroppedStashes, snapshot.StashesNotIn(dropped, e.MadeStashes)...)
	e.MadeStashes = append(snapshot.StashesNotIn(e.MadeStashes, dropped), made...)
	return nil
}

// linkedAfter is the other worktrees as an operation has left them. Only an entry that could
// make or remove one has saved it, and that need not be the last.
func linkedAfter(entries []Entry) (after []*snapshot.Linked) {
	for _, entry := range entries {
		if entry.After != nil {
			after = slices.Concat(linkedOutside(after, entry.Scope), linkedWithin(entry.After.Linked, entry.Scope))
		}
	}
	return after
}

func linkedWithin(all []*snapshot.Linked, scope Scope) []*snapshot.Linked {
	return slices.DeleteFunc(slices.Clone(all), func(linked *snapshot.Linked) bool { return !scope.HasLinked(linked.Path) })
}

func linkedOutside(all []*snapshot.Linked, scope Scope) []*snapshot.Linked {
	return slices.DeleteFunc(slices.Clone(all), func(linked *snapshot.Linked) bool { return scope.HasLinked(linked.Path) })
}

// stateBefore takes each file from the point of the first entry that could write it. So
// an edit that was made during a stop outlives the undo. It also returns the scope of
// all the entries.
func (s *Store) stateBefore(ctx context.Context, entries []Entry) (snapshot.State, Scope, error) {
	before, err := s.loadPoint(ctx, entries[0].ID)
	if err != nil {
		return snapshot.State{}, Scope{}, err
	}
	scope := entries[0].Scope
	// A plan's point also holds the worktrees that steps which never ran were to remove.
	before.Linked = linkedWithin(before.Linked, scope)
	for _, entry := range entries[1:] {
		earlier := scope
		earlierPaths := git.NewPathSet(scope.Paths)
		added := slices.DeleteFunc(slices.Clone(entry.Scope.Paths), func(path git.Path) bool { return path.Within(earlierPaths) })
		scope = scope.Union(entry.Scope)
		if len(added) == 0 && len(scope.Linked) == len(earlier.Linked) {
			continue
		}
		then, err := s.loadPoint(ctx, entry.ID)
		if err != nil {
			return snapshot.State{}, Scope{}, err
		}
		before.Linked = append(before.Linked, linkedOutside(linkedWithin(then.Linked, entry.Scope), earlier)...)
		replaceFiles(before.Files, then.Files, git.NewPathSet(added), earlierPaths)
	}
	return before, scope, nil
}

// replaceFiles makes all that is within paths, but not within except, as source has it.
func replaceFiles(files, source manifest.Manifest, paths, except git.PathSet) {
	isReplaced := func(path git.Path) bool { return path.Within(paths) && !path.Within(except) }
	maps.DeleteFunc(files, func(path git.Path, _ manifest.File) bool { return isReplaced(path) })
	for path := range source {
		if isReplaced(path) {
			files.CopyFrom(source, path)
		}
	}
}

func (s *Store) loadPoint(ctx context.Context, id ID) (snapshot.State, error) {
	point, err := s.points.read(id)
	if err != nil {
		return snapshot.State{}, err
	}
	return snapshot.Load(ctx, s.st, point.Snapshot)
}
