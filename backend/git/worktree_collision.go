package git

import (
	"context"
	"slices"

	"belay/backend/git/internal/run"
	"belay/backend/platform/spelling"
)

// markCollisions finds the changes that are none of the user's. Where two tracked paths are
// one file on this disk, git shows the path whose version is not in that file as modified.
func (r *WorktreeReader) markCollisions(ctx context.Context, changes []Change) error {
	reader := spelling.NewReader(r.layout.root)
	var suspects []*Change
	for i, change := range changes {
		isEdited := change.Unstaged && change.Kind != Deleted
		if isEdited && Path(reader.Of(string(change.Path))) != change.Path {
			suspects = append(suspects, &changes[i])
		}
	}
	if len(suspects) == 0 {
		return nil
	}

	tracked, err := listPaths(ctx, r.git, run.Command{Name: "ls-files", Flags: []string{"--deduplicate"}})
	if err != nil {
		return err
	}
	for _, group := range spelling.Lookalikes(tracked) {
		for _, change := range suspects {
			if !slices.Contains(group, change.Path) {
				continue
			}
			if holder := spelling.Holder(reader, change.Path, group); holder != change.Path {
				change.CollidesWith = holder
			}
		}
	}
	return nil
}
