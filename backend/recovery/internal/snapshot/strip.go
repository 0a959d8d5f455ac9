package snapshot

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// Stripper takes files out of manifests. Each is then recorded as not saved, so a restore
// leaves it alone. It remembers what it has rewritten, since snapshots share most of their
// pages. Its user holds the storage's lock.
type Stripper struct {
	st     *storage.Storage
	isGone func(git.Path, manifest.File) bool
	pages  map[git.Hash]strippedPage
}

// strippedPage replaces a page, and may be the page itself.
type strippedPage struct {
	id    git.Hash
	taken []git.Path
}

// NewStripper returns a stripper of the files that isGone chooses.
func NewStripper(st *storage.Storage, isGone func(git.Path, manifest.File) bool) *Stripper {
	return &Stripper{st: st, isGone: isGone, pages: map[git.Hash]strippedPage{}}
}

// Strip rewrites lists of pages in place, and returns the files that they had.
func (s *Stripper) Strip(ctx context.Context, manifests ...[]git.Hash) (taken []git.Path, _ error) {
	if err := s.rewrite(ctx, slices.Concat(manifests...)); err != nil {
		return nil, err
	}
	for _, pages := range manifests {
		for i, page := range pages {
			pages[i] = s.pages[page].id
			taken = append(taken, s.pages[page].taken...)
		}
	}
	return taken, nil
}

func (s *Stripper) rewrite(ctx context.Context, pages []git.Hash) error {
	unseen := slices.DeleteFunc(pages, func(page git.Hash) bool { return s.pages[page].id != "" })
	var changed []git.Hash
	var contents [][]byte
	err := manifest.ReadEach(ctx, s.st, unseen, func(page git.Hash, files manifest.Manifest) {
		stripped := strippedPage{id: page}
		for _, path := range files.PathsWithContent() {
			if s.isGone(path, files[path]) {
				files[path] = manifest.File{Kind: disk.Opaque}
				stripped.taken = append(stripped.taken, path)
			}
		}
		s.pages[page] = stripped
		if len(stripped.taken) > 0 {
			changed = append(changed, page)
			contents = append(contents, slices.Concat(files.Pages()...))
		}
	})
	if err != nil {
		return err
	}
	ids, err := s.st.PutAll(ctx, contents)
	for i, id := range ids {
		s.pages[changed[i]] = strippedPage{id: id, taken: s.pages[changed[i]].taken}
	}
	return err
}
