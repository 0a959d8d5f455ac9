package recovery

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
)

// objectName matches a full id, or one abbreviated as in a list of picks.
var objectName = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)

// namedIn returns those of ids that exist, and the objects that the blobs of
// texts name. Git's own records of refs and of operations are such texts.
func (s *Store) namedIn(ctx context.Context, ids, texts []git.Hash, more ...string) ([]git.Hash, error) {
	names := map[string]bool{}
	for _, id := range ids {
		names[string(id)] = true
	}
	read := func(text string) {
		for _, name := range objectName.FindAllString(text, -1) {
			names[name] = true
		}
	}
	for _, text := range more {
		read(text)
	}
	err := s.vault.Read(ctx, texts, func(_ int, content io.Reader) error {
		text, err := io.ReadAll(content)
		read(string(text))
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.Repository().ExistingObjects(ctx, slices.Collect(maps.Keys(names)))
}

// importObjects gives back to the repository what garbage collection has taken
// of ids, of what texts name, and of what an index needs.
func (s *Store) importObjects(ctx context.Context, w *write.Writer, ids, texts []git.Hash, index savedIndex) error {
	roots, err := s.namedIn(ctx, ids, texts)
	if err != nil {
		return err
	}
	return s.withIndexFile(ctx, index, func(file string) error {
		return w.ImportObjects(ctx, write.Import{From: []string{s.ObjectDir()}, Roots: roots, IndexFile: file})
	})
}

// needs gathers what snapshots are made of, each part once.
type needs struct {
	commits, texts, gitPages, pages map[git.Hash]bool
	indexes                         map[git.Hash]savedIndex
}

func (n needs) add(head git.Head, index savedIndex, gitPages, pages []git.Hash) {
	n.commits[head.Commit], n.indexes[index.Blob] = true, index
	for _, page := range gitPages {
		n.gitPages[page] = true
	}
	for _, page := range slices.Concat(gitPages, pages) {
		n.pages[page] = true
	}
}

func (n needs) addSnapshot(s Snapshot) {
	n.texts[s.Refs] = true
	n.add(s.Head, s.Index, s.GitFiles, s.Files)
	if s.Roots != nil {
		n.add(s.Head, s.Index, s.Roots.GitFiles, s.Roots.Files)
	}
	if s.Linked != nil {
		n.add(s.Linked.Head, s.Linked.Index, s.Linked.GitFiles, s.Linked.Files)
	}
}

func (s *Store) gatherNeeds() (needs, error) {
	set := func() map[git.Hash]bool { return map[git.Hash]bool{} }
	n := needs{commits: set(), texts: set(), gitPages: set(), pages: set(), indexes: map[git.Hash]savedIndex{}}
	for point, err := range s.points.all() {
		if err != nil {
			return n, err
		}
		n.addSnapshot(point.Snapshot)
	}
	for entry, err := range s.journal.all() {
		if err != nil {
			return n, err
		}
		if entry.After != nil {
			n.addSnapshot(*entry.After)
		}
		for _, push := range entry.Pushes {
			n.commits[push.From] = true
			n.commits[push.To] = true
		}
	}
	delete(n.indexes, "")
	return n, nil
}

// neededByAll lists the objects of every record, and of all that is set aside.
// It may leave out those that the repository's own refs reach.
func (s *Store) neededByAll(ctx context.Context) ([]git.Hash, error) {
	n, err := s.gatherNeeds()
	if err != nil {
		return nil, err
	}
	needed := maps.Clone(n.pages)
	add := func(ids ...git.Hash) {
		for _, id := range ids {
			needed[id] = true
		}
	}
	add(union(n.texts, nil)...)
	texts := maps.Clone(n.texts)
	pages := union(n.pages, nil)
	err = s.vault.Read(ctx, pages, func(i int, content io.Reader) error {
		files := manifest{}
		err := files.addPage(content)
		for _, blob := range files.blobs() {
			if add(blob); n.gitPages[pages[i]] {
				texts[blob] = true
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}

	for _, index := range n.indexes {
		err := s.withIndexFile(ctx, index, func(file string) error {
			indexed, err := s.Repository().WithIndex(file).Reachable(ctx, git.Range{}, true)
			add(append(indexed, index.Blob)...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	reached, err := s.reachedFrom(ctx, union(n.commits, nil), union(texts, nil))
	add(reached...)
	if err != nil {
		return nil, err
	}
	return union(needed, nil), nil
}

func (s *Store) reachedFrom(ctx context.Context, commits, texts []git.Hash) ([]git.Hash, error) {
	worktrees, err := s.repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	var pending []string
	for _, w := range worktrees {
		text, err := os.ReadFile(filepath.Join(w.GitDir, pendingFile))
		if err != nil && !os.IsNotExist(err) {
			return nil, err
		}
		pending = append(pending, string(text))
	}
	roots, err := s.namedIn(ctx, commits, texts, pending...)
	if err != nil {
		return nil, err
	}
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	return s.Repository().Reachable(ctx, git.Range{Include: roots, Exclude: refs.Tips(git.AnyRef)}, false)
}
