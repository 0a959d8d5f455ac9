package restore

import (
	"bytes"
	"context"
	"os"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
	"belay/backend/recovery/author"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
)

// Reasons why a turn cannot be reverted.
const (
	ErrNoTurn      fault.Code = "no_turn"
	ErrTurnExpired fault.Code = "turn_expired"
)

// Reversion is a restoration that takes back an agent's edits, and keeps all others. It
// writes only files, so the agent's commits stay.
type Reversion struct {
	*Restoration
	// Merged are the files that keep others' edits, and Entangled those that stay as they
	// are, since others have edited the same lines.
	Merged, Entangled []git.Path
	// MovedHead is set if the turn made or left a commit.
	MovedHead bool
	// RanCommands is set if it used a shell, and IsPartial if some of its files were not saved in time.
	RanCommands, IsPartial bool
}

// reverter takes edits out of the files, the newest first.
type reverter struct {
	planner
	scratch *git.Scratch
	onDisk  manifest.Manifest
	// wanted is each file once the edits so far are taken out.
	wanted            manifest.Manifest
	merged, entangled git.PathSet
	texts             map[string][]byte
}

// RevertTurn plans taking back the turn that a point is part of. The merged files are put in
// scratch, for a preview.
func RevertTurn(ctx context.Context, store *recovery.Store, point recovery.Point, scratch *git.Scratch) (*Reversion, error) {
	turn := author.TurnOf(point.Agent)
	if turn == "" {
		return nil, ErrNoTurn.With("id", point.ID)
	}
	if point.Worktree != store.Worktree().WorktreeID() {
		return nil, ErrOtherWorktree
	}
	p, err := plannerFor(ctx, store, point)
	if err != nil {
		return nil, err
	}
	r := reverter{
		planner: p, scratch: scratch, onDisk: manifest.Manifest{}, wanted: manifest.Manifest{},
		merged: git.PathSet{}, entangled: git.PathSet{}, texts: map[string][]byte{},
	}
	reversion := &Reversion{Restoration: p.Restoration}
	for step, err := range store.Points() {
		if err != nil || step.Loss != nil || step.Worktree != point.Worktree || author.TurnOf(step.Agent) != turn {
			continue
		}
		before, err := store.State(step.Follows)
		if err != nil {
			return nil, ErrTurnExpired
		}
		reversion.RanCommands = reversion.RanCommands || step.Agent.Command != ""
		reversion.IsPartial = reversion.IsPartial || step.Snapshot.Partial || before.Partial
		reversion.MovedHead = reversion.MovedHead || before.Head != step.Snapshot.Head
		if err := r.takeBack(ctx, before, step.Snapshot); err != nil {
			return nil, err
		}
	}
	return reversion, r.plan(reversion)
}

func (r reverter) takeBack(ctx context.Context, before, after snapshot.Snapshot) error {
	changes, err := snapshot.ReadChanges(ctx, r.st, before, after)
	if err != nil {
		return err
	}
	now, err := manifest.Observe(r.st, r.st.Repo.Root(), changes.Paths, nil)
	if err != nil {
		return err
	}
	for _, path := range changes.Paths {
		if _, isKnown := r.wanted[path]; !isKnown {
			r.onDisk[path] = now[path]
			r.wanted[path] = now[path]
		}
		was, made, is := changes.Was[path], changes.Is[path], r.wanted[path]
		switch {
		case is.Content == made.Content && is.Kind == made.Kind:
			if was.Perm == made.Perm {
				was.Perm = is.Perm // the mode was not the agent's doing
			}
			r.wanted[path] = was
		case is.Content == was.Content:
		case was.Kind == disk.File && made.Kind == disk.File && is.Kind == disk.File:
			if err := r.mergeBack(ctx, path, was, made); err != nil {
				return err
			}
		default:
			r.entangled[path] = true
		}
	}
	return nil
}

func (r reverter) mergeBack(ctx context.Context, path git.Path, was, made manifest.File) error {
	is := r.wanted[path]
	var texts [3][]byte
	for i, file := range []manifest.File{is, made, was} {
		var err error
		if texts[i], err = r.read(ctx, path, file); err != nil {
			return err
		}
	}
	merged, isClean, err := r.scratch.MergeText(ctx, texts[0], texts[1], texts[2])
	if err != nil || !isClean {
		r.entangled[path] = true
		return err
	}
	if is.Perm == made.Perm {
		is.Perm = was.Perm
	}
	if !bytes.Equal(merged, texts[0]) {
		id, err := r.scratch.Blob(merged)
		if err != nil {
			return err
		}
		is.Content = string(id)
		r.texts[is.Content] = merged
	}
	r.wanted[path] = is
	r.merged[path] = true
	return nil
}

func (r reverter) read(ctx context.Context, path git.Path, file manifest.File) ([]byte, error) {
	if file.Content == r.onDisk[path].Content {
		return os.ReadFile(disk.Join(r.st.Repo.Root(), path))
	}
	return r.scratch.ReadBlob(ctx, git.Hash(file.Content), 0)
}

// plan writes no file from which only some of the edits could be taken out.
func (r reverter) plan(reversion *Reversion) (err error) {
	var paths []git.Path
	for _, path := range r.wanted.Paths() {
		file := r.wanted[path]
		switch {
		case r.entangled[path], file.Kind.HasContent() && r.onDisk[path].Kind == disk.Folder:
			reversion.Entangled = append(reversion.Entangled, path)
			continue
		case file == r.onDisk[path]:
			continue
		case r.merged[path]:
			reversion.Merged = append(reversion.Merged, path)
		}
		if text, isNew := r.texts[file.Content]; isNew {
			r.newBlobs = append(r.newBlobs, text)
		}
		paths = append(paths, path)
	}

	// A folder is made as its files need it, and removed if that leaves it empty.
	emptied := git.PathSet{}
	for _, path := range paths {
		for folder := range path.Ancestors() {
			emptied[folder] = emptied[folder] || !r.wanted[path].Exists()
		}
	}
	for _, path := range slices.Clone(paths) {
		for folder := range path.Ancestors() {
			if r.wanted[path].Exists() {
				r.wanted[folder] = manifest.File{Kind: disk.Folder, Perm: 0o755}
				emptied[folder] = false
			}
		}
	}
	for folder, isEmptied := range emptied {
		if isEmptied && !r.wanted[folder].Exists() {
			paths = append(paths, folder)
		}
	}
	if r.Files, err = manifest.Plan(r.st, r.st.Repo.Root(), r.wanted, sortedSet(paths)); err != nil {
		return err
	}
	for _, change := range r.Files {
		if _, isAgents := r.onDisk[change.Path]; change.From.Kind.HasContent() && !isAgents {
			return recovery.ErrFolderTaken.With("path", change.Path) // a later file stands where a folder was
		}
	}
	return nil
}
