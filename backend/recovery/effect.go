package recovery

import (
	"context"
	"maps"
	"slices"

	"belay/backend/git"
)

// effect is what one operation changed, found by comparing the snapshots on
// either side of it. It is why no operation needs undo code of its own.
type effect struct {
	before, after state
	scope         Scope
	// isOpenEnded is set if the operation's end was not recorded, so that after
	// is the present.
	isOpenEnded bool

	// refs includes pseudo-refs, but not HEAD. configs are branches.
	refs, configs          []git.RefName
	index, gitFiles, files []git.Path
}

func (e effect) movedHead() bool { return !e.scope.Apart && switches(e.before.Head, e.after.Head) }

// switches reports whether HEAD itself must be written to get from one to the other.
func switches(from, to git.Head) bool {
	return from.Branch != to.Branch || from.Branch == "" && from != to
}

// touchedWorktree reports whether the effect makes sense only on its own branch.
func (e effect) touchedWorktree() bool {
	return !e.scope.Apart && (e.movedHead() || len(e.index)+len(e.files) > 0 || slices.Contains(e.refs, e.after.Head.Branch))
}

func (e effect) changedStashes() bool {
	return e.scope.Stashes && !slices.Equal(e.before.shared.Stashes, e.after.shared.Stashes)
}

func (e effect) isEmpty() bool {
	// Git sets ORIG_HEAD before it finds that it cannot go on, and a hook runner that
	// applies its own stash leaves AUTO_MERGE.
	gitFiles := slices.DeleteFunc(slices.Clone(e.gitFiles), func(name git.Path) bool { return isLeftover(string(name)) })
	refs := slices.DeleteFunc(slices.Clone(e.refs), func(name git.RefName) bool { return isLeftover(string(name)) })
	return !e.touchedWorktree() && !e.changedStashes() && len(refs)+len(e.configs)+len(gitFiles) == 0 &&
		(e.before.Linked == nil) == (e.after.Linked == nil) && !e.refilledLinked()
}

// refilledLinked reports whether a worktree that git still knew got its folder back.
func (e effect) refilledLinked() bool {
	return e.before.Linked != nil && len(e.before.Linked.Files) == 0 && e.after.Linked != nil && len(e.after.Linked.Files) > 0
}

// isLeftover matches the notes that git keeps of its last command.
func isLeftover(name string) bool { return name == "ORIG_HEAD" || name == "AUTO_MERGE" }

// effectOf takes an operation's steps, oldest first.
func (s *Store) effectOf(ctx context.Context, steps []Entry) (e effect, err error) {
	if e.before, e.scope, err = s.stateBefore(ctx, steps); err != nil {
		return effect{}, err
	}
	last := steps[len(steps)-1]
	if e.isOpenEnded = last.After == nil || last.Outcome == Stopped || last.Outcome == Interrupted; e.isOpenEnded {
		e.after, err = s.observe(ctx, e.before.files, e.scope)
	} else {
		e.after, err = s.load(ctx, *last.After)
	}
	if err != nil {
		return effect{}, err
	}

	before, after := e.before.shared, e.after.shared
	for _, name := range union(before.Refs, after.Refs) {
		isPseudoRef := name.Kind() == ""
		if before.Refs[name] != after.Refs[name] && (isPseudoRef && !e.scope.Apart || slices.Contains(e.scope.Refs, name)) {
			e.refs = append(e.refs, name)
		}
	}
	for _, name := range union(before.Branches, after.Branches) {
		if slices.Contains(slices.Concat(e.scope.Refs, e.scope.Configs), name) && !slices.Equal(before.Branches[name], after.Branches[name]) {
			e.configs = append(e.configs, name)
		}
	}
	e.files = e.scope.filter(e.before.files.differences(e.after.files), e.before.index)
	if e.scope.Apart {
		return e, nil
	}
	e.gitFiles = e.before.gitFiles.differences(e.after.gitFiles)
	e.index = e.before.index.Differences(e.after.index)
	if len(steps) > 1 || last.Outcome == Stopped {
		e.index = e.scope.filter(e.index, e.before.index) // the user had time to stage other files
	}
	return e, nil
}

// stateBefore takes each file from the point of the first step that could write
// it. So an edit that was made during a stop outlives the undo.
func (s *Store) stateBefore(ctx context.Context, steps []Entry) (state, Scope, error) {
	before, err := s.loadPoint(ctx, steps[0].ID)
	if err != nil {
		return state{}, Scope{}, err
	}
	scope := steps[0].Scope
	for _, step := range steps[1:] {
		known := git.NewPathSet(scope.Paths)
		fresh := slices.DeleteFunc(slices.Clone(step.Scope.Paths), func(path git.Path) bool { return path.Within(known) })
		isLinkedFresh := scope.Linked.Path == "" && step.Scope.Linked.Path != ""
		scope = scope.Union(step.Scope)
		if len(fresh) == 0 && !isLinkedFresh {
			continue
		}
		then, err := s.loadPoint(ctx, step.ID)
		if err != nil {
			return state{}, Scope{}, err
		}
		if isLinkedFresh {
			before.Linked = then.Linked
		}
		isFresh := git.NewPathSet(fresh)
		isTaken := func(path git.Path) bool { return path.Within(isFresh) && !path.Within(known) }
		maps.DeleteFunc(before.files, func(path git.Path, _ File) bool { return isTaken(path) })
		for path := range then.files {
			if isTaken(path) {
				before.files.take(then.files, path)
			}
		}
	}
	return before, scope, nil
}
