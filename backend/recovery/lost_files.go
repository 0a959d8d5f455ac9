package recovery

import (
	"context"
	"io"
	"regexp"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// scratchName matches the files that editors make and remove as they work.
var scratchName = regexp.MustCompile(`(^|/)(\..*\.sw[a-p]|4913|\.#.*|#.*#|\.belay-\w+|\.goutputstream-\w+)$|(~|\.tmp|\.tmp\.[\d.]+|___jb_\w+___)$`)

// compareWorktree says what was edited since a baseline, and what of its work has gone.
func (s *Store) compareWorktree(ctx context.Context, before Point, now Snapshot) (*Edits, Loss, error) {
	was, is, err := s.readDifference(ctx, before.Snapshot.Files, now.Files)
	if err != nil {
		return nil, Loss{}, err
	}
	changed := slices.DeleteFunc(was.differences(is), func(path git.Path) bool {
		return !was[path].Kind.HasContent() && !is[path].Kind.HasContent()
	})
	edits := &Edits{Paths: firstFew(changed), Count: len(changed)}
	if before.Snapshot.Head != now.Head {
		edits.Move = s.repo.LastMove(ctx)
	}

	wiped, err := s.wiped(ctx, before.Snapshot, was, is, changed)
	if err != nil {
		return nil, Loss{}, err
	}
	loss := Loss{Move: edits.Move}
	if loss.Files, err = s.keptNowhere(ctx, before, was, wiped, now); err != nil {
		return nil, Loss{}, err
	}
	loss.Branches, err = s.lostFromHead(ctx, before.Snapshot, now, wiped)
	return edits, loss, err
}

// readDifference reads only the pages that two manifests do not share.
func (s *Store) readDifference(ctx context.Context, a, b []git.Hash) (first, second manifest, err error) {
	only := func(pages, others []git.Hash) []git.Hash {
		return slices.DeleteFunc(slices.Clone(pages), func(page git.Hash) bool { return slices.Contains(others, page) })
	}
	first, second, a, b = manifest{}, manifest{}, only(a, b), only(b, a)
	err = s.vault.Read(ctx, slices.Concat(a, b), func(i int, content io.Reader) error {
		if i < len(a) {
			return first.addPage(content)
		}
		return second.addPage(content)
	})
	return first, second, err
}

// wiped keeps the changed files that were not merely edited or moved: they are
// deleted or emptied, or are now what HEAD has, or what was already staged.
func (s *Store) wiped(ctx context.Context, before Snapshot, was, is manifest, changed []git.Path) ([]git.Path, error) {
	moved := map[string]bool{}
	for _, path := range changed {
		moved[is[path].Content] = true
	}
	var gone, rewritten []git.Path
	for _, path := range changed {
		switch entry, _ := disk.Stat(s.repo.Root(), path); { // what cannot be seen is taken for gone
		case !was[path].Kind.HasContent(), moved[was[path].Content], scratchName.MatchString(string(path)):
		case !entry.Kind.HasContent(), is[path].Content == string(s.repo.ObjectFormat().EmptyBlob()):
			gone = append(gone, path)
		case is[path].Kind == disk.File && entry.Kind == disk.File: // otherwise it is only ignored now
			rewritten = append(rewritten, path)
		}
	}
	reverted, err := s.reverted(ctx, before.Index, is, rewritten)
	return append(gone, reverted...), err
}

// reverted keeps the files that are now as HEAD has them, or as an earlier index had.
func (s *Store) reverted(ctx context.Context, earlier savedIndex, is manifest, files []git.Path) (reverted []git.Path, _ error) {
	stored, err := s.repo.StoredAs(ctx, s.repo.Root(), files)
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	// Most edits give a text that git has never had, which spares reading the old index.
	names := make([]string, 0, 2*len(stored))
	for i, id := range stored {
		names = append(names, string(id), is[files[i]].Content)
	}
	if known, err := s.repo.ExistingObjects(ctx, names); err != nil || len(known) == 0 {
		return nil, err
	}
	var old map[git.Version]bool
	err = s.withIndexFile(ctx, earlier, func(file string) error {
		old, err = s.Repository().WithIndex(file).VersionsOf(ctx, files, "HEAD", "")
		return err
	})
	for i, path := range files {
		if old[git.Version{Path: path, ID: stored[i]}] || old[git.Version{Path: path, ID: git.Hash(is[path].Content)}] {
			reverted = append(reverted, path)
		}
	}
	return reverted, err
}
