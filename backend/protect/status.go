package protect

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"

	"github.com/moby/sys/atomicwriter"

	"belay/backend/fault"
	"belay/backend/recovery"
)

// Status is how well a repository is protected.
type Status struct {
	// Worktrees is how many are watched. It is zero until each has its first point.
	Worktrees int `json:"worktrees"`
	// Polling is set if the system has run out of watches, or has none.
	Polling bool `json:"polling"`
	// Problem is why points are not being saved, in at least one worktree.
	Problem *fault.Error `json:"problem,omitempty"`
	// Elsewhere is set if another guard does the work.
	Elsewhere bool `json:"elsewhere"`
}

// Status is that of whichever guard does the work.
func (g *Guard) Status() (status Status) {
	if own := g.status.Load(); own != nil {
		status = *own
	}
	if status.Elsewhere {
		content, _ := os.ReadFile(g.statusFile()) // without it, nothing is claimed
		_ = json.Unmarshal(content, &status)
		status.Elsewhere = true
	}
	return status
}

func (g *Guard) statusFile() string { return filepath.Join(recovery.Dir(g.Repo), "watch.json") }

func (g *Guard) set(status Status) (isNew bool) {
	old := g.status.Swap(&status)
	if isNew = !reflect.DeepEqual(old, &status); isNew {
		g.OnStatus()
	}
	return isNew
}

// publish tells the guards that wait, too.
func (g *Guard) publish(status Status) {
	if !g.set(status) {
		return
	}
	content, err := json.Marshal(status)
	if err != nil || atomicwriter.WriteFile(g.statusFile(), content, 0o600) != nil {
		_ = os.Remove(g.statusFile()) // on a full disk, it must not go on saying that all is well
	}
}
