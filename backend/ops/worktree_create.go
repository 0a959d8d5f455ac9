package ops

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// Places where a worktree may not go.
const (
	ErrNeedsFolder  fault.Code = "needs_folder"
	ErrInsideGitDir fault.Code = "inside_git_dir"
	ErrTooFar       fault.Code = "worktree_too_far"
)

// ErrNotIgnoredFile refuses to copy anything else into a new worktree.
const ErrNotIgnoredFile fault.Code = "not_ignored_file"

const (
	titleCreateWorktree message.Key = "title.create_worktree"
	noteCopied          message.Key = "note.copied"
)

// CreateWorktree checks out a branch in a new folder.
type CreateWorktree struct {
	// Path is absolute, or relative to the root.
	Path git.Path
	// Branch is made at Start, by default HEAD, unless it exists.
	Branch string
	Start  git.Revision
	// Copy are ignored files that the new worktree gets too, such as .env.
	Copy []git.Path
}

// Prepare implements [Operation].
func (op CreateWorktree) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	folder, err := site.locate(op.Path)
	if err != nil {
		return nil, err
	}
	if err := site.checkPlace(ctx, folder); err != nil {
		return nil, err
	}
	p := site.begin()
	p.Scope = recovery.Scope{Apart: true, Linked: recovery.LinkedScope{Path: git.Path(folder)}}
	if inner, err := filepath.Rel(site.Repo.Root(), folder); err == nil && filepath.IsLocal(inner) {
		p.Scope.Paths = []git.Path{git.Path(filepath.ToSlash(inner))} // for the folders made above it
	}

	branch := refNamed(git.Branch, cmp.Or(op.Branch, filepath.Base(folder)))
	var start git.Hash
	switch existing := site.Refs.Find(branch); {
	case branch == site.finalHead("").Branch:
		err = recovery.ErrCheckedOut.With("branch", branch.Short(), "path", site.Repo.Root())
	case existing.Name != "" && op.Start == "":
		p.Preview.Target, err = existing.Commit, site.checkFree(ctx, branch)
	case op.Start == "" && site.Head.Commit == "":
		err = ErrNoCommits
	default:
		start, err = site.Repo.Resolve(ctx, cmp.Or(op.Start, "HEAD"))
		p.Preview.Target, p.Scope.Refs, err = start, []git.RefName{branch}, cmp.Or(err, site.checkNewRef(ctx, branch))
	}
	command := write.AddWorktree(folder, branch, start)
	p.Preview.Title = titleCreateWorktree.With("path", folder, "branch", branch.Short())
	p.Preview.Commands, p.Run = write.Describe(command), running(command)
	if err != nil || len(op.Copy) == 0 || site.Origin.IsAgent() { // in the copy, they might not be ignored
		return p, err
	}
	return p, site.copyingIgnored(ctx, p, sorted(op.Copy), folder)
}

func (s *Site) copyingIgnored(ctx context.Context, p *Prepared, paths []git.Path, folder string) error {
	offered, err := s.Repo.IgnoredFiles(ctx)
	if err != nil {
		return err
	} else if others := without(paths, offered); len(others) > 0 {
		return ErrNotIgnoredFile.With("path", others[0])
	}
	p.Preview.Warn(about(noteCopied, paths)) // they are often secrets
	p.Inputs = paths
	p.Run = inOrder(p.Run, func(context.Context, *write.Writer) error { return recovery.CopyFiles(s.Repo.Root(), folder, paths) })
	return nil
}

// locate returns a folder's absolute path with every link resolved. The folder
// need not exist.
func (s *Site) locate(typed git.Path) (string, error) {
	path, err := disk.TypedPath(string(typed))
	if err != nil {
		return "", err
	}
	if path == "" {
		return "", ErrNeedsFolder
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Repo.Root(), path)
	}
	resolved, err := resolveLinks(filepath.Clean(path))
	if err != nil {
		return "", recovery.ErrFolderTaken.With("path", path).Detailed(err.Error())
	}
	return resolved, nil
}

func resolveLinks(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return filepath.EvalSymlinks(path)
	}
	parent, err := resolveLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func (s *Site) checkPlace(ctx context.Context, folder string) error {
	isInside := func(dir string) bool {
		inner, err := filepath.Rel(dir, folder)
		return err == nil && filepath.IsLocal(inner)
	}
	isGitDir := func(name string) bool { return strings.EqualFold(name, ".git") }
	worktrees, err := s.Repo.Worktrees(ctx)
	switch root := s.Repo.Root(); {
	case err != nil:
		return err
	case isInside(s.Repo.CommonDir()), slices.ContainsFunc(strings.Split(folder, string(filepath.Separator)), isGitDir):
		return ErrInsideGitDir.With("path", folder)
	case s.Origin.IsAgent() && !isInside(root) && filepath.Dir(folder) != filepath.Dir(root):
		return ErrTooFar
	case slices.ContainsFunc(worktrees, func(w git.Worktree) bool { return string(w.Path) == folder }):
		return recovery.ErrFolderTaken.With("path", folder)
	}
	return recovery.CheckVacant(folder)
}
