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
	// shared are the blobs of [Snapshot.Shared] and [Setup.Layout].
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
	n.addPages(s.GitFiles, slices.Concat(s.Files, s.Ignored, s.Setup.Files))
	if s.Setup.Layout != "" {
		n.shared.add(s.Setup.Layout)
	}
	if s.Registration != nil {
		n.addPages(s.Registration.GitFiles, s.Registration.Files)
	}
	for _, linked := range s.Linked {
		n.AddCommits(linked.Head.Commit)
		n.addIndex(linked.Index)
		n.addPages(linked.GitFiles, linked.Files)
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
	parts, err := n.Parts(ctx, st, git.AnyRef)
	return slices.Concat(parts.Files, parts.History), err
}

// Parts are the objects that snapshots need, in the order of their worth.
type Parts struct {
	// Files are those of the manifests and the indexes.
	Files   []git.Hash
	History []git.Hash
}

// Parts leaves out the history that some of the repository's refs reach.
func (n *Needs) Parts(ctx context.Context, st *storage.Storage, isKeeper func(git.RefName) bool) (Parts, error) {
	files := maps.Clone(n.pages)
	maps.Copy(files, n.shared)
	err := n.EachPage(ctx, st, func(_ git.Hash, page manifest.Manifest) { files.add(page.Blobs()...) })
	if err != nil {
		return Parts{}, err
	}

	indexes, err := present(ctx, st, slices.Collect(maps.Keys(n.indexes)))
	if err != nil {
		return Parts{}, err
	}
	files.add(indexes...)
	for _, blob := range indexes {
		err := n.indexes[blob].WithCopy(ctx, st, func(file string) error {
			indexed, err := st.RepoWithVault().WithIndex(file).Reachable(ctx, git.Range{}, true)
			files.add(indexed...)
			return err
		})
		if err != nil {
			return Parts{}, err
		}
	}

	roots, err := n.Roots(ctx, st)
	if err != nil {
		return Parts{}, err
	}
	refs, err := st.Repo.Refs(ctx)
	if err != nil {
		return Parts{}, err
	}
	history, err := st.RepoWithVault().Reachable(ctx, git.Range{Include: roots, Exclude: refs.Tips(isKeeper)}, false)
	return Parts{Files: files.sorted(), History: history}, err
}

// Roots lists the commits and other objects that are named by HEAD, the shared state, or
// the files of a git directory.
func (n *Needs) Roots(ctx context.Context, st *storage.Storage) ([]git.Hash, error) {
	gitPages, err := present(ctx, st, n.gitPages.sorted())
	if err != nil {
		return nil, err
	}
	texts := maps.Clone(n.shared)
	err = manifest.ReadEach(ctx, st, gitPages, func(_ git.Hash, page manifest.Manifest) { texts.add(page.Blobs()...) })
	if err != nil {
		return nil, err
	}

	mentions := Mentions{IDs: n.commits.sorted()}
	if mentions.Blobs, err = present(ctx, st, texts.sorted()); err != nil {
		return nil, err
	}
	if mentions.Texts, err = readPendingFiles(ctx, st.Repo); err != nil {
		return nil, err
	}
	return mentions.Objects(ctx, st)
}

// present leaves out what was damaged and has gone. That can name nothing, and must not keep
// the rest from being tidied.
func present(ctx context.Context, st *storage.Storage, ids []git.Hash) ([]git.Hash, error) {
	isGone, err := st.Vault.Missing(ctx, ids)
	return slices.DeleteFunc(ids, func(id git.Hash) bool { return isGone[id] }), err
}

// EachPage calls use with each page that the vault still has.
func (n *Needs) EachPage(ctx context.Context, st *storage.Storage, use func(page git.Hash, files manifest.Manifest)) error {
	pages, err := present(ctx, st, n.pages.sorted())
	if err != nil {
		return err
	}
	return manifest.ReadEach(ctx, st, pages, use)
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
