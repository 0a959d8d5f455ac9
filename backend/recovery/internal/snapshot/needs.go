package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

type objectSet map[git.Hash]bool

func (s objectSet) add(ids ...git.Hash) {
	for _, id := range ids {
		s[id] = true
	}
}

func (s objectSet) sorted() []git.Hash { return slices.Sorted(maps.Keys(s)) }

// Needs gathers what snapshots are made of, each part once, so that compacting the
// vault keeps it.
type Needs struct {
	commits objectSet
	// shared are the blobs of [Snapshot.Shared].
	shared objectSet
	// pages are those of all manifests, and gitPages those among them of git directories.
	pages    objectSet
	gitPages objectSet
	indexes  map[git.Hash]IndexFile
}

// NewNeeds starts with nothing.
func NewNeeds() *Needs {
	return &Needs{
		commits:  objectSet{},
		shared:   objectSet{},
		pages:    objectSet{},
		gitPages: objectSet{},
		indexes:  map[git.Hash]IndexFile{},
	}
}

// AddCommits adds commits, with all that they reach.
func (n *Needs) AddCommits(ids ...git.Hash) { n.commits.add(ids...) }

// AddSnapshot adds all that restoring a snapshot takes.
func (n *Needs) AddSnapshot(s Snapshot) {
	n.shared.add(s.Shared)
	n.AddCommits(s.Head.Commit)
	n.addIndex(s.Index)
	n.addPages(s.GitFiles, s.Files)
	if s.Registration != nil {
		n.addPages(s.Registration.GitFiles, s.Registration.Files)
	}
	if s.Linked != nil {
		n.AddCommits(s.Linked.Head.Commit)
		n.addIndex(s.Linked.Index)
		n.addPages(s.Linked.GitFiles, s.Linked.Files)
	}
}

func (n *Needs) addIndex(index IndexFile) {
	if index.Blob != "" {
		n.indexes[index.Blob] = index
	}
}

func (n *Needs) addPages(gitPages, pages []git.Hash) {
	n.gitPages.add(gitPages...)
	n.pages.add(gitPages...)
	n.pages.add(pages...)
}

// Objects lists the objects of all that was added, and of the work that is set aside in
// any worktree. It may leave out those that the repository's own refs reach.
func (n *Needs) Objects(ctx context.Context, st *storage.Storage) ([]git.Hash, error) {
	needed := maps.Clone(n.pages)
	maps.Copy(needed, n.shared)

	// The shared state and the files of a git directory name further objects.
	texts := maps.Clone(n.shared)
	err := manifest.ReadEach(ctx, st, n.pages.sorted(), func(page git.Hash, files manifest.Manifest) {
		blobs := files.Blobs()
		needed.add(blobs...)
		if n.gitPages[page] {
			texts.add(blobs...)
		}
	})
	if err != nil {
		return nil, err
	}

	for _, index := range n.indexes {
		needed.add(index.Blob)
		err := index.WithCopy(ctx, st, func(file string) error {
			indexed, err := st.RepoWithVault().WithIndex(file).Reachable(ctx, git.Range{}, true)
			needed.add(indexed...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}

	pending, err := readPendingFiles(ctx, st.Repo)
	if err != nil {
		return nil, err
	}
	reached, err := reachedOnlyFrom(ctx, st, Mentions{IDs: n.commits.sorted(), Blobs: texts.sorted(), Texts: pending})
	if err != nil {
		return nil, err
	}
	needed.add(reached...)
	return needed.sorted(), nil
}

// readPendingFiles returns the text of each worktree's [PendingFile].
func readPendingFiles(ctx context.Context, repo *git.Repository) ([]string, error) {
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, worktree := range worktrees {
		text, err := os.ReadFile(filepath.Join(worktree.GitDir, PendingFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		texts = append(texts, string(text))
	}
	return texts, nil
}

// reachedOnlyFrom lists what the mentioned objects reach, and the repository's refs do not.
func reachedOnlyFrom(ctx context.Context, st *storage.Storage, mentions Mentions) ([]git.Hash, error) {
	roots, err := mentions.Objects(ctx, st)
	if err != nil {
		return nil, err
	}
	refs, err := st.Repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	return st.RepoWithVault().Reachable(ctx, git.Range{Include: roots, Exclude: refs.Tips(git.AnyRef)}, false)
}
