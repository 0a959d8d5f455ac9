package sync

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/platform/disk"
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
var UpdateSubmodules = ops.Declare(ops.Declaration{Action: "submodule_update"}, prepareUpdateSubmodules)

func prepareUpdateSubmodules(ctx context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	p := ops.Begin(s)
	var behind []submoduleState
	for _, path := range submodulesOf(s.Index) {
		found, err := readSubmodule(ctx, s.Repo, s.Index, "", path)
		if err != nil {
			return nil, err
		}
		for _, note := range found.notes {
			p.Preview.Note(note)
		}
		if len(found.notes) > 0 {
			behind = append(behind, found)
			p.Preview.Commands = append(p.Preview.Commands, write.SubmoduleUpdate{Path: path}.String())
		}
	}
	if len(behind) == 0 {
		return nil, ErrSubmodulesCurrent
	}
	if slices.ContainsFunc(behind, func(found submoduleState) bool { return len(found.moving) > 0 }) {
		p.Preview.Warn(noteSubmodulePoints.With())
	}
	p.Preview.Title = titleSubmodules.With()
	p.Scope.Apart = true
	p.Preview.Irreversible = true
	p.Transfer = func(ctx context.Context, w *write.Writer, c write.Connection) (err error) {
		for _, previewed := range behind {
			// One that fails does not hold up the others.
			updateErr := previewed.update(ctx, s.Repo, w, c)
			err = cmp.Or(err, updateErr)
		}
		return err
	}
	return p, nil
}

// submoduleState is how a submodule, with those inside it, stands against what is
// recorded for it.
type submoduleState struct {
	path     git.Path
	recorded git.Hash
	// notes say what an update will do, and moving are the repositories that it moves.
	notes  []message.Message
	moving []*git.Repository
}

// update runs while the queue is free for others, and perhaps long after the preview,
// so it checks the submodule again.
func (s submoduleState) update(ctx context.Context, repo *git.Repository, w *write.Writer, c write.Connection) error {
	index, err := repo.Index(ctx)
	if err != nil {
		return err
	}
	if index.Staged(s.path).ID != s.recorded {
		return recovery.ErrChangedMeanwhile.With("path", s.path)
	}
	now, err := readSubmodule(ctx, repo, index, "", s.path)
	if err != nil {
		return err
	}
	for _, submodule := range now.moving {
		if _, err := recovery.NewStore(submodule, recovery.Options{}).Save(ctx, titleSubmodules.With().String()); err != nil {
			return err
		}
	}
	return w.UpdateSubmodule(ctx, write.SubmoduleUpdate{Path: s.path}, c)
}

func submodulesOf(index git.Index) []git.Path {
	return pathlist.Where(index.Paths(), func(path git.Path) bool { return index.Staged(path).Mode == git.SubmoduleMode })
}

// readSubmodule takes the repository that holds it, and that one's own path as prefix.
func readSubmodule(ctx context.Context, repo *git.Repository, index git.Index, prefix, path git.Path) (submoduleState, error) {
	found := submoduleState{path: prefix + path, recorded: index.Staged(path).ID}
	folder := disk.Join(repo.Root(), path)
	if _, err := os.Lstat(filepath.Join(folder, ".git")); err != nil {
		found.notes = append(found.notes, noteSubmoduleClones.With("path", found.path))
		return found, nil
	}
	submodule, err := git.Open(ctx, folder)
	if err != nil {
		return found, err
	}
	head, err := checkMovable(ctx, submodule, found.path, found.recorded)
	if err != nil {
		return found, err
	}
	if head != found.recorded {
		found.notes = append(found.notes, noteSubmoduleMoves.With("path", found.path, "from", head.Short(), "to", found.recorded.Short()))
		found.moving = append(found.moving, submodule)
	}

	innerIndex, err := submodule.Index(ctx)
	if err != nil {
		return found, err
	}
	for _, innerPath := range submodulesOf(innerIndex) {
		inner, err := readSubmodule(ctx, submodule, innerIndex, found.path+"/", innerPath)
		if err != nil {
			return found, err
		}
		found.notes = append(found.notes, inner.notes...)
		found.moving = append(found.moving, inner.moving...)
	}
	return found, nil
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
