package conflict

import (
	"context"
	"maps"

	"belay/backend/git"
)

// Entry is one file of the present stop.
type Entry struct {
	Path git.Path `json:"path"`
	// Clash is the file's own name, if a folder of the other side has taken that.
	Clash    git.Path `json:"clash,omitempty"`
	Resolved bool     `json:"resolved"`
}

// List returns the files that are in conflict, and those that can be put back in
// conflict, in order of path. For applied, see [Resolved].
func List(ctx context.Context, repo *git.Repository, applied git.Index) ([]Entry, error) {
	conflicts, err := repo.Conflicts(ctx)
	if err != nil {
		return nil, err
	}
	all, err := Resolved(ctx, repo, applied)
	if err != nil {
		return nil, err
	}
	maps.Copy(all, conflicts)
	entries := []Entry{}
	for _, path := range all.Paths() {
		clash, err := Clash(ctx, repo, path)
		if err != nil {
			return nil, err
		}
		entries = append(entries, Entry{Path: path, Clash: clash, Resolved: conflicts[path] == nil})
	}
	return entries, nil
}
