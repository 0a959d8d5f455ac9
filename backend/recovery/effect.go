package recovery

import (
	"context"
	"slices"

	"belay/backend/git"
)

// effect is what one operation changed, found by comparing the snapshots on
// either side of it. It is why no operation needs undo code of its own.
type effect struct {
	before, after state
	// refs includes pseudo-refs, but not HEAD.
	refs                   []git.RefName
	index, gitFiles, files []git.Path
}

func (e effect) movedHead() bool {
	return e.before.Head.Branch != e.after.Head.Branch || e.before.Head.Branch == "" && e.before.Head != e.after.Head
}

// touchedWorktree reports whether the effect makes sense only on its own branch.
func (e effect) touchedWorktree() bool {
	return e.movedHead() || len(e.index)+len(e.files) > 0 || slices.Contains(e.refs, e.after.Head.Branch)
}

func (e effect) isEmpty() bool { return !e.touchedWorktree() && len(e.refs)+len(e.gitFiles) == 0 }

func (s *Store) effectOf(ctx context.Context, entry Entry) (e effect, err error) {
	point, err := s.points.read(entry.ID)
	if err != nil {
		return effect{}, err
	}
	if e.before, err = s.load(ctx, point.Snapshot); err != nil {
		return effect{}, err
	}
	if entry.After != nil {
		e.after, err = s.load(ctx, *entry.After)
	} else {
		e.after, err = s.observe(ctx, e.before.files, entry.Scope.Paths)
	}
	if err != nil {
		return effect{}, err
	}

	before, after := e.before.sharedState.Refs, e.after.sharedState.Refs
	for _, name := range union(before, after) {
		isPseudoRef := name.Kind() == ""
		if before[name] != after[name] && (isPseudoRef || slices.Contains(entry.Scope.Refs, name)) {
			e.refs = append(e.refs, name)
		}
	}
	e.index = e.before.index.Differences(e.after.index)
	e.gitFiles = e.before.gitFiles.differences(e.after.gitFiles)
	e.files = entry.Scope.filter(e.before.files.differences(e.after.files), e.before.index)
	return e, nil
}

// filter keeps the changed paths that are in scope, and the folders above them.
func (scope Scope) filter(changed []git.Path, tracked git.Index) []git.Path {
	named, kept := git.NewPathSet(scope.Paths), git.PathSet{}
	for _, path := range changed {
		if path.Within(named) || scope.AllTracked && len(tracked[path]) > 0 {
			kept[path] = true
			for folder := range path.Ancestors() {
				kept[folder] = true
			}
		}
	}
	return slices.DeleteFunc(changed, func(path git.Path) bool { return !kept[path] })
}
