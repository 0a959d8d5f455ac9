package recovery

import (
	"context"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/author"
	"belay/backend/recovery/internal/snapshot"
)

// AgentEdit is what one of an agent's calls did to a file.
type AgentEdit struct {
	Agent    author.Agent
	Worktree string
	// Began is the time of the state before it.
	Began time.Time
	// Was and Is are blobs of the store. Was is empty for a new file.
	Was, Is git.Hash
}

// AgentEdits lists the latest edits to a file, under any of its names, whose prompt is known.
// The newest comes first.
func (t *Timeline) AgentEdits(ctx context.Context, names []git.Path) (edits []AgentEdit, _ error) {
	const most = 100
	isName := git.NewPathSet(names)
	isWanted := func(path git.Path) bool { return isName[path] }
	for point, err := range t.points.all() {
		if err != nil || point.Agent == nil || point.Agent.Prompt == "" || point.Edits == nil {
			continue
		}
		if named := point.Edits.Paths; point.Edits.Count == len(named) && !slices.ContainsFunc(named, isWanted) {
			continue
		}
		before, err := t.read(point.Follows)
		if err != nil {
			continue // it has expired
		}
		changes, _ := snapshot.ReadChanges(ctx, t.st, before.Snapshot, point.Snapshot) // a damaged one has none
		for _, path := range changes.Paths {
			if !isName[path] || changes.Is[path].Kind != disk.File {
				continue
			}
			edit := AgentEdit{Agent: *point.Agent, Worktree: point.Worktree, Began: before.Time, Is: git.Hash(changes.Is[path].Content)}
			if was := changes.Was[path]; was.Kind == disk.File {
				edit.Was = git.Hash(was.Content)
			}
			edits = append(edits, edit)
		}
		if len(edits) >= most || ctx.Err() != nil {
			break
		}
	}
	return edits, ctx.Err()
}
