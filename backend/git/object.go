package git

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// ObjectReader reads blobs and trees, and turns names into ids.
type ObjectReader struct {
	git    run.Runner
	layout Layout
}

// Revision is a commit's name as someone typed it, such as "HEAD~2".
type Revision string

const maxRevisionBytes = 4096

// Resolve returns the commit that rev names.
func (r *ObjectReader) Resolve(ctx context.Context, rev Revision) (Hash, error) {
	name := strings.TrimSpace(string(rev))
	if !isPlainRevision(name) {
		return "", ErrUnknownRevision.With("revision", rev)
	}
	if name[0] == '-' {
		name = string(branchPrefix) + name // a legal branch name, but never an option
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:     "rev-parse",
		Flags:    []string{"--verify", "--quiet"},
		Operands: []string{name + "^{commit}"},
		Accept:   []int{1, 128},
	})
	if err != nil {
		return "", err
	}
	if out.ExitCode != 0 {
		return "", ErrUnknownRevision.With("revision", rev).Detailed(out.Stderr)
	}
	return Hash(out.Line()), nil
}

// isPlainRevision is false for the parts of git's syntax that do more than name a commit.
func isPlainRevision(name string) bool {
	switch {
	case name == "", len(name) > maxRevisionBytes, strings.ContainsAny(name, "\x00\n"):
		return false
	case strings.Contains(name, ":"): // reaches into a tree or the index
		return false
	case name[0] == '^': // negates
		return false
	case strings.Contains(name, "^{/"): // searches messages, which would confirm a guess at a redacted token
		return false
	}
	return true
}

// TreeOf returns a commit's tree. The empty hash has the empty tree.
func (r *ObjectReader) TreeOf(ctx context.Context, commit Hash) (Hash, error) {
	if commit == "" {
		return r.layout.format.EmptyTree(), nil
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:     "rev-parse",
		Flags:    []string{"--verify"},
		Operands: []string{string(commit) + "^{tree}"},
	})
	return Hash(out.Line()), err
}

// ReadBlob returns a file's content as it is stored. It fails with
// [ErrOutputTooLarge] past limit.
func (r *ObjectReader) ReadBlob(ctx context.Context, id Hash, limit int) ([]byte, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:      "cat-file blob",
		Operands:  []string{string(id)},
		MaxOutput: limit,
	})
	return out.Stdout, err
}

// ExistingObjects returns the full ids of those names that are objects here.
func (r *ObjectReader) ExistingObjects(ctx context.Context, names []string) ([]Hash, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:  "cat-file",
		Flags: []string{"--batch-check=%(objectname)"},
		Stdin: run.Records(names, '\n'),
	})
	var ids []Hash
	for _, line := range out.Records("\n") {
		if !strings.Contains(line, " ") { // "NAME missing", "NAME ambiguous"
			ids = append(ids, Hash(line))
		}
	}
	return ids, err
}

// ObjectFolders lists every folder that git reads objects from: the
// repository's own, then those it borrows from, as a --shared clone does.
func (r *ObjectReader) ObjectFolders(ctx context.Context) ([]string, error) {
	folders := []string{r.layout.objectDir()}
	if !exists(filepath.Join(r.layout.objectDir(), "info", "alternates")) {
		return folders, nil
	}
	out, err := r.git.Run(ctx, run.Command{Name: "count-objects", Flags: []string{"-v"}})
	for _, line := range out.Records("\n") {
		if folder, isAlternate := strings.CutPrefix(line, "alternate: "); isAlternate {
			folders = append(folders, string(unquotePath(folder)))
		}
	}
	return folders, err
}

// Reachable lists every object that span's commits, trees and blobs reach, and
// with withIndex those that the index needs too. It passes over any that a
// partial clone never had.
func (r *ObjectReader) Reachable(ctx context.Context, span Range, withIndex bool) ([]Hash, error) {
	flags := []string{"--objects", "--no-object-names", "--missing=allow-any", "--single-worktree"}
	if withIndex {
		flags = append(flags, "--indexed-objects")
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:  "rev-list",
		Flags: append(flags, "--stdin"),
		Stdin: span.input(),
		Env:   []string{"GIT_NO_REPLACE_OBJECTS=1"},
	})
	return convert[Hash](out.Records("\n")), err
}

// ObjectAt returns what a commit or a tree has at a path, if anything. With the
// empty hash it is what is staged.
func (r *ObjectReader) ObjectAt(ctx context.Context, commit Hash, path Path) (Hash, error) {
	name := string(cmp.Or(commit, ":0")) + ":" + string(path)
	out, err := r.git.Run(ctx, run.Command{
		Name:     "rev-parse",
		Flags:    []string{"--quiet", "--verify"},
		Operands: []string{name},
		Accept:   []int{1},
	})
	return Hash(out.Line()), err
}

// BlobSize returns the number of bytes that are stored for a file.
func (r *ObjectReader) BlobSize(ctx context.Context, id Hash) (int, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "cat-file",
		Flags:    []string{"-s"},
		Operands: []string{string(id)},
	})
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out.Line())
}

// Version is one object at one path.
type Version struct {
	Path Path
	ID   Hash
}

// VersionsOf returns what the trees have at the paths. An empty name stands for the
// index. It finds nothing for a path that has a line break.
func (r *ObjectReader) VersionsOf(ctx context.Context, paths []Path, trees ...string) (map[Version]bool, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path Path) bool {
		return strings.Contains(string(path), "\n")
	})
	var names []string
	for _, tree := range trees {
		for _, path := range paths {
			names = append(names, cmp.Or(tree, ":0")+":"+string(path))
		}
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:  "cat-file",
		Flags: []string{"--buffer", "--batch-check=%(objectname)"},
		Stdin: run.Records(names, '\n'),
	})
	versions := map[Version]bool{}
	for i, line := range out.Records("\n") {
		if !strings.Contains(line, " ") { // "NAME missing"
			version := Version{Path: paths[i%len(paths)], ID: Hash(line)}
			versions[version] = true
		}
	}
	return versions, err
}
