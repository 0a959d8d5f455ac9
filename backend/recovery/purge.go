package recovery

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/platform/disk"
)

// ErrInNoPoint refuses to purge a path that no point has.
const ErrInNoPoint fault.Code = "in_no_point"

// Purge takes a file or a folder out of every point, and returns how many had it.
// They record it as skipped, so restoring one leaves it alone. The caller holds
// the queue.
func (s *Store) Purge(ctx context.Context, path git.Path) (points int, err error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()

	p := purge{Store: s, paths: git.PathSet{path: true}, pages: map[git.Hash]git.Hash{}, indexes: map[[2]git.Hash]git.Hash{}}
	for point, err := range s.points.all() {
		if err != nil {
			return 0, err
		}
		if had, err := p.from(ctx, &point.Snapshot); err != nil {
			return 0, err
		} else if !had {
			continue
		}
		if points++; point.Loss != nil {
			point.Loss.Files = slices.DeleteFunc(point.Loss.Files, p.takes)
			maps.DeleteFunc(point.Loss.RevertedTo, func(path git.Path, _ git.Hash) bool { return p.takes(path) })
			point.Loss.Dismissed = point.Loss.Dismissed || point.Loss.isEmpty()
		}
		if err := s.points.write(point.ID, point); err != nil {
			return 0, err
		}
	}
	for entry, err := range s.journal.all() {
		had := false
		if err == nil && entry.After != nil {
			had, err = p.from(ctx, entry.After)
		}
		if had {
			points, err = max(points, 1), s.journal.write(entry.ID, entry)
		}
		if err != nil {
			return 0, err
		}
	}
	if points == 0 {
		return 0, ErrInNoPoint.With("path", path)
	}
	_, err = s.compact(ctx)
	return points, err
}

// purge remembers what it has rewritten, since points share most of their parts.
type purge struct {
	*Store
	paths git.PathSet
	pages map[git.Hash]git.Hash
	// indexes is by index and HEAD.
	indexes map[[2]git.Hash]git.Hash
}

func (p purge) takes(path git.Path) bool { return path.Within(p.paths) }

func (p purge) from(ctx context.Context, snapshot *Snapshot) (had bool, err error) {
	had, err = p.fromWorktree(ctx, snapshot.Head, &snapshot.Index, snapshot.Files)
	if linked := snapshot.Linked; linked != nil && err == nil {
		hadLinked, err := p.fromWorktree(ctx, linked.Head, &linked.Index, linked.Files)
		return had || hadLinked, err
	}
	return had, err
}

func (p purge) fromWorktree(ctx context.Context, head git.Head, index *savedIndex, pages []git.Hash) (had bool, err error) {
	if err := p.rewritePages(ctx, pages); err != nil {
		return false, err
	}
	for i, page := range pages {
		pages[i], had = p.pages[page], had || p.pages[page] != page
	}
	key := [2]git.Hash{index.Blob, head.Commit}
	if p.indexes[key] == "" && index.Blob != "" {
		if p.indexes[key], err = p.unstaged(ctx, *index, head.Commit); err != nil {
			return false, err
		}
	}
	index.Blob = p.indexes[key]
	return had || index.Blob != key[0], nil
}

func (p purge) rewritePages(ctx context.Context, pages []git.Hash) error {
	unseen := slices.DeleteFunc(slices.Clone(pages), func(page git.Hash) bool { return p.pages[page] != "" })
	var rewritten []vault.Source
	err := p.vault.Read(ctx, unseen, func(_ int, content io.Reader) error {
		files := manifest{}
		err := files.addPage(content)
		for _, path := range files.withContent() {
			if p.takes(path) {
				files[path] = File{Kind: disk.Opaque}
			}
		}
		rewritten = append(rewritten, vault.Bytes(slices.Concat(files.pages()...)))
		return err
	})
	if err != nil {
		return err
	}
	ids, err := p.vault.Put(ctx, rewritten)
	for i, id := range ids {
		p.pages[unseen[i]] = id
	}
	return err
}

// unstaged returns an index in which the paths are as HEAD has them.
func (p purge) unstaged(ctx context.Context, saved savedIndex, head git.Hash) (git.Hash, error) {
	scratch, err := p.Repository().NewScratch()
	if err != nil {
		return "", err
	}
	defer scratch.Close()
	if err := p.extractIndex(ctx, saved, scratch.File()); err != nil {
		return "", err
	}
	staged, err := scratch.Index(ctx)
	maps.DeleteFunc(staged, func(path git.Path, _ []git.IndexEntry) bool { return !p.takes(path) })
	if err != nil || len(staged) == 0 {
		return saved.Blob, err
	}
	committed, err := scratch.Tree(ctx, head)
	edits := git.Index{}
	for path := range staged {
		if staged.Staged(path) != committed[path] {
			edits.Set(path, committed[path])
		}
	}
	if err != nil || len(edits) == 0 {
		return saved.Blob, err
	}
	if err := scratch.SetEntries(ctx, edits); err != nil {
		return "", err
	}
	content, err := os.ReadFile(scratch.File())
	if err != nil {
		return "", err
	}
	ids, err := p.vault.Put(ctx, []vault.Source{vault.Bytes(content)})
	if err != nil {
		return "", err
	}
	return ids[0], nil
}
