package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/git/internal/run"
)

// Scratch is a view of a repository with an index and new objects of its own,
// in a temporary folder. Previews are computed in one, by git itself, and leave
// the repository as it was.
type Scratch struct {
	*Repository
	*IndexDraft
	dir         string
	mergeConfig []string
}

// NewScratch starts with an empty index. The caller must close it.
func (r *Repository) NewScratch() (*Scratch, error) {
	dir, err := os.MkdirTemp("", "belay-scratch-")
	if err != nil {
		return nil, err
	}
	return r.scratchIn(dir), nil
}

// For returns the same objects as seen from another worktree of the repository.
// The two share an index, and must not be used at once.
func (s *Scratch) For(worktree *Repository) *Scratch { return worktree.scratchIn(s.dir) }

func (r *Repository) scratchIn(dir string) *Scratch {
	index := filepath.Join(dir, "index")
	view := r.Borrowing(r.objectDir()).withEnv("GIT_OBJECT_DIRECTORY=" + dir).WithIndex(index)
	return &Scratch{Repository: view, IndexDraft: NewIndexDraft(r, view.git, index), dir: dir}
}

// Close discards the index and the objects.
func (s *Scratch) Close() { _ = os.RemoveAll(s.dir) }

// standInTime is in the future, so that a stand-in sorts first.
const standInTime int64 = 4102444800

var standInSignature = fmt.Sprintf("Belay <belay> %d +0000", standInTime)

// IsStandIn reports whether a commit is one from [Scratch.CommitTree].
func (c Commit) IsStandIn() bool { return c.Time == standInTime && c.Email == "belay" }

// CommitTree makes a stand-in for a commit that does not exist yet. Its author
// and date are fixed, so the same request always gives the same id.
func (s *Scratch) CommitTree(tree Hash, message string, parents ...Hash) (Hash, error) {
	var commit strings.Builder
	fmt.Fprintf(&commit, "tree %s\n", tree)
	for _, parent := range parents {
		if parent != "" {
			fmt.Fprintf(&commit, "parent %s\n", parent)
		}
	}
	fmt.Fprintf(&commit, "author %s\ncommitter %[1]s\n\n%s\n", standInSignature, message)
	return s.store("commit", []byte(commit.String()))
}

// Tag makes a stand-in for an annotated tag that does not exist yet.
func (s *Scratch) Tag(name RefName, commit Hash) (Hash, error) {
	tag := fmt.Sprintf("object %s\ntype commit\ntag %s\ntagger %s\n\n", commit, name.Short(), standInSignature)
	return s.store("tag", []byte(tag))
}

// IsStandIn reports whether a commit or a tag was made here, so that the real one will have another id.
func (s *Scratch) IsStandIn(id Hash) bool { return id != "" && exists(id.FileIn(s.dir)) }

// Blob stores content as it is.
func (s *Scratch) Blob(content []byte) (Hash, error) { return s.store("blob", content) }

// store writes a loose object itself. A rebase's preview needs four for each
// commit, and starting git for each would take most of its time.
func (s *Scratch) store(kind string, content []byte) (Hash, error) {
	id, compressed := s.format.Loose(kind, content)
	file := id.FileIn(s.dir)
	if exists(file) {
		return id, nil
	}
	return id, errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, compressed, 0o600))
}

// EditTree returns the tree that a selection makes of a commit or a tree.
func (s *Scratch) EditTree(ctx context.Context, base Hash, selection Selection) (Hash, error) {
	if len(selection.Entries)+len(selection.Files) == 0 {
		return s.TreeOf(ctx, base)
	}
	_, err := s.git.Run(ctx, run.Command{Name: "read-tree", Config: draftConfig, Operands: []string{s.treeish(base)}})
	if err != nil {
		return "", err
	}
	if err := s.Stage(ctx, selection); err != nil {
		return "", err
	}
	return s.WriteTree(ctx)
}

// ObjectDir is the folder that holds the new objects.
func (s *Scratch) ObjectDir() string { return s.dir }

// FilesMatching returns the paths whose file on disk is the version that tree
// gives it. Git judges, so filters and line endings count as they do in status,
// but no flag in the real index can hide an edit.
func (r *Repository) FilesMatching(ctx context.Context, tree Tree, paths []Path) (PathSet, error) {
	entries, matching := Index{}, PathSet{}
	for _, path := range paths {
		if tree[path].IsFile() {
			entries.Set(path, tree[path])
			matching[path] = true
		}
	}
	if len(entries) == 0 {
		return matching, nil
	}
	scratch, err := r.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	if err := scratch.SetEntries(ctx, entries); err != nil {
		return nil, err
	}
	if err := scratch.Refresh(ctx); err != nil {
		return nil, err
	}
	differing, err := scratch.TouchedFiles(ctx)
	for _, path := range differing {
		delete(matching, path)
	}
	return matching, err
}
