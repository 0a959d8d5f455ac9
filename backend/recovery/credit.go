package recovery

import (
	"context"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/recovery/author"
)

// Call is one use of a tool by an agent, which has just ended.
type Call struct {
	Agent author.Agent
	// After is the newest point when the agent told of it.
	After ID
	// Began, if it is known, is when it stopped waiting for permission.
	Began time.Time
	// IsOthers picks the files that it cannot have changed.
	IsOthers func(git.Path) bool
}

// Credit names an agent on the points that this worktree got during a call, and on their
// losses. It passes over a point that has edits of others too. An operation of Belay's own is
// nobody's edit.
func (s *Store) Credit(ctx context.Context, call Call) error {
	unlock, err := s.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	agent := call.Agent
	for point, err := range s.points.all() {
		if err != nil || point.ID <= call.After {
			return err
		}
		isHere := point.Worktree == s.st.Repo.WorktreeID()
		var isTheirs bool
		if lost := point.Loss; lost != nil {
			isTheirs = (isHere || lost.IsShared() && agent.Command != "") && lost.During == nil && !slices.ContainsFunc(lost.Files, call.IsOthers)
		} else if edits := point.Edits; edits != nil {
			isTheirs = isHere && !slices.ContainsFunc(edits.Paths, call.IsOthers) && (agent.Command != "" || edits.Count > 0)
		}
		if isTheirs && point.Agent == nil && point.Time.After(call.Began) {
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
