package snapshot

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Capture takes a snapshot that has all of scope. The caller holds the storage's lock.
func Capture(ctx context.Context, st *storage.Storage, scope Scope, urgency manifest.Urgency) (Snapshot, error) {
	// An editor or a build can remove or shorten a file while it is being read.
	const attempts = 5
	for attempt := 1; ; attempt++ {
		c := capture{st: st, scope: scope}
		err := c.run(ctx, urgency)
		hasRaced := errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF)
		if !hasRaced || attempt == attempts {
			return c.snapshot, err
		}
	}
}

// capture is one attempt at a snapshot.
type capture struct {
	st    *storage.Storage
	scope Scope

	snapshot Snapshot
	shared   Shared
	layout   Layout
	index    unsavedIndex
	scan     *manifest.WorktreeScan
}

func (c *capture) run(ctx context.Context, urgency manifest.Urgency) error {
	var reads errgroup.Group
	reads.Go(func() error { return c.readGitState(ctx) })
	reads.Go(func() (err error) {
		c.scan, err = manifest.ScanWorktree(ctx, c.st, c.scope.Paths)
		return err
	})
	if err := reads.Wait(); err != nil {
		return err
	}
	if err := c.holdObjects(ctx); err != nil {
		return err
	}

	files, err := c.scan.Save(ctx, urgency)
	if err != nil {
		return err
	}
	c.snapshot.Skipped = FirstFew(files.Skipped)
	c.snapshot.Partial = files.Partial
	c.snapshot.IsCutShort = files.IsCutShort
	c.snapshot.OnlyTracked = c.scan.OnlyTracked
	if err := c.putParts(ctx, files); err != nil {
		return err
	}
	if c.snapshot.Registration, err = saveRegistration(ctx, c.st); err != nil {
		return err
	}
	if c.snapshot.Linked, err = saveLinked(ctx, c.st, c.scope); err != nil {
		return err
	}
	return c.st.Vault.Seal()
}

func (c *capture) readGitState(ctx context.Context) (err error) {
	repo := c.st.Repo
	if c.snapshot.Head, err = repo.Head(ctx); err != nil {
		return err
	}
	if c.snapshot.Operation, err = repo.OperationInProgress(ctx); err != nil {
		return err
	}
	refs, err := repo.AllRefs(ctx)
	if err != nil {
		return err
	}
	if c.shared, err = sharedWith(ctx, repo, refs.IDs, c.scope); err != nil {
		return err
	}
	if c.layout, err = observeLayout(ctx, repo, refs); err != nil {
		return err
	}
	c.index, err = readIndex(ctx, repo)
	return err
}

// holdObjects makes the vault hold the repository's objects, and no damaged one.
//
// They are held after all that names them was read, so none is missed, and before files
// are stored, so that a file that git has is not copied. What is damaged goes last, since
// the repository's own file may be the same one.
func (c *capture) holdObjects(ctx context.Context) error {
	folders, err := c.st.Repo.ObjectFolders(ctx)
	if err != nil {
		return err
	}
	found, err := c.st.Vault.InspectSinceSeal(ctx, folders)
	if err != nil {
		return err
	}
	if err := c.st.Vault.Hold(folders); err != nil {
		return err
	}
	if !found.MayLackObjects {
		return nil
	}
	if err := c.st.Vault.Discard(ctx, found); err != nil {
		return err
	}
	return c.scan.RecheckStamps(ctx)
}

// putParts stores the manifests and the records in one write, and fills in their ids.
func (c *capture) putParts(ctx context.Context, files manifest.Saved) error {
	gitPaths, err := listGitFiles(c.st.Repo)
	if err != nil {
		return err
	}
	gitFiles, err := manifest.SavePaths(ctx, c.st, c.st.Repo.GitDir(), gitPaths)
	if err != nil {
		return err
	}
	setupFiles, err := saveSetupFiles(ctx, c.st)
	if err != nil {
		return err
	}
	shared, _ := json.Marshal(c.shared) // both hold only text
	layout, _ := json.Marshal(c.layout)

	var records []git.Hash
	s := &c.snapshot
	parts := []struct {
		ids   *[]git.Hash
		blobs [][]byte
	}{
		{&records, [][]byte{shared, layout, c.index.content}},
		{&s.GitFiles, gitFiles.Pages()},
		{&s.Setup.Files, setupFiles.Pages()},
		{&s.Files, files.Files.Pages()},
		{&s.Ignored, files.Ignored.Pages()},
	}
	var blobs [][]byte
	for _, part := range parts {
		blobs = append(blobs, part.blobs...)
	}
	ids, err := c.st.PutAll(ctx, blobs)
	if err != nil {
		return err
	}
	for _, part := range parts {
		*part.ids = slices.Clone(ids[:len(part.blobs)])
		ids = ids[len(part.blobs):]
	}
	s.Shared = records[0]
	s.Setup.Layout = records[1]
	s.Index = c.index.storedAs(records[2])
	return nil
}
