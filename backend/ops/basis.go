package ops

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// Basis is a quick look at what an operation was prepared from. While it holds,
// preparing the operation again is not worth the time.
type Basis struct {
	repo    *git.Repository
	head    git.Head
	refs    git.Refs
	indexed time.Time
	paths   []git.Path
	files   disk.Listing
}

// Basis outlasts the operation's Close.
func (p *Prepared) Basis() Basis {
	s := p.site
	return Basis{repo: s.Repo, head: s.Head, refs: s.Refs, indexed: s.indexed, paths: p.Inputs, files: p.inputs}
}

// Holds reports whether HEAD, the refs, the index and the operation's inputs are as they were.
func (b Basis) Holds(ctx context.Context) bool {
	head, headErr := b.repo.Head(ctx)
	refs, refsErr := b.repo.Refs(ctx)
	files, filesErr := disk.Scan(b.repo.Root(), b.paths, nil)
	if headErr != nil || refsErr != nil || filesErr != nil {
		return false
	}
	return head == b.head && slices.Equal(refs, b.refs) && maps.Equal(files, b.files) && indexTime(b.repo).Equal(b.indexed)
}

// indexTime is zero if there is no index.
func indexTime(repo *git.Repository) time.Time {
	info, err := os.Stat(filepath.Join(repo.GitDir(), "index"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
