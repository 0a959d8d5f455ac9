package recovery

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/author"
)

// Credit names an agent on the points that this worktree has got since one, and on their
// losses. It passes over a point that has edits to a file which isOthers picks. An operation
// of Belay's own is nobody's edit.
func (s *Store) Credit(ctx context.Context, since ID, agent author.Agent, isOthers func(git.Path) bool) error {
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	for point, err := range s.points.all() {
		if err != nil || point.ID <= since {
			return err
		}
		isHere := point.Worktree == s.st.Repo.WorktreeID()
		var isTheirs bool
		if lost := point.Loss; lost != nil {
			isTheirs = (isHere || lost.IsShared() && agent.Command != "") && lost.During == nil && !slices.ContainsFunc(lost.Files, isOthers)
		} else if edits := point.Edits; edits != nil {
			isTheirs = isHere && !slices.ContainsFunc(edits.Paths, isOthers) && (agent.Command != "" || edits.Count > 0)
		}
		if isTheirs && point.Agent == nil {
			point.Agent = &agent
			if err := s.points.write(point.ID, point); err != nil {
				return err
			}
		}
	}
	return nil
}

// NewestID is that of the last point of any worktree.
func (s *Store) NewestID() ID {
	ids, _ := s.points.ids() // it is then as if there were none
	if len(ids) == 0 {
		return ""
	}
	return ids[0]
}
