package restore

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Apply makes the changes. The caller must first save a point for [Restoration.Scope].
//
// All that can be prepared comes first, and can be cancelled. Once the first change is
// made it goes on to the end, since stopping halfway would help nobody.
func (r *Restoration) Apply(ctx context.Context, w *write.Writer) error {
	if err := manifest.CheckUnchanged(r.st.Repo.Root(), r.Files...); err != nil {
		return err
	}
	if err := r.putNewBlobs(ctx); err != nil {
		return err
	}
	savedIndex, discard := w.NewDraft()
	defer discard()
	if err := r.saved.IndexFile.Extract(ctx, r.st, savedIndex.File()); err != nil {
		return err
	}
	if err := r.importObjects(ctx, w); err != nil {
		return err
	}
	updates, err := r.possibleUpdates(ctx)
	if err != nil {
		return err
	}
	staleStash, err := r.staleStashRef(ctx)
	if err != nil {
		return err
	}
	return r.makeChanges(context.WithoutCancel(ctx), w, savedIndex, slices.Concat(updates, staleStash))
}

func (r *Restoration) makeChanges(ctx context.Context, w *write.Writer, savedIndex *git.IndexDraft, updates []write.RefUpdate) error {
	if err := r.applyIndex(ctx, w, savedIndex); err != nil {
		return err
	}
	if err := w.UpdateRefs(ctx, reflogReason, updates); err != nil {
		return err
	}
	if err := w.Run(ctx, r.commandsAfterRefs()...); err != nil {
		return err
	}
	if err := manifest.Apply(ctx, r.st, r.st.Repo.GitDir(), r.gitFiles); err != nil {
		return err
	}
	if err := manifest.Apply(ctx, r.st, r.st.Repo.Root(), r.Files); err != nil {
		return err
	}
	if err := r.forgetFileSizes(ctx, w); err != nil {
		slog.Warn("cannot renew the index entries of restored files", "error", err) // the files are back
	}
	var failures []error
	for _, linked := range r.Returns {
		failures = append(failures, writeLinked(ctx, r.st, w, linked))
	}
	return errors.Join(failures...)
}

func (r *Restoration) putNewBlobs(ctx context.Context) error {
	if len(r.newBlobs) == 0 {
		return nil
	}
	unlock, err := r.st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	_, err = r.st.PutAll(ctx, r.newBlobs)
	return err
}

// importObjects gives the repository the objects that it will need again.
func (r *Restoration) importObjects(ctx context.Context, w *write.Writer) error {
	mentions := snapshot.Mentions{IDs: []git.Hash{r.Head.Commit}}
	for _, update := range r.Refs {
		mentions.IDs = append(mentions.IDs, update.To)
	}
	for _, stash := range r.Stashes {
		mentions.IDs = append(mentions.IDs, stash.ID)
	}
	gitFiles := manifest.Manifest{}
	for _, change := range r.gitFiles {
		gitFiles[change.Path] = change.To
	}
	mentions.Blobs = gitFiles.Blobs()

	var index snapshot.IndexFile
	if len(r.Index) > 0 {
		index = r.saved.IndexFile
	}
	return importFromVault(ctx, r.st, w, mentions, index)
}

// importFromVault gives back to the repository what garbage collection has taken of the
// mentioned objects, and of those that an index needs.
func importFromVault(ctx context.Context, st *storage.Storage, w *write.Writer, mentions snapshot.Mentions, index snapshot.IndexFile) error {
	roots, err := mentions.Objects(ctx, st)
	if err != nil {
		return err
	}
	return index.WithCopy(ctx, st, func(file string) error {
		return w.ImportObjects(ctx, write.Import{From: []string{st.Vault.ObjectDir()}, Roots: roots, IndexFile: file})
	})
}

// possibleUpdates deletes a pseudo-ref whose commit was gone even when it was
// saved, since git will not point one at nothing.
func (r *Restoration) possibleUpdates(ctx context.Context) ([]write.RefUpdate, error) {
	updates := slices.Clone(r.Refs)
	for i, update := range updates {
		if !snapshot.IsPseudoRef(update.Name) || update.To == "" {
			continue
		}
		found, err := r.st.Repo.ExistingObjects(ctx, []string{string(update.To)})
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			updates[i].To = ""
		}
	}
	return updates, nil
}

// staleStashRef deletes the ref that git leaves when it is stopped while dropping the
// last stash. Storing that stash again would move no ref, and so would not list it.
func (r *Restoration) staleStashRef(ctx context.Context) ([]write.RefUpdate, error) {
	if len(r.now.Shared.Stashes) > 0 || len(r.Stashes) == 0 {
		return nil, nil
	}
	const name = "refs/stash"
	found, err := r.st.Repo.ExistingObjects(ctx, []string{name})
	if err != nil {
		return nil, err
	}
	oldest := r.Stashes[len(r.Stashes)-1].ID
	if !slices.Contains(found, oldest) {
		return nil, nil
	}
	return []write.RefUpdate{{Name: name, From: oldest}}, nil
}

// applyIndex starts from the saved index file and carries over the entries that
// are to stay. With none to carry, the file comes back byte for byte.
func (r *Restoration) applyIndex(ctx context.Context, w *write.Writer, saved *git.IndexDraft) error {
	if len(r.Index) == 0 {
		return nil
	}
	kept := git.Index{}
	for _, path := range r.saved.Index.Differences(r.now.Index) {
		if _, isRestored := r.Index[path]; !isRestored {
			kept[path] = r.now.Index[path]
		}
	}
	if err := saved.SetEntries(ctx, kept); err != nil {
		return err
	}
	return w.ReplaceIndex(ctx, saved)
}

// forgetFileSizes renews the index entries of the files that were written under an
// index that stays. Git takes a file whose size differs from its entry's for modified,
// without reading it, even if only its line endings differ.
func (r *Restoration) forgetFileSizes(ctx context.Context, w *write.Writer) error {
	if len(r.Index) > 0 {
		return nil
	}
	entries := git.Index{}
	for _, change := range r.Files {
		tracked := r.now.Index[change.Path]
		if len(tracked) == 1 && tracked[0].Stage == 0 {
			entries[change.Path] = tracked
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return w.SetIndexEntries(ctx, entries)
}
