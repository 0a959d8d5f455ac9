package ops

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/disk"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Reasons to leave submodules as they are.
const (
	ErrSubmodulesCurrent fault.Code = "submodules_current"
	ErrSubmoduleEdited   fault.Code = "submodule_edited"
	ErrSubmoduleOrphans  fault.Code = "submodule_orphans"
)

const (
	titleSubmodules     message.Key = "title.submodule_update"
	noteSubmoduleMoves  message.Key = "note.submodule_moves"
	noteSubmoduleClones message.Key = "note.submodule_clones"
	noteSubmodulePoints message.Key = "note.submodule_points"
)

// UpdateSubmodules checks out in each submodule the commit that is recorded for it.
// A point here holds nothing inside one, so each gets a point of its own, and one
// with work that is only there is refused.
type UpdateSubmodules struct{}

// Prepare implements [Operation].
func (UpdateSubmodules) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	p := site.begin()
	moving, err := behindSubmodules(ctx, &p.Preview, site.Repo, "")
	if err != nil || len(p.Preview.Notes) == 0 {
		return nil, cmp.Or[error](err, ErrSubmodulesCurrent)
	}
	if len(moving) > 0 {
		p.Preview.Warn(noteSubmodulePoints.With())
	}
	p.Preview.Title, p.Preview.Commands, p.Scope.Apart = titleSubmodules.With(), write.Describe(write.UpdateSubmodules), true
	p.Transfer = func(ctx context.Context, w *write.Writer, c write.Connection) error {
		for _, submodule := range moving {
			if _, err := recovery.NewStore(submodule).Save(ctx, p.Preview.Title.String()); err != nil {
				return err
			}
		}
		return w.Transfer(ctx, "submodule", c, write.UpdateSubmodules)
	}
	return p, nil
}

// behindSubmodules notes what will happen at any depth, and returns those that will move.
func behindSubmodules(ctx context.Context, preview *plan.Preview, repo *git.Repository, prefix git.Path) (moving []*git.Repository, err error) {
	index, err := repo.Index(ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range index.Paths() {
		recorded, folder := index.Staged(path), disk.Join(repo.Root(), path)
		if recorded.Mode != git.SubmoduleMode {
			continue
		}
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err != nil {
			preview.Note(noteSubmoduleClones.With("path", prefix+path))
			continue
		}
		submodule, err := git.Open(ctx, folder)
		if err != nil {
			return nil, err
		}
		head, err := checkMovable(ctx, submodule, prefix+path, recorded.ID)
		if err != nil {
			return nil, err
		} else if head != recorded.ID {
			moving = append(moving, submodule)
			preview.Note(noteSubmoduleMoves.With("path", prefix+path, "from", head.Short(), "to", recorded.ID.Short()))
		}
		inner, err := behindSubmodules(ctx, preview, submodule, prefix+path+"/")
		if moving = append(moving, inner...); err != nil {
			return nil, err
		}
	}
	return moving, nil
}

func checkMovable(ctx context.Context, submodule *git.Repository, path git.Path, to git.Hash) (head git.Hash, err error) {
	status, err := submodule.Status(ctx)
	if err != nil || status.Head == to {
		return status.Head, err
	}
	if slices.ContainsFunc(status.Changes, func(change git.Change) bool { return change.Kind != git.Untracked }) {
		return "", ErrSubmoduleEdited.With("path", path)
	}
	refs, err := submodule.Refs(ctx)
	if err != nil {
		return "", err
	}
	kept, err := submodule.ExistingObjects(ctx, []string{string(to)})
	if err != nil {
		return "", err
	}
	orphans, err := submodule.Count(ctx, git.Range{Include: []git.Hash{status.Head}, Exclude: append(refs.Tips(git.AnyRef), kept...)})
	if orphans > 0 {
		return "", ErrSubmoduleOrphans.With("path", path)
	}
	return status.Head, err
}
