package restore

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

func (b *builder) addWorktree(ctx context.Context, place Place) error {
	if place.ID != "" {
		if err := write.RegisterWorktree(b.gitDir(), place.ID, string(place.Folder)); err != nil {
			return err
		}
	}
	repo, err := git.Open(ctx, string(place.Folder))
	if err != nil {
		return err
	}
	if place.saved != nil && place.saved.Registration != nil {
		created := place.saved.Registration.Created // by which its points know it
		_ = os.Chtimes(filepath.Join(repo.GitDir(), "commondir"), created, created)
	}
	return b.fill(ctx, repo, place)
}

// fill gives a worktree its HEAD, its index, its operation in progress and its files.
func (b *builder) fill(ctx context.Context, repo *git.Repository, place Place) error {
	folder := string(place.Folder)
	w := write.New(repo, nil)
	hasCommit := b.isUsable[place.Head.Commit]
	if place.Head.Branch != "" || hasCommit {
		if err := w.Run(ctx, write.SetHead(place.Head, reflogReason)); err != nil {
			return err
		}
	}

	files := maps.Clone(place.files)
	isCurrent := place.saved != nil && place.saved.Head == place.Head
	var err error
	if isCurrent {
		err = b.writeGitState(ctx, repo, place)
	} else if hasCommit {
		err = errors.Join(w.Run(ctx, write.ReadTree(place.Head.Commit)), b.leaveToCheckout(ctx, place, files))
	}
	if err != nil || place.IsIntact {
		return err
	}
	if err := b.addEarlierVersions(ctx, place, files); err != nil {
		return err
	}
	lacking, err := writeMissing(ctx, b.st, folder, files)
	if err != nil {
		return err
	}

	// Git has a version of the tracked files that no point has.
	index, err := repo.Index(ctx)
	if err != nil {
		return err
	}
	if place.saved == nil {
		lacking = absentFrom(folder, index.Paths())
	}
	tracked := slices.DeleteFunc(slices.Clone(lacking), func(path git.Path) bool { return !index.Staged(path).IsFile() })
	if len(tracked) > 0 {
		b.short.note(w.Run(ctx, write.CheckOutMissing(tracked)))
	}
	b.short.Files = append(b.short.Files, absentFrom(folder, lacking)...)
	return nil
}

func (b *builder) writeGitState(ctx context.Context, repo *git.Repository, place Place) error {
	gitFiles, err := manifest.Read(ctx, b.st, place.saved.GitFiles)
	if err != nil {
		return err
	}
	if err := manifest.WriteAll(ctx, b.st, repo.GitDir(), gitFiles); err != nil {
		return err
	}
	return place.saved.Index.Extract(ctx, b.st, repo.IndexFile())
}

// leaveToCheckout is for a worktree whose HEAD has moved since its last point. The files that
// the move changed are git's to write, and all others stay as they were saved.
func (b *builder) leaveToCheckout(ctx context.Context, place Place, files manifest.Manifest) error {
	if place.saved == nil {
		return nil
	}
	changed, err := b.st.RepoWithVault().ChangedEntries(ctx, place.saved.Head.Commit, place.Head.Commit)
	for path, object := range changed {
		if delete(files, path); object.IsFile() {
			files[path] = manifest.File{Kind: disk.Opaque}
		}
	}
	return err
}

// addEarlierVersions fills in the files that had given way, from the newest points that have them.
func (b *builder) addEarlierVersions(ctx context.Context, place Place, files manifest.Manifest) error {
	if place.saved == nil || place.saved.Head != place.Head || len(place.saved.Skipped) == 0 {
		return nil
	}
	const farthest = 200
	lacks := func(path git.Path) bool { return files[path].Kind == disk.Opaque }
	lacking := slices.DeleteFunc(files.Paths(), func(path git.Path) bool { return !lacks(path) })
	seenPages := slices.Concat(place.saved.Files, place.saved.Ignored)
	seen := 0
	for point, err := range b.kept.Points() {
		if seen++; !slices.ContainsFunc(lacking, lacks) || seen > farthest {
			break
		}
		if err != nil || point.Worktree != place.ID {
			continue
		}
		pages := manifest.PagesNotIn(slices.Concat(point.Snapshot.Files, point.Snapshot.Ignored), seenPages)
		seenPages = append(seenPages, pages...)
		earlier, err := manifest.Read(ctx, b.st, pages)
		if err != nil {
			return err
		}
		for _, path := range lacking {
			if lacks(path) && earlier[path].Kind == disk.File {
				files[path] = earlier[path]
				b.short.Older = append(b.short.Older, path)
			}
		}
	}
	return nil
}

// writeMissing writes the paths at which, and above which, nothing is in the way. It returns
// those that are missing and were not saved.
func writeMissing(ctx context.Context, st *storage.Storage, folder string, files manifest.Manifest) (lacking []git.Path, _ error) {
	listing, err := disk.Scan(folder, files.Paths(), nil)
	if err != nil {
		return nil, err
	}
	isGone, err := st.Vault.Missing(ctx, files.Blobs())
	if err != nil {
		return nil, err
	}
	isInTheWay := git.PathSet{}
	for path, entry := range listing {
		isInTheWay[path] = entry.Kind != disk.Folder || files[path].Kind != disk.Folder
	}

	missing := maps.Clone(files)
	for _, path := range files.Paths() {
		file := files[path]
		switch {
		case listing[path].Kind != "", path.Within(isInTheWay):
			delete(missing, path)
		case file.Kind == disk.Opaque, isGone[git.Hash(file.Content)]:
			delete(missing, path)
			lacking = append(lacking, path)
		}
	}
	return lacking, manifest.WriteAll(ctx, st, folder, missing)
}

func absentFrom(folder string, paths []git.Path) []git.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool {
		entry, _ := disk.Stat(folder, path) // what cannot be seen is taken for absent
		return entry.Kind != ""
	})
}
