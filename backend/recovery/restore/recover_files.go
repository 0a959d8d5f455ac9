package restore

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/loss"
)

// lostFilePlanner brings lost edits back into files that may have been edited since.
type lostFilePlanner struct {
	planner
	scratch *git.Scratch
	// onDisk is what the paths hold now, and wanted what is to be written.
	onDisk manifest.Manifest
	wanted manifest.Manifest
	// merged and beside become [Recovery.Merged] and [Recovery.Beside].
	merged []git.Path
	beside map[git.Path]git.Path
}

// plan takes the lost files, and those of the commits that return to HEAD. So the lost
// branches must be planned by now.
func (p *lostFilePlanner) plan(ctx context.Context, lost *loss.Loss) error {
	returning, err := p.scratch.ChangedEntries(ctx, p.now.Head.Commit, p.Head.Commit)
	if err != nil {
		return err
	}
	head, err := p.scratch.Tree(ctx, p.now.Head.Commit)
	if err != nil {
		return err
	}
	// The lost edits are applied as a change from this, so what HEAD has gained stays.
	bases := head
	if len(returning) == 0 {
		if bases, err = p.scratch.Tree(ctx, p.saved.Head.Commit); err != nil {
			return err
		}
	}
	paths, err := p.observe(slices.Concat(lost.Paths(), returning.Paths()))
	if err != nil {
		return err
	}
	reverted, err := p.revertedVersions(ctx, lost)
	if err != nil {
		return err
	}

	// A folder can give way to a file only once it is known to be left empty.
	slices.SortStableFunc(paths, func(a, b git.Path) int { return cmp.Compare(p.folderRank(a), p.folderRank(b)) })
	for _, path := range paths {
		base := bases[path]
		staged := p.now.Index.Staged(path)
		if staged.ID != "" && staged == p.saved.Index.Staged(path) {
			base = staged // only the edits on top of it were lost
		}
		isExact, err := p.planFile(ctx, path, cmp.Or(reverted[path], base))
		if err != nil {
			return err
		}

		// What was staged comes back too, unless something has been staged since.
		_, isReturning := returning[path]
		isAsBefore := isExact && head[path] == bases[path]
		isVacant := staged == head[path] || staged.ID == "" || staged.ID == p.st.Repo.ObjectFormat().EmptyBlob()
		if staged == head[path] && (isReturning || isAsBefore) || isVacant && slices.Contains(lost.Staged, path) {
			p.planIndex(path)
		}
	}

	// Folders are made as their files need them.
	files := slices.DeleteFunc(p.wanted.Paths(), func(path git.Path) bool { return p.wanted[path].Kind == disk.Folder })
	p.Files, err = manifest.Plan(p.st, p.st.Repo.Root(), p.wanted, files)
	return err
}

func (p *lostFilePlanner) folderRank(path git.Path) int {
	if p.onDisk[path].Kind == disk.Folder {
		return 1
	}
	return 0
}

// isLeftEmpty reports whether all the files in a folder are to be removed.
func (p *lostFilePlanner) isLeftEmpty(folder git.Path) (bool, error) {
	listing, err := disk.Scan(p.st.Repo.Root(), nil, []git.Path{folder})
	for path, entry := range listing {
		if wanted, isPlanned := p.wanted[path]; entry.Repository || entry.Kind != disk.Folder && (!isPlanned || wanted.Exists()) {
			return false, err
		}
	}
	return err == nil, err
}

// observe reads paths from disk. It returns them in order, with each file that stands
// where one of their folders must be.
func (p *lostFilePlanner) observe(paths []git.Path) (_ []git.Path, err error) {
	paths = sortedSet(paths)
	if p.onDisk, err = manifest.Observe(p.st, p.st.Repo.Root(), paths, nil); err != nil {
		return nil, err
	}
	return sortedSet(slices.Concat(paths, p.onDisk.PathsWithContent())), nil
}

func sortedSet(paths []git.Path) []git.Path {
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// revertedVersions returns what took the place of some lost files, unless it has
// been pruned since. Later edits to those files began from there.
func (p *lostFilePlanner) revertedVersions(ctx context.Context, lost *loss.Loss) (git.Tree, error) {
	if len(lost.RevertedTo) == 0 {
		return nil, nil
	}
	var names []string
	for _, id := range lost.RevertedTo {
		names = append(names, string(id))
	}
	existing, err := p.scratch.ExistingObjects(ctx, names)
	if err != nil {
		return nil, err
	}
	versions := git.Tree{}
	for path, id := range lost.RevertedTo {
		if slices.Contains(existing, id) {
			versions[path] = git.Object{Mode: git.FileMode(p.saved.Files[path].Perm), ID: id}
		}
	}
	return versions, nil
}

// planFile reports whether the file comes back exactly as it was. Edits that were made
// since the loss began from base.
func (p *lostFilePlanner) planFile(ctx context.Context, path git.Path, base git.Object) (isExact bool, err error) {
	saved := p.saved.Files[path]
	now := p.onDisk[path]
	switch {
	case saved.Kind == disk.Opaque:
		return false, nil
	case !saved.Kind.HasContent() && !now.Kind.HasContent():
		return true, nil
	}
	for folder := range path.Ancestors() {
		// Paths come in order, so it is already known whether a file gives way to the folder.
		if p.onDisk[folder].Kind.HasContent() && p.wanted[folder].Kind != disk.Folder {
			return false, recovery.ErrFolderTaken.With("path", folder)
		}
	}
	isFree := !now.Exists() || now.Content == saved.Content
	if now.Kind == disk.Folder {
		if isFree, err = p.isLeftEmpty(path); err != nil {
			return false, err
		}
	}
	if isFree {
		p.wanted.CopyFrom(p.saved.Files, path)
		return true, nil
	}
	return p.planOverLater(ctx, path, base)
}

// planOverLater is for a path where something else now stands. It replaces no later work.
func (p *lostFilePlanner) planOverLater(ctx context.Context, path git.Path, base git.Object) (isExact bool, err error) {
	var original []byte
	if base.IsFile() {
		if original, err = p.scratch.CheckedOutBytes(ctx, path, base, manifest.MaxFileSize); err != nil {
			return false, err
		}
	}
	later, err := p.readLater(path)
	if err != nil {
		return false, err
	}

	saved := p.saved.Files[path]
	now := p.onDisk[path]
	hasNoWork := len(later) == 0 || bytes.Equal(later, original)
	switch {
	case now.Kind.HasContent() && hasNoWork && !saved.Exists():
		p.wanted[path] = manifest.File{} // what stood above it is judged by itself
		return true, nil
	case now.Kind.HasContent() && hasNoWork:
		p.wanted.CopyFrom(p.saved.Files, path)
		return true, nil
	case !saved.Kind.HasContent():
		return false, nil // it had been deleted, but has been edited since
	case now.Kind == disk.File && saved.Kind == disk.File:
		isMerged, err := p.planMerge(ctx, path, later, original)
		if err != nil || isMerged {
			return false, err
		}
	}
	p.planBeside(path)
	return false, nil
}

// readLater returns the bytes of the file that is at path now, or a link's target.
func (p *lostFilePlanner) readLater(path git.Path) ([]byte, error) {
	now := p.onDisk[path]
	if now.Kind != disk.File {
		return []byte(now.Content), nil
	}
	return os.ReadFile(disk.Join(p.st.Repo.Root(), path))
}

// planMerge plans nothing if the lost edits conflict with the later ones.
func (p *lostFilePlanner) planMerge(ctx context.Context, path git.Path, later, original []byte) (isMerged bool, err error) {
	saved := p.saved.Files[path]
	lost, err := p.scratch.ReadBlob(ctx, git.Hash(saved.Content), 0)
	if err != nil {
		return false, err
	}
	merged, isClean, err := p.scratch.MergeText(ctx, later, original, lost)
	if err != nil || !isClean {
		return false, err
	}
	if bytes.Equal(merged, later) {
		return true, nil // the edits are back already
	}

	id, err := p.scratch.Blob(merged)
	if err != nil {
		return false, err
	}
	p.wanted.CopyFrom(p.saved.Files, path)
	p.wanted[path] = manifest.File{Kind: disk.File, Perm: saved.Perm, Content: string(id)}
	p.merged = append(p.merged, path)
	p.newBlobs = append(p.newBlobs, merged)
	return true, nil
}

// planBeside leaves a path as it is, and writes its lost version under a new name.
func (p *lostFilePlanner) planBeside(path git.Path) {
	beside := git.Path(unusedName(string(path)+".recovered", func(name string) bool {
		entry, _ := disk.Stat(p.st.Repo.Root(), git.Path(name)) // planning the write reports the error
		return entry.Kind != ""
	}))
	p.wanted.CopyFrom(p.saved.Files, path) // for the folders above it
	delete(p.wanted, path)
	p.wanted[beside] = p.saved.Files[path]
	p.beside[path] = beside
}
