package git

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// Scratch is a view of a repository with an index and new objects of its own,
// in a temporary folder. Previews are computed in one, by git itself, and leave
// the repository as it was.
type Scratch struct {
	*Repository
	*IndexDraft

	git run.Runner
	dir string
	// objects is the folder of the new ones. It is dir, unless they are to stay.
	objects     string
	mergeConfig []string
}

// NewScratch starts with an empty index. The caller must close it. A scratch of a
// scratch does not find the first one's objects, unless it is [Repository.Borrowing] them.
func (r *Repository) NewScratch() (*Scratch, error) {
	draft, dir, err := newTempDraft(r.Layout, r.git)
	if err != nil {
		return nil, err
	}
	return newScratch(draft, dir, dir), nil
}

// NewScratchIn is [Repository.NewScratch], but leaves its objects in a folder, which must exist.
func (r *Repository) NewScratchIn(objects string) (*Scratch, error) {
	_, dir, err := newTempDraft(r.Layout, r.git)
	if err != nil {
		return nil, err
	}
	return newScratch(draftIn(dir, objects, r.Layout, r.git), dir, objects), nil
}

// For returns the same objects as seen from another worktree of the repository.
// The two share an index, and must not be used at once.
func (s *Scratch) For(worktree *Repository) *Scratch {
	other := newScratch(draftIn(s.dir, s.objects, worktree.Layout, worktree.git), s.dir, s.objects)
	other.mergeConfig = slices.Clone(s.mergeConfig)
	return other
}

func newScratch(draft *IndexDraft, dir, objects string) *Scratch {
	return &Scratch{
		Repository: newRepository(draft.layout, draft.git),
		IndexDraft: draft,
		git:        draft.git,
		dir:        dir,
		objects:    objects,
	}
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

// IsStandIn reports whether a commit or a tag was made here, so that the real one will
// have another id.
func (s *Scratch) IsStandIn(id Hash) bool { return id != "" && exists(id.FileIn(s.objects)) }

// Blob stores content as it is.
func (s *Scratch) Blob(content []byte) (Hash, error) { return s.store("blob", content) }

// store writes a loose object itself. A rebase's preview needs four for each
// commit, and starting git for each would take most of its time.
func (s *Scratch) store(kind string, content []byte) (Hash, error) {
	id, compressed := s.ObjectFormat().Loose(kind, content)
	file := id.FileIn(s.objects)
	if exists(file) {
		return id, nil
	}
	// Another reader of the folder must not find half of it.
	partial := file + "." + rand.Text()
	if err := writeTempFile(partial, compressed); err != nil {
		return "", err
	}
	return id, os.Rename(partial, file)
}

// TreeWith stores the tree that has one path and no other, or with a zero object, none.
func (s *Scratch) TreeWith(path Path, object Object) (Hash, error) {
	if object.ID == "" {
		return s.ObjectFormat().EmptyTree(), nil
	}
	for _, name := range slices.Backward(strings.Split(string(path), "/")) {
		id, err := hex.DecodeString(string(object.ID))
		if err != nil {
			return "", err
		}
		if object.ID, err = s.store("tree", fmt.Appendf(nil, "%s %s\x00%s", object.Mode, name, id)); err != nil {
			return "", err
		}
		object.Mode = "40000"
	}
	return object.ID, nil
}

// EditTree returns the tree that a selection makes of a commit or a tree.
func (s *Scratch) EditTree(ctx context.Context, base Hash, selection Selection) (Hash, error) {
	if len(selection.Entries)+len(selection.Files) == 0 {
		return s.TreeOf(ctx, base)
	}
	_, err := s.git.Run(ctx, run.Command{
		Name:     "read-tree",
		Config:   draftConfig,
		Operands: []string{s.ObjectFormat().treeish(base)},
	})
	if err != nil {
		return "", err
	}
	if err := s.Stage(ctx, selection); err != nil {
		return "", err
	}
	return s.WriteTree(ctx)
}

// ObjectDir is the folder that holds the new objects.
func (s *Scratch) ObjectDir() string { return s.objects }

var objectID = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)

// ReplaceStandIns puts a word in the place of each id in a text, full or short, that
// names an object which was made here.
func (s *Scratch) ReplaceStandIns(text, word string) string {
	return objectID.ReplaceAllStringFunc(text, func(id string) string {
		files, _ := os.ReadDir(filepath.Join(s.ObjectDir(), id[:2])) // most such folders do not exist
		if slices.ContainsFunc(files, func(file os.DirEntry) bool { return strings.HasPrefix(file.Name(), id[2:]) }) {
			return word
		}
		return id
	})
}
