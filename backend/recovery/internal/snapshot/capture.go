package snapshot

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Capture takes a snapshot that has all of scope. The caller holds the storage's lock.
func Capture(ctx context.Context, st *storage.Storage, scope Scope) (Snapshot, error) {
	// An editor or a build can remove or shorten a file while it is being read.
	const attempts = 5
	for attempt := 1; ; attempt++ {
		snapshot, err := captureOnce(ctx, st, scope)
		hasRaced := errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF)
		if !hasRaced || attempt == attempts {
			return snapshot, err
		}
	}
}

func captureOnce(ctx context.Context, st *storage.Storage, scope Scope) (Snapshot, error) {
	var (
		snapshot Snapshot
		shared   Shared
		scan     *manifest.WorktreeScan
		reads    errgroup.Group
	)
	reads.Go(func() (err error) {
		snapshot, shared, err = captureGitState(ctx, st, scope)
		return err
	})
	reads.Go(func() (err error) {
		scan, err = manifest.ScanWorktree(ctx, st, scope.Paths)
		return err
	})
	if err := reads.Wait(); err != nil {
		return Snapshot{}, err
	}

	gitPaths, err := listGitFiles(st.Repo)
	if err != nil {
		return Snapshot{}, err
	}
	gitFiles, err := manifest.SavePaths(ctx, st, st.Repo.GitDir(), gitPaths)
	if err != nil {
		return Snapshot{}, err
	}
	files, skipped, err := scan.Save(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	snapshot.Skipped = FirstFew(skipped)

	if err := putParts(ctx, st, &snapshot, shared, gitFiles, files); err != nil {
		return Snapshot{}, err
	}
	if snapshot.Registration, err = saveRegistration(ctx, st); err != nil {
		return Snapshot{}, err
	}
	snapshot.Linked, err = saveLinked(ctx, st, scope.Linked)
	return snapshot, err
}

// captureGitState returns a snapshot of HEAD and the index, with the shared state beside
// it, and makes the vault hold the repository's objects.
//
// Objects are held after all that names them was read, so none is missed. They are held
// before files are stored, so that a file that git has is not copied.
func captureGitState(ctx context.Context, st *storage.Storage, scope Scope) (Snapshot, Shared, error) {
	head, err := st.Repo.Head(ctx)
	if err != nil {
		return Snapshot{}, Shared{}, err
	}
	operation, err := st.Repo.OperationInProgress(ctx)
	if err != nil {
		return Snapshot{}, Shared{}, err
	}
	shared, err := observeShared(ctx, st.Repo, scope)
	if err != nil {
		return Snapshot{}, Shared{}, err
	}
	index, err := saveIndex(ctx, st, st.Repo)
	if err != nil {
		return Snapshot{}, Shared{}, err
	}

	objects, err := st.Repo.ObjectFolders(ctx)
	if err != nil {
		return Snapshot{}, Shared{}, err
	}
	if err := st.Vault.Hold(objects); err != nil {
		return Snapshot{}, Shared{}, err
	}
	return Snapshot{Head: head, Operation: operation, Index: index}, shared, nil
}

// putParts stores the shared state and both manifests in one write, and fills in their ids.
func putParts(ctx context.Context, st *storage.Storage, snapshot *Snapshot, shared Shared, gitFiles, files manifest.Manifest) error {
	sharedJSON, err := json.Marshal(shared)
	if err != nil {
		return err
	}
	gitPages := gitFiles.Pages()
	ids, err := st.PutAll(ctx, slices.Concat([][]byte{sharedJSON}, gitPages, files.Pages()))
	if err != nil {
		return err
	}

	snapshot.Shared = ids[0]
	pages := ids[1:]
	snapshot.GitFiles = pages[:len(gitPages)]
	snapshot.Files = pages[len(gitPages):]
	return nil
}
