package recovery

import (
	"context"
	"log/slog"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
)

// Apply makes the changes. The caller must first save a point that has the
// paths of [Restoration.Scope] at risk.
func (r *Restoration) Apply(ctx context.Context, w *write.Writer) error {
	repo := r.store.repo
	if err := checkUnchanged(repo.Root(), r.Files); err != nil {
		return err
	}
	if err := r.storeMade(ctx); err != nil {
		return err
	}
	draft, discard := w.NewDraft()
	defer discard()
	if err := r.store.extractIndex(ctx, r.saved.Index, draft.File()); err != nil {
		return err
	}
	if err := r.importObjects(ctx, w); err != nil {
		return err
	}

	updates, err := r.possibleUpdates(ctx)
	if err != nil {
		return err
	}

	stale, err := r.staleStashRef(ctx)
	if err != nil {
		return err
	}
	updates = append(updates, stale...)

	// Stopping halfway would help nobody.
	ctx = context.WithoutCancel(ctx)
	if err := r.applyIndex(ctx, w, draft); err != nil {
		return err
	}
	if err := w.UpdateRefs(ctx, reflogReason, updates); err != nil {
		return err
	}
	if err := w.Run(ctx, r.sharedCommands()...); err != nil {
		return err
	}
	if err := r.store.applyFiles(ctx, repo.GitDir(), r.gitFiles); err != nil {
		return err
	}
	if err := r.store.applyFiles(ctx, repo.Root(), r.Files); err != nil {
		return err
	}
	if err := r.forgetFileSizes(ctx, w); err != nil {
		slog.Warn("cannot renew the index entries of restored files", "error", err) // the files are back
	}
	if r.Returns == nil {
		return nil
	}
	return r.store.bringBack(ctx, w, r.Returns)
}

func (r *Restoration) storeMade(ctx context.Context) error {
	if len(r.made) == 0 {
		return nil
	}
	unlock, err := r.store.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	_, err = r.store.vault.Put(ctx, r.made)
	return err
}

// possibleUpdates deletes a pseudo-ref whose commit was gone even when it was
// saved, since git will not point one at nothing.
func (r *Restoration) possibleUpdates(ctx context.Context) ([]write.RefUpdate, error) {
	updates := slices.Clone(r.Refs)
	for i, update := range updates {
		if update.Name.Kind() != "" || update.To == "" {
			continue
		}
		found, err := r.store.repo.ExistingObjects(ctx, []string{string(update.To)})
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			updates[i].To = ""
		}
	}
	return updates, nil
}

// staleStashRef deletes the ref that git leaves when it is stopped while dropping the
// last stash. Storing that stash again would move no ref, and so would not list it.
func (r *Restoration) staleStashRef(ctx context.Context) ([]write.RefUpdate, error) {
	if len(r.now.shared.Stashes) > 0 || len(r.Stashes) == 0 {
		return nil, nil
	}
	const name = "refs/stash"
	found, err := r.store.repo.ExistingObjects(ctx, []string{name})
	if oldest := r.Stashes[len(r.Stashes)-1].ID; slices.Contains(found, oldest) {
		return []write.RefUpdate{{Name: name, From: oldest}}, nil
	}
	return nil, err
}

// applyIndex starts from the saved index file and carries over the entries that
// are to stay. With none to carry, the file comes back byte for byte.
func (r *Restoration) applyIndex(ctx context.Context, w *write.Writer, saved *git.IndexDraft) error {
	if len(r.Index) == 0 {
		return nil
	}
	kept := git.Index{}
	for _, path := range r.saved.index.Differences(r.now.index) {
		if _, restored := r.Index[path]; !restored {
			kept[path] = r.now.index[path]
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
		if tracked := r.now.index[change.Path]; len(tracked) == 1 && tracked[0].Stage == 0 {
			entries[change.Path] = tracked
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return w.SetIndexEntries(ctx, entries)
}

func (r *Restoration) importObjects(ctx context.Context, w *write.Writer) error {
	ids := []git.Hash{r.Head.Commit}
	for _, update := range r.Refs {
		ids = append(ids, update.To)
	}
	for _, stash := range r.Stashes {
		ids = append(ids, stash.ID)
	}
	written := manifest{}
	for _, change := range r.gitFiles {
		written[change.Path] = change.To
	}
	index := r.saved.Index
	if len(r.Index) == 0 {
		index = savedIndex{}
	}
	return r.store.importObjects(ctx, w, ids, written.blobs(), index)
}
