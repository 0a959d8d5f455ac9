package recovery

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/git/write"
	"belay/backend/platform/disk"
)

// ErrNoLoss refuses to recover from a point that records no loss.
const ErrNoLoss fault.Code = "no_loss"

// Recovery is a restoration of only what a loss took. It replaces no later work.
type Recovery struct {
	*Restoration
	// Merged are the files that have both the lost edits and later ones.
	Merged []git.Path
	// Beside maps each file that could not be merged to the name of its lost version.
	Beside map[git.Path]git.Path

	scratch *git.Scratch
	wanted  manifest
}

// Recover plans bringing back a point's loss. The merged files are put in scratch,
// for a preview.
func (s *Store) Recover(ctx context.Context, point Point, scratch *git.Scratch) (*Recovery, error) {
	loss, isHere := point.Loss, point.Worktree == s.repo.WorktreeID()
	if loss == nil {
		return nil, ErrNoLoss.With("id", point.ID)
	} else if len(loss.Files) > 0 && !isHere {
		return nil, ErrOtherWorktree
	}
	saved, err := s.load(ctx, point.Snapshot)
	if err != nil {
		return nil, err
	}
	now, err := s.observe(ctx, nil, Scope{})
	if err != nil {
		return nil, err
	}
	r := &Recovery{Restoration: s.newRestoration(saved, now), Beside: map[git.Path]git.Path{}, scratch: scratch, wanted: manifest{}}
	r.planStashes(slices.DeleteFunc(slices.Clone(saved.shared.Stashes), func(stash git.Stash) bool {
		return !slices.ContainsFunc(loss.Stashes, func(lost LostStash) bool { return lost.ID == stash.ID })
	}), nil)
	for _, branch := range loss.Branches {
		if err := r.planBranch(ctx, branch, isHere); err != nil {
			return nil, err
		}
	}
	if err := r.planLostFiles(ctx, loss); err != nil {
		return nil, err
	}
	r.Files, err = s.planFiles(s.repo.Root(), r.wanted, r.paths())
	r.apart = len(r.Files)+len(r.Index) == 0 && r.Head == now.Head
	return r, err
}

// planBranch puts a branch back where it was. If work has gone on there, its old
// commits get a new branch instead.
func (r *Recovery) planBranch(ctx context.Context, lost LostBranch, isHere bool) error {
	p, err := r.store.readPresent(ctx)
	if err != nil {
		return err
	}
	if left, err := p.countUnreached(ctx, lost.Tip); err != nil || left == 0 {
		return err
	}
	busy, err := r.store.repo.CheckedOutElsewhere(ctx)
	update := write.RefUpdate{Name: lost.Name, From: r.now.shared.Refs[lost.Name], To: lost.Tip}
	isCurrent := lost.Name == r.now.Head.Branch
	switch {
	case lost.Name == "", update.From != lost.MovedTo, busy[lost.Name] != "", isCurrent && (!isHere || r.now.Operation != ""):
		update.From, update.Name = "", r.standInFor(cmp.Or(lost.Name, git.BranchRef("detached")))
	case update.From == "" && r.isTaken(lost.Name):
		update.Name = r.standInFor(lost.Name)
	case isCurrent:
		r.Head.Commit = lost.Tip
	case update.From == "":
		r.planConfig([]git.RefName{lost.Name})
	}
	r.Refs = append(r.Refs, update)
	return err
}

// planLostFiles takes the lost files, and those of the commits that return to HEAD.
func (r *Recovery) planLostFiles(ctx context.Context, loss *Loss) error {
	returning, err := r.scratch.ChangedEntries(ctx, r.now.Head.Commit, r.Head.Commit)
	if err != nil {
		return err
	}
	head, err := r.scratch.Tree(ctx, r.now.Head.Commit)
	if err != nil {
		return err
	}
	// The lost edits are applied as a change from this, so what HEAD has gained stays.
	bases := head
	if len(returning) == 0 {
		if bases, err = r.scratch.Tree(ctx, r.saved.Head.Commit); err != nil {
			return err
		}
	}
	paths := union(git.NewPathSet(slices.Concat(loss.Files, returning.Paths())), nil)
	present, _, err := r.store.observeFolder(r.store.repo.Root(), paths, nil)
	if err != nil {
		return err
	}
	// This adds each file that stands where a folder must be.
	paths = union(git.NewPathSet(slices.Concat(paths, present.withContent())), nil)
	reverted, err := r.revertedVersions(ctx, loss)
	if err != nil {
		return err
	}
	for _, path := range paths {
		base, staged := bases[path], r.now.index.Staged(path)
		if staged.ID != "" && staged == r.saved.index.Staged(path) {
			base = staged
		}
		isExact, err := r.planFile(ctx, path, present, cmp.Or(reverted[path], base))
		if err != nil {
			return err
		}
		if _, returns := returning[path]; staged == head[path] && (returns || isExact && head[path] == bases[path]) {
			r.planIndex([]git.Path{path})
		}
	}
	return nil
}

// revertedVersions returns what took the place of some lost files, unless it has
// been pruned since. Later edits to those files began from there.
func (r *Recovery) revertedVersions(ctx context.Context, loss *Loss) (git.Tree, error) {
	if len(loss.RevertedTo) == 0 {
		return nil, nil
	}
	var names []string
	for _, id := range loss.RevertedTo {
		names = append(names, string(id))
	}
	existing, err := r.scratch.ExistingObjects(ctx, names)
	versions := git.Tree{}
	for path, id := range loss.RevertedTo {
		if slices.Contains(existing, id) {
			versions[path] = git.Object{Mode: git.FileMode(r.saved.files[path].Perm), ID: id}
		}
	}
	return versions, err
}

// planFile reports whether the file comes back exactly as it was.
func (r *Recovery) planFile(ctx context.Context, path git.Path, present manifest, base git.Object) (isExact bool, err error) {
	saved, now := r.saved.files[path], present[path]
	switch {
	case saved.Kind == disk.Opaque:
		return false, nil
	case !saved.Kind.HasContent() && !now.Kind.HasContent():
		return true, nil
	}
	for folder := range path.Ancestors() {
		// Paths come in order, so it is already known whether a file gives way to the folder.
		if present[folder].Kind.HasContent() && r.wanted[folder].Kind != disk.Folder {
			return false, ErrFolderTaken.With("path", folder)
		}
	}
	if !now.exists() || now.Content == saved.Content {
		r.wanted.take(r.saved.files, path)
		return true, nil
	}
	return r.planOver(ctx, path, now, base)
}

// planOver is for a path where something else now stands. It replaces no later work.
func (r *Recovery) planOver(ctx context.Context, path git.Path, now File, base git.Object) (isExact bool, err error) {
	saved := r.saved.files[path]
	var original, later []byte
	if base.IsFile() {
		if original, err = r.scratch.CheckedOutBytes(ctx, path, base, maxFileSize); err != nil {
			return false, err
		}
	}
	if later = []byte(now.Content); now.Kind == disk.File {
		if later, err = os.ReadFile(disk.Join(r.store.repo.Root(), path)); err != nil {
			return false, err
		}
	}
	switch {
	case now.Kind.HasContent() && (len(later) == 0 || bytes.Equal(later, original)):
		r.wanted.take(r.saved.files, path)
		return true, nil
	case !saved.Kind.HasContent():
		return false, nil // it had been deleted, but has been edited since
	case now.Kind == disk.File && saved.Kind == disk.File:
		if isMerged, err := r.merge(ctx, path, later, original); isMerged || err != nil {
			return false, err
		}
	}
	r.putBeside(path)
	return false, nil
}

func (r *Recovery) merge(ctx context.Context, path git.Path, later, original []byte) (isMerged bool, err error) {
	file := r.saved.files[path]
	lost, err := r.scratch.ReadBlob(ctx, git.Hash(file.Content), 0)
	if err != nil {
		return false, err
	}
	merged, isClean, err := r.scratch.MergeText(ctx, later, original, lost)
	if !isClean || bytes.Equal(merged, later) {
		return isClean, err
	}
	id, err := r.scratch.Blob(merged)
	file.Content = string(id)
	r.wanted.take(r.saved.files, path)
	r.wanted[path], r.Merged, r.made = file, append(r.Merged, path), append(r.made, vault.Bytes(merged))
	return true, err
}

func (r *Recovery) putBeside(path git.Path) {
	beside := git.Path(unused(string(path)+".recovered", func(name string) bool {
		entry, _ := disk.Stat(r.store.repo.Root(), git.Path(name)) // planning the write reports the error
		return entry.Kind != ""
	}))
	r.wanted.take(r.saved.files, path)
	r.wanted[beside], r.Beside[path] = r.saved.files[path], beside
	delete(r.wanted, path)
}

// paths leaves out the folders, which are made as their files need them.
func (r *Recovery) paths() []git.Path {
	return slices.DeleteFunc(union(r.wanted, nil), func(path git.Path) bool { return r.wanted[path].Kind == disk.Folder })
}
