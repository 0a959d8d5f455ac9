package git

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// Revision is a commit's name as someone typed it, such as "HEAD~2".
type Revision string

const maxRevisionBytes = 4096

// Resolve returns the commit that rev names.
func (r *Repository) Resolve(ctx context.Context, rev Revision) (Hash, error) {
	name := strings.TrimSpace(string(rev))
	// A colon reaches into trees and the index, a caret in front negates, and a
	// search of messages would confirm a guess at a redacted token.
	if name == "" || strings.ContainsAny(name, ":\x00\n") || name[0] == '^' || strings.Contains(name, "^{/") || len(name) > maxRevisionBytes {
		return "", ErrUnknownRevision.With("revision", rev)
	}
	if name[0] == '-' {
		name = string(branchPrefix) + name // a legal branch name, but never an option
	}
	out, err := r.git.Run(ctx, run.Command{
		Name: "rev-parse", Flags: []string{"--verify", "--quiet"},
		Operands: []string{name + "^{commit}"}, Accept: []int{1, 128},
	})
	if err != nil {
		return "", err
	}
	if out.ExitCode != 0 {
		return "", ErrUnknownRevision.With("revision", rev).Detailed(out.Stderr)
	}
	return Hash(out.Line()), nil
}

// TreeOf returns a commit's tree. The empty hash has the empty tree.
func (r *Repository) TreeOf(ctx context.Context, commit Hash) (Hash, error) {
	if commit == "" {
		return r.format.EmptyTree(), nil
	}
	out, err := r.git.Run(ctx, run.Command{
		Name: "rev-parse", Flags: []string{"--verify"}, Operands: []string{string(commit) + "^{tree}"},
	})
	return Hash(out.Line()), err
}

// ReadBlob returns a file's content as it is stored. It fails with
// [ErrOutputTooLarge] past limit.
func (r *Repository) ReadBlob(ctx context.Context, id Hash, limit int) ([]byte, error) {
	out, err := r.git.Run(ctx, run.Command{Name: "cat-file blob", Operands: []string{string(id)}, MaxOutput: limit})
	return out.Stdout, err
}

// treeish makes the missing commit of an unborn branch comparable.
func (r *Repository) treeish(commit Hash) string {
	if commit == "" {
		return string(r.format.EmptyTree())
	}
	return string(commit)
}

// ExistingObjects returns the full ids of those names that are objects here.
func (r *Repository) ExistingObjects(ctx context.Context, names []string) ([]Hash, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name: "cat-file", Flags: []string{"--batch-check=%(objectname)"}, Stdin: run.Records(names, '\n'),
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
func (r *Repository) ObjectFolders(ctx context.Context) ([]string, error) {
	folders := []string{r.objectDir()}
	if !exists(filepath.Join(r.objectDir(), "info", "alternates")) {
		return folders, nil
	}
	out, err := r.git.Run(ctx, run.Command{Name: "count-objects", Flags: []string{"-v"}})
	for _, line := range out.Records("\n") {
		if folder, ok := strings.CutPrefix(line, "alternate: "); ok {
			if unquoted, err := strconv.Unquote(folder); err == nil {
				folder = unquoted
			}
			folders = append(folders, folder)
		}
	}
	return folders, err
}

func (r *Repository) objectDir() string { return r.commonDir + "/objects" }

// Reachable lists every object that span's commits, trees and blobs reach, and
// with withIndex those that the index needs too. It passes over any that a
// partial clone never had.
func (r *Repository) Reachable(ctx context.Context, span Range, withIndex bool) ([]Hash, error) {
	flags := []string{"--objects", "--no-object-names", "--missing=allow-any", "--single-worktree"}
	if withIndex {
		flags = append(flags, "--indexed-objects")
	}
	out, err := r.git.Run(ctx, run.Command{
		Name: "rev-list", Flags: append(flags, "--stdin"), Stdin: span.input(), Env: []string{"GIT_NO_REPLACE_OBJECTS=1"},
	})
	return convert[Hash](out.Records("\n")), err
}

// ObjectAt returns what a commit or a tree has at a path, if anything. With the
// empty hash it is what is staged.
func (r *Repository) ObjectAt(ctx context.Context, commit Hash, path Path) (Hash, error) {
	name := string(cmp.Or(commit, ":0")) + ":" + string(path)
	out, err := r.git.Run(ctx, run.Command{Name: "rev-parse", Flags: []string{"--quiet", "--verify"}, Operands: []string{name}, Accept: []int{1}})
	return Hash(out.Line()), err
}
