package protect

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery"
)

// Status is how well a repository is protected.
type Status struct {
	// Worktrees is how many are watched. It is zero until each has its first point.
	Worktrees int `json:"worktrees"`
	// Unsaved is set from a change until a point has it.
	Unsaved bool `json:"unsaved"`
	// Polling is set if the system has run out of watches, or has none.
	Polling bool `json:"polling"`
	// Problem is why points are not being saved, in at least one worktree.
	Problem *fault.Error `json:"problem,omitempty"`
	// MirrorProblem is why they are saved only inside the project.
	MirrorProblem *fault.Error `json:"mirrorProblem,omitempty"`
	// Elsewhere is set if another saver does the work.
	Elsewhere bool `json:"elsewhere"`
}

// IsSaving takes another saver's word for it, and never its silence.
func (s Status) IsSaving() bool {
	return s.Problem == nil && (!s.Elsewhere || s.Worktrees > 0)
}

// report is what the saver that works tells those that stand by.
type report struct {
	Status
	// CommonDir is where it takes the repository to be.
	CommonDir git.Path `json:"commonDir,omitempty"`
	// Saved has the time at which each worktree's last save began, by its id.
	Saved map[string]time.Time `json:"saved,omitempty"`
}

// Status is as good as that of whichever saver does the work.
func (s *Saver) Status() Status {
	if status := s.status.Load(); status != nil {
		return *status
	}
	return Status{}
}

func (s *Saver) set(status Status) {
	if old := s.status.Swap(&status); !reflect.DeepEqual(old, &status) {
		s.OnStatus()
	}
}

func reportFile(repo *git.Repository) string { return filepath.Join(recovery.Dir(repo), "watch.json") }

// readReport claims nothing if there is none, or it is from before the repository was moved.
func readReport(repo *git.Repository) (read report) {
	content, _ := sharing.ReadFile(reportFile(repo))
	if json.Unmarshal(content, &read) != nil || read.CommonDir != "" && string(read.CommonDir) != repo.CommonDir() {
		return report{}
	}
	return read
}

func (r report) write(repo *git.Repository) {
	r.CommonDir = git.Path(repo.CommonDir())
	content, _ := json.Marshal(r) // it holds only strings, numbers, times and booleans
	if err := alter.WriteFile(reportFile(repo), content, 0o600); err != nil {
		_ = alter.Remove(reportFile(repo)) // on a full disk, it must not go on saying that all is well
	}
}
