package snapshot

import (
	"context"
	"maps"
	"os"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Purger takes a file or a folder out of snapshots: their manifests, and their indexes.
// Its user holds the storage's lock.
type Purger struct {
	st    *storage.Storage
	paths git.PathSet
	pages *Stripper
	// indexes maps each to its replacement, which may be itself.
	indexes map[indexOnCommit]git.Hash
}

// indexOnCommit is a saved index, and the commit that was HEAD.
type indexOnCommit struct{ index, head git.Hash }

// NewPurger returns a purger of one path, with all that is inside it.
func NewPurger(st *storage.Storage, path git.Path) *Purger {
	p := &Purger{st: st, paths: git.PathSet{path: true}, indexes: map[indexOnCommit]git.Hash{}}
	p.pages = NewStripper(st, func(file git.Path, _ manifest.File) bool { return p.Covers(file) })
	return p
}

// Covers reports whether a path is one of those that are purged.
func (p *Purger) Covers(path git.Path) bool { return path.Within(p.paths) }

// Purge rewrites a snapshot in place, and reports whether it had the path. That is then
// recorded as not saved, so restoring the snapshot leaves it alone.
func (p *Purger) Purge(ctx context.Context, snapshot *Snapshot) (bool, error) {
	had, err := p.purgeWorktree(ctx, snapshot.Head, &snapshot.Index, snapshot.Files, snapshot.Ignored)
	if err != nil {
		return false, err
	}
	for _, linked := range snapshot.Linked {
		linkedHad, err := p.purgeWorktree(ctx, linked.Head, &linked.Index, linked.Files)
		if err != nil {
			return false, err
		}
		had = had || linkedHad
	}
	return had, nil
}

func (p *Purger) purgeWorktree(ctx context.Context, head git.Head, index *IndexFile, manifests ...[]git.Hash) (bool, error) {
	taken, err := p.pages.Strip(ctx, manifests...)
	if err != nil {
		return false, err
	}
	indexHad, err := p.purgeIndex(ctx, index, head.Commit)
	return len(taken) > 0 || indexHad, err
}

func (p *Purger) purgeIndex(ctx context.Context, index *IndexFile, head git.Hash) (had bool, err error) {
	if index.Blob == "" {
		return false, nil
	}
	key := indexOnCommit{index: index.Blob, head: head}
	if p.indexes[key] == "" {
		if p.indexes[key], err = p.unstage(ctx, *index, head); err != nil {
			return false, err
		}
	}
	index.Blob = p.indexes[key]
	return index.Blob != key.index, nil
}

// unstage returns the blob of an index in which the purged paths are as HEAD has them.
func (p *Purger) unstage(ctx context.Context, saved IndexFile, head git.Hash) (git.Hash, error) {
	scratch, err := p.st.RepoWithVault().NewScratch()
	if err != nil {
		return "", err
	}
	defer scratch.Close()
	if err := saved.Extract(ctx, p.st, scratch.File()); err != nil {
		return "", err
	}

	staged, err := scratch.Index(ctx)
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(staged, func(path git.Path, _ []git.IndexEntry) bool { return !p.Covers(path) })
	if len(staged) == 0 {
		return saved.Blob, nil
	}

	committed, err := scratch.Tree(ctx, head)
	if err != nil {
		return "", err
	}
	edits := git.Index{}
	for path := range staged {
		if staged.Staged(path) != committed[path] {
			edits.Set(path, committed[path])
		}
	}
	if len(edits) == 0 {
		return saved.Blob, nil
	}

	if err := scratch.SetEntries(ctx, edits); err != nil {
		return "", err
	}
	content, err := os.ReadFile(scratch.File())
	if err != nil {
		return "", err
	}
	return p.st.PutBytes(ctx, content)
}
