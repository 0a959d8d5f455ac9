package record

import (
	"context"
	"slices"
	"time"

	"belay/backend/git"
)

// Activity is what an agent is doing, as its hooks tell.
type Activity string

// An agent waits when it has asked for permission.
const (
	Working Activity = "working"
	Waiting Activity = "waiting"
	Done    Activity = "done"
)

// Presence is the last that was heard of an agent in one worktree.
type Presence struct {
	// Worktree is its id.
	Worktree git.Path  `json:"worktree"`
	Agent    string    `json:"agent"`
	Activity Activity  `json:"activity"`
	Time     time.Time `json:"time" ts_type:"string"`
}

// Presences returns the file that has one for each worktree.
func Presences(layout git.Layout) File[Presence] {
	return File[Presence]{layout: layout, name: "agents"}
}

func (Presence) blobs() []git.Hash { return nil }

// hasExpired soon gives up on one that is working, since an agent that is quit or interrupted says nothing.
func (p Presence) hasExpired(now time.Time) bool {
	silence := now.Sub(p.Time)
	return silence > 24*time.Hour || p.Activity == Working && silence > 30*time.Minute
}

// Announce records what an agent is doing in a worktree. Most events bring no news, and write nothing.
func Announce(ctx context.Context, layout git.Layout, agent string, activity Activity) error {
	now := Presence{Worktree: git.Path(layout.WorktreeID()), Agent: agent, Activity: activity, Time: time.Now()}
	isHere := func(p Presence) bool { return p.Worktree == now.Worktree }
	file := Presences(layout)
	known, _ := file.Read() // the update reports a problem
	if i := slices.IndexFunc(known, isHere); i >= 0 {
		if last := known[i]; last.Agent == agent && last.Activity == activity && time.Since(last.Time) < time.Minute {
			return nil
		}
	}
	return file.Update(ctx, func(all []Presence) ([]Presence, error) { return append(slices.DeleteFunc(all, isHere), now), nil })
}
