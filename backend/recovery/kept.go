package recovery

import (
	"context"
	"errors"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/mirror"
)

// ErrNotKept means that no project was ever saved at a path, or that it has been forgotten.
const ErrNotKept fault.Code = "project_not_kept"

// ErrKeptInHistory says after a purge that a deleted project has the path in its commits.
const ErrKeptInHistory fault.Code = "kept_in_history"

// Kept is a project's second home, as a list shows it.
type Kept struct {
	ID   string   `json:"id"`
	Path git.Path `json:"path"`
	// Missing is set if the project is no longer there.
	Missing   bool      `json:"missing"`
	LastSaved time.Time `json:"lastSaved" ts_type:"string"`
	// Bytes is the size of all that is kept. While the project is on the same disk, they share it.
	Bytes    int64            `json:"bytes"`
	Deletion *mirror.Deletion `json:"deletion,omitempty"`
}

// DescribeKept lists projects as a person sees them.
func DescribeKept(projects []mirror.Project) []Kept {
	list := []Kept{}
	for _, project := range projects {
		usage, _ := project.Vault("").Usage(nil) // what cannot be read is not counted
		kept := Kept{
			ID:        project.ID(),
			Path:      project.Path,
			Missing:   project.IsMissing(),
			LastSaved: pointsIn(project.StoreDir()).newest(anyWorktree).Time,
			Bytes:     usage.Total(),
		}
		if kept.Missing {
			kept.Deletion = project.Deletion
		}
		list = append(list, kept)
	}
	return list
}

// OpenKept returns the store in a second home.
func OpenKept(ctx context.Context, project mirror.Project) (*Store, error) {
	repo, err := git.Open(ctx, project.Dir())
	if err != nil {
		return nil, err
	}
	return NewStore(repo, Options{}), nil
}

// ExpireKept forgets each project that has been missing for an age, unless it has a pinned
// point. That is counted from when it was first missed: its last point may be much older.
func ExpireKept(ctx context.Context, projects mirror.Projects, age time.Duration) error {
	var failures []error
	for _, project := range projects.Missing() {
		switch {
		case project.Deletion == nil:
			failures = append(failures, projects.NoteDeletion(ctx, project.ID(), nil))
		case time.Since(project.Deletion.Noticed) >= age && !mayHavePinned(project):
			failures = append(failures, projects.Forget(ctx, project))
		}
	}
	return errors.Join(failures...)
}

func mayHavePinned(project mirror.Project) bool {
	for point, err := range pointsIn(project.StoreDir()).all() {
		if err != nil || point.Pinned {
			return true
		}
	}
	return false
}

// PurgeKept is [Upkeep.Purge] for the projects that are missing from a folder. As there, it
// leaves alone the history that their own git had.
func PurgeKept(ctx context.Context, projects mirror.Projects, folder string, path git.Path) (count int, _ error) {
	var failures []error
	for _, project := range projects.At(folder) {
		if !project.IsMissing() {
			continue
		}
		purged, err := purgeKept(ctx, projects, project, path)
		failures = append(failures, err)
		count += purged
	}
	return count, errors.Join(failures...)
}

func purgeKept(ctx context.Context, projects mirror.Projects, project mirror.Project, path git.Path) (int, error) {
	unlock, err := projects.Lock(ctx, project.ID())
	if err != nil {
		return 0, err
	}
	defer unlock()
	store, err := OpenKept(ctx, project)
	if err != nil {
		return 0, err
	}
	needs := snapshot.NewNeeds()
	needs.AddSnapshot(store.points.newest(anyWorktree).Snapshot)
	tips, err := needs.Roots(ctx, store.st)
	if err != nil {
		return 0, err
	}
	count, err := store.Upkeep.purge(ctx, path, tips)
	if err != nil {
		return 0, err
	}
	committed, err := store.Repository().BlobsAt(ctx, git.Range{Include: tips}, path)
	if err == nil && len(committed) > 0 {
		err = ErrKeptInHistory.With("path", path, "project", project.Path)
	}
	return count, err
}
