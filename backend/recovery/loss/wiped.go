package loss

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
)

// reverted returns those of paths that are now as HEAD has them, or as the earlier index had.
func (c comparison) reverted(ctx context.Context, paths []git.Path) ([]git.Path, error) {
	converted, err := c.convertedNow(ctx, paths)
	if err != nil || len(paths) == 0 {
		return nil, err
	}

	// Most edits give a text that git has never had, which spares reading the old index.
	names := make([]string, 0, 2*len(paths))
	for _, path := range paths {
		names = append(names, string(converted[path]), c.Is[path].Content)
	}
	known, err := c.st.Repo.ExistingObjects(ctx, names)
	if err != nil || len(known) == 0 {
		return nil, err
	}

	var isOld map[git.Version]bool
	err = c.before.Snapshot.Index.WithCopy(ctx, c.st, func(file string) (err error) {
		isOld, err = versionsIn(ctx, c.st.RepoWithVault().WithIndex(file), paths, treeOfHead(c.st, c.now), theIndex)
		return err
	})
	return those(paths, func(path git.Path) bool {
		asConverted := git.Version{Path: path, ID: converted[path]}
		asOnDisk := git.Version{Path: path, ID: git.Hash(c.Is[path].Content)}
		return isOld[asConverted] || isOld[asOnDisk]
	}), err
}

// convertedNow is [convertedBlobs] for the later snapshot. It needs no copies while the
// worktree still has those files, as it mostly does.
func (c comparison) convertedNow(ctx context.Context, paths []git.Path) (map[git.Path]git.Hash, error) {
	repo := c.st.Repo
	ids, err := repo.StoredAs(ctx, repo.Root(), paths)
	hasMovedOn := func(path git.Path) bool {
		id, _ := disk.Hash(repo.Root(), path, repo.ObjectFormat()) // it then matches nothing
		return string(id) != c.Is[path].Content
	}
	if err != nil || slices.ContainsFunc(paths, hasMovedOn) {
		return convertedBlobs(ctx, c.st, c.Is, paths)
	}
	blobs := map[git.Path]git.Hash{}
	for i, id := range ids {
		blobs[paths[i]] = id
	}
	return blobs, nil
}

// wipedBeforeEdited returns those of paths that git has put back, and that were then edited
// anew. The index remembers when git last wrote each file.
func (c comparison) wipedBeforeEdited(ctx context.Context, paths []git.Path) ([]git.Path, error) {
	if len(paths) == 0 || c.before.Snapshot.Index.Blob == c.now.Index.Blob {
		return nil, nil
	}
	var checkedOut git.Tree
	err := c.now.Index.WithCopy(ctx, c.st, func(file string) (err error) {
		checkedOut, err = c.st.RepoWithVault().WithIndex(file).CheckedOutSince(ctx, paths, c.before.Time)
		return err
	})
	if err != nil || len(checkedOut) == 0 {
		return nil, err
	}

	// Staging a new version renews its entry too.
	var isOld map[git.Version]bool
	err = c.before.Snapshot.Index.WithCopy(ctx, c.st, func(file string) (err error) {
		isOld, err = versionsIn(ctx, c.st.RepoWithVault().WithIndex(file), checkedOut.Paths(), treeOfHead(c.st, c.before.Snapshot), theIndex)
		return err
	})
	if err != nil {
		return nil, err
	}
	var suspects []rewriteOf
	for path, entry := range checkedOut {
		if isOld[git.Version{Path: path, ID: entry.ID}] && c.Was[path].Kind == disk.File {
			suspects = append(suspects, rewriteOf{path, entry.ID, git.Hash(c.Was[path].Content), git.Hash(c.Is[path].Content)})
		}
	}
	return pathsWhere(ctx, c.st, suspects, func(texts rewrite) bool { return !texts.keepsTheEdit() })
}

// lostFromIndex returns the files whose staged edits were on no disk, and have been reset.
func (c comparison) lostFromIndex(ctx context.Context) ([]git.Path, error) {
	before := c.before.Snapshot
	if before.Index.Blob == c.now.Index.Blob || before.Operation != "" {
		return nil, nil // an operation in progress has staged what others committed
	}
	var staged git.Tree
	err := before.Index.WithCopy(ctx, c.st, func(file string) (err error) {
		staged, err = c.st.RepoWithVault().WithIndex(file).StagedEntries(ctx, before.Head.Commit)
		return err
	})
	paths := those(staged.Paths(), func(path git.Path) bool { return staged[path].IsFile() })
	if err != nil || len(paths) == 0 {
		return nil, err
	}

	index, err := c.now.Index.Read(ctx, c.st)
	if err != nil {
		return nil, err
	}
	paths = those(paths, func(path git.Path) bool { return index.Staged(path).ID != staged[path].ID })
	if len(paths) == 0 {
		return nil, nil
	}
	return c.withOnlyStagedWork(ctx, paths, staged, index)
}

// withOnlyStagedWork takes paths whose staged version has left the index.
func (c comparison) withOnlyStagedWork(ctx context.Context, paths []git.Path, staged git.Tree, index git.Index) ([]git.Path, error) {
	repo := c.st.RepoWithVault()
	base, err := repo.TreeAt(ctx, c.before.Snapshot.Head.Commit, paths)
	if err != nil {
		return nil, err
	}
	head, err := repo.TreeAt(ctx, c.now.Head.Commit, paths)
	if err != nil {
		return nil, err
	}
	was, is, err := manifest.ReadTwo(ctx, c.st, c.before.Snapshot.Files, c.now.Files)
	if err != nil {
		return nil, err
	}
	refs, err := readRefState(ctx, c.st)
	if err != nil {
		return nil, err
	}
	taken, err := refs.takenSince(ctx, c.before)
	if err != nil {
		return nil, err
	}

	// What was on disk too is judged with the file. What is there now is no loss.
	format := repo.ObjectFormat()
	paths = those(paths, func(path git.Path) bool {
		// Staging a later text in its place is the ordinary way on.
		now := index.Staged(path)
		wasReset := now == head[path] || now.ID == "" || now.ID == format.EmptyBlob()
		isOnDisk := was[path].Blob(format) == staged[path].ID || is[path].Blob(format) == staged[path].ID
		return wasReset && !isOnDisk && !taken.paths[path] && is[path].Kind != disk.Opaque
	})
	for _, files := range []manifest.Manifest{was, is} {
		var suspects []rewriteOf
		for _, path := range paths {
			suspects = append(suspects, rewriteOf{path, base[path].ID, staged[path].ID, regularBlob(files[path])})
		}
		if paths, err = pathsWhere(ctx, c.st, suspects, func(texts rewrite) bool { return !texts.keepsTheEdit() }); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// withoutRenamed leaves out the files that have gone on under a new name, with some edits.
func (c comparison) withoutRenamed(ctx context.Context, lost []git.Path) ([]git.Path, error) {
	const many = 500
	gone := those(lost, func(path git.Path) bool { return c.Was[path].Kind == disk.File && !c.Is[path].Kind.HasContent() })
	arrived := those(c.Paths, func(path git.Path) bool { return !c.Was[path].Kind.HasContent() && c.Is[path].Kind == disk.File })
	if len(gone) == 0 || len(arrived) == 0 || len(gone) > many || len(arrived) > many {
		return lost, nil
	}
	// A file that has come back from HEAD, or is one of HEAD's under a new name, has no new work.
	base, err := c.st.RepoWithVault().TreeAt(ctx, c.before.Snapshot.Head.Commit, slices.Concat(gone, arrived))
	if err != nil {
		return nil, err
	}
	isCommitted := map[string]bool{}
	for _, object := range base {
		isCommitted[string(object.ID)] = true
	}
	arrived = those(arrived, func(path git.Path) bool { return base[path].ID == "" && !isCommitted[c.Is[path].Content] })

	var blobs []git.Hash
	for _, path := range slices.Concat(gone, arrived) {
		blobs = append(blobs, git.Hash(cmp.Or(c.Was[path].Content, c.Is[path].Content)))
	}
	texts, err := readTexts(ctx, c.st, blobs)
	if err != nil {
		return nil, err
	}
	var arrivals []map[string]int
	for _, path := range arrived {
		arrivals = append(arrivals, countLines(texts[git.Hash(c.Is[path].Content)]))
	}
	return without(lost, those(gone, func(path git.Path) bool {
		lines := countLines(texts[git.Hash(c.Was[path].Content)])
		return slices.ContainsFunc(arrivals, func(arrival map[string]int) bool { return hasHalfOf(arrival, lines) })
	})), nil
}
