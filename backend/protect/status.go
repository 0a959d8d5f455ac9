package protect

import (
	"encoding/json"
	"path/filepath"
	"reflect"

	"belay/backend/fault"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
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
	// Elsewhere is set if another saver does the work.
	Elsewhere bool `json:"elsewhere"`
}

// isSaving takes another saver's word for it, and never its silence.
func (s Status) isSaving() bool {
	return s.Problem == nil && (!s.Elsewhere || s.Worktrees > 0)
}

// Status is that of whichever saver does the work.
func (s *Saver) Status() (status Status) {
	if own := s.status.Load(); own != nil {
		status = *own
	}
	if status.Elsewhere {
		content, _ := sharing.ReadFile(s.statusFile()) // without it, nothing is claimed
		_ = json.Unmarshal(content, &status)
		status.Elsewhere = true
	}
	return status
}

func (s *Saver) statusFile() string { return filepath.Join(recovery.Dir(s.Repo), "watch.json") }

func (s *Saver) set(status Status) (isNew bool) {
	old := s.status.Swap(&status)
	if reflect.DeepEqual(old, &status) {
		return false
	}
	s.OnStatus()
	return true
}

// publish tells the savers that wait, too.
func (s *Saver) publish(status Status) {
	if !s.set(status) {
		return
	}
	content, _ := json.Marshal(status) // it holds only strings, numbers and booleans
	if err := alter.WriteFile(s.statusFile(), content, 0o600); err != nil {
		_ = alter.Remove(s.statusFile()) // on a full disk, it must not go on saying that all is well
	}
}
