// Package worktree holds the operations on linked worktrees.
package worktree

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
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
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

// Create checks out a branch in a new folder. It makes the branch unless that exists.
var Create = ops.Declare(ops.Declaration{Action: "worktree_create", ForAgents: true, InPlans: true}, prepareCreate)

// CreateArgs are those of [Create].
type CreateArgs struct {
	Path   git.Path   `json:"path" arg:"limits" help:"its folder"`
	Name   string     `json:"name" help:"the new branch"`
	Target string     `json:"target" help:"where it starts, by default HEAD"`
	Copy   []git.Path `json:"paths" arg:"limits,user" help:"ignored files that it gets too, such as .env"`
}

func prepareCreate(ctx context.Context, s *state.State, args CreateArgs) (*ops.Prepared, error) {
	folder, err := Locate(s, args.Path)
	if err != nil {
		return nil, err
	}
	if err := checkPlace(ctx, s, folder); err != nil {
		return nil, err
	}
	branch := state.RefNamed(git.Branch, cmp.Or(args.Name, filepath.Base(folder)))
	start, err := startOf(ctx, s, branch, args.Target)
	if err != nil {
		return nil, err
	}

	p := ops.Begin(s)
	p.Preview.Title = titleCreateWorktree.With("path", folder, "branch", branch.Short())
	p.Preview.Target = cmp.Or(start, s.Refs.Find(branch).Commit)
	p.Scope = recovery.Scope{Apart: true, Linked: []recovery.LinkedScope{{Path: git.Path(folder)}}}
	if inner, isInside := relative(s.Repo.Root(), folder); isInside {
		p.Scope.Paths = []git.Path{git.Path(filepath.ToSlash(inner))} // for the folders made above it
	}
	if start != "" {
		p.Scope.Refs = []git.RefName{branch}
		p.ExpectRefs(write.RefUpdate{Name: branch, To: start})
	}
	p.AddCommands(write.AddWorktree(folder, branch, start))
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.SetCheckedOut(branch, git.Path(folder))
		return nil
	})
	// In the new worktree the copies might not be ignored, and so an agent could read them.
	if len(args.Copy) == 0 || s.Origin.IsAgent() {
		return p, nil
	}
	return p, addCopies(ctx, s, p, pathlist.Union(args.Copy), folder)
}

// startOf returns the commit at which a branch is to be made, or nothing if it is used as it is.
func startOf(ctx context.Context, s *state.State, branch git.RefName, target string) (git.Hash, error) {
	switch {
	case branch == s.FinalHead("").Branch:
		return "", recovery.ErrCheckedOut.With("branch", branch.Short(), "path", s.Repo.Root())
	case target == "" && s.Refs.Find(branch).Name != "":
		return "", s.CheckFree(ctx, branch)
	case target == "" && s.Head.Commit == "":
		return "", state.ErrNoCommits
	}
	start, err := s.Resolve(ctx, cmp.Or(target, "HEAD"))
	if err != nil {
		return "", err
	}
	return start.ID, s.CheckNewRef(ctx, branch)
}

func addCopies(ctx context.Context, s *state.State, p *ops.Prepared, paths []git.Path, folder string) error {
	offered, err := s.Repo.IgnoredFiles(ctx)
	if err != nil {
		return err
	}
	if others := pathlist.Without(paths, offered); len(others) > 0 {
		return ErrNotIgnoredFile.With("path", others[0])
	}
	p.Preview.Warn(pathlist.Sentence(noteCopied, paths)) // they are often secrets
	p.Inputs = paths
	p.Run = ops.InOrder(p.Run, func(context.Context, *write.Writer) error {
		return recovery.CopyFiles(s.Repo.Root(), folder, paths)
	})
	return nil
}

// Locate returns a folder's absolute path with every link resolved. It may be typed
// relative to the root, and need not exist.
func Locate(s *state.State, typed git.Path) (string, error) {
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
	_, err := os.Lstat(path)
	if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return filepath.EvalSymlinks(path)
	}
	parent, err := resolveLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func relative(folder, path string) (inner string, isInside bool) {
	inner, err := filepath.Rel(folder, path)
	return inner, err == nil && filepath.IsLocal(inner)
}

func checkPlace(ctx context.Context, s *state.State, folder string) error {
	worktrees, err := s.Repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	root := s.Repo.Root()
	_, isInWorktree := relative(root, folder)
	_, isInCommonDir := relative(s.Repo.CommonDir(), folder)
	isGitDir := func(name string) bool { return strings.EqualFold(name, ".git") }
	switch {
	case isInCommonDir, slices.ContainsFunc(strings.Split(folder, string(filepath.Separator)), isGitDir):
		return ErrInsideGitDir.With("path", folder)
	case s.Origin.IsAgent() && !isInWorktree && filepath.Dir(folder) != filepath.Dir(root):
		return ErrTooFar
	case slices.ContainsFunc(worktrees, func(w git.Worktree) bool { return string(w.Path) == folder }):
		return recovery.ErrFolderTaken.With("path", folder)
	}
	return recovery.CheckVacant(folder)
}
