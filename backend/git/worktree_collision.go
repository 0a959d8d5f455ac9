package git

import (
	"context"
	"path"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
	"belay/backend/platform/spelling"
)

// markCollisions finds the changes that are none of the user's. Where two tracked paths are
// one file on this disk, git shows the path whose version is not in that file as modified.
func (r *WorktreeReader) markCollisions(ctx context.Context, changes []Change) error {
	if !spelling.IgnoresCase(r.layout.root, ".git") {
		return nil
	}
	edited := map[Path]*Change{}
	for i, change := range changes {
		if change.Unstaged && change.Kind != Deleted {
			edited[change.Path] = &changes[i]
		}
	}
	if len(edited) == 0 {
		return nil
	}
	tracked, err := r.comparedFiles(ctx)
	if err != nil {
		return err
	}

	reader := spelling.NewReader(r.layout.root)
	for _, group := range spelling.Lookalikes(tracked) {
		for _, member := range group {
			if change := edited[member]; change != nil {
				change.CollidesWith = rivalOf(member, group, edited, reader)
			}
		}
	}
	return nil
}

// comparedFiles lists the tracked paths that git compares with their files. Marking one of
// two as unchanged is the usual way to live with a collision.
func (r *WorktreeReader) comparedFiles(ctx context.Context) ([]Path, error) {
	tagged, err := listPaths(ctx, r.git, run.Command{Name: "ls-files", Flags: []string{"-v"}})
	var paths []Path
	for _, record := range tagged {
		if name, isCompared := strings.CutPrefix(string(record), "H "); isCompared {
			paths = append(paths, Path(name))
		}
	}
	return slices.Compact(paths), err // a conflicted path is listed once for each side
}

// rivalOf returns the one of its lookalikes that has as good a claim to an edited path's file:
// one that is clean, or else one whose name the file has. Folders tell nothing, since git's
// first path names a folder and its last writes the file.
func rivalOf(edit Path, lookalikes []Path, edited map[Path]*Change, reader *spelling.Reader) Path {
	spelled := reader.Of(string(edit))
	name := path.Base(spelled)
	hasItsName := path.Base(string(edit)) == name
	for _, other := range lookalikes {
		if other == edit || reader.Of(string(other)) != spelled {
			continue
		}
		if edited[other] == nil || !hasItsName || path.Base(string(other)) == name {
			return other
		}
	}
	return ""
}
