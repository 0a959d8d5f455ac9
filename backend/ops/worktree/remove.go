package worktree

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// Reasons to keep a worktree.
const (
	ErrNoSuchWorktree fault.Code = "no_such_worktree"
	ErrWorktreeInUse  fault.Code = "worktree_in_use"
	ErrWorktreeLocked fault.Code = "worktree_locked"
)

const (
	titleRemoveWorktree message.Key = "title.remove_worktree"
	noteWorktreeGoes    message.Key = "note.worktree_goes"
	noteUnsaved         message.Key = "note.unsaved"
)

// maxIgnoredBytes is how much of a worktree's ignored files is saved.
const maxIgnoredBytes = 200 << 20

// Remove deletes a linked worktree's folder. Its branch stays.
var Remove = ops.Declare(ops.Declaration{Action: "worktree_remove", ForAgents: true, InPlans: true}, prepareRemove)

// RemoveArgs are those of [Remove].
type RemoveArgs struct {
	Path          git.Path           `json:"path" arg:"limits" help:"its folder"`
	Target        string             `json:"target" arg:"user" help:"the same as path"`
	IfUncommitted plan.IfUncommitted `json:"ifUncommitted" arg:"user" help:"refuse or overwrite, as git does without and with --force"`
}

// Overridden implements [ops.Overriding].
func (a RemoveArgs) Overridden() []string {
	if a.Path != "" {
		return []string{"target"}
	}
	return nil
}

func prepareRemove(ctx context.Context, s *state.State, args RemoveArgs) (*ops.Prepared, error) {
	folder, err := Locate(s, cmp.Or(args.Path, git.Path(args.Target)))
	if err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	p.Preview.Title = titleRemoveWorktree.With("path", folder)
	p.Scope.Apart = true
	atRisk, err := AddRemoval(ctx, s, p, git.Path(folder))
	if err != nil {
		return nil, err
	}
	if args.IfUncommitted == plan.Refuse && len(atRisk) > 0 {
		return nil, ops.ErrNeedsForce.With("path", atRisk[0])
	}
	return p, nil
}

// AddRemoval makes removing a worktree the first thing that an operation does. It returns
// what is at risk there: the work that would stop git, and the ignored files that cannot be saved.
func AddRemoval(ctx context.Context, s *state.State, p *ops.Prepared, folder git.Path) (atRisk []git.Path, _ error) {
	return Removal{Folder: folder}.Add(ctx, s, p)
}

// Removal is that of the worktree in a folder.
type Removal struct {
	Folder git.Path
	// HasLanded is set if a branch has its commits and its changes by now, so that they are no loss.
	HasLanded bool
}

// Add is [AddRemoval].
func (r Removal) Add(ctx context.Context, s *state.State, p *ops.Prepared) (atRisk []git.Path, _ error) {
	folder := r.Folder
	removed, err := findRemovable(ctx, s, folder)
	if err != nil {
		return nil, err
	}
	command := write.RemoveWorktree(string(folder))
	p.Scope.Linked = append(p.Scope.Linked, recovery.LinkedScope{Path: folder})
	p.Preview.Commands = slices.Insert(p.Preview.Commands, 0, command.String())
	p.Preview.Note(noteWorktreeGoes.With("path", folder))
	p.Run = ops.InOrder(ops.Running(command), p.Run)
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.SetCheckedOut(removed.Branch, "")
		return nil
	})
	orphans := git.Range{Include: []git.Hash{removed.Head.Commit}, Exclude: append(s.Refs.Tips(git.AnyRef), s.Head.Commit)}
	if r.HasLanded {
		orphans = git.Range{}
	}
	if err := describe.Orphans(ctx, s, &p.Preview, orphans); err != nil || removed.Missing {
		return nil, err
	}

	found, err := readContents(ctx, removed)
	if err != nil {
		return nil, err
	}
	for _, change := range found.changes {
		// Only the file on disk has landed, and not another version that is staged.
		if !r.HasLanded || !change.CanBeCommitted() || change.Staged && change.Unstaged {
			found.uncommitted = append(found.uncommitted, change.Path)
		}
	}
	p.Preview.Overwrites = pathlist.Union(p.Preview.Overwrites, found.uncommitted, found.ignored)
	p.Scope.Linked[len(p.Scope.Linked)-1].Unsaved = found.unsaved
	p.Elsewhere = []any{p.Elsewhere, removed.Head, found.changes, found.listing} // with that of any worktree before it
	for batch := range slices.Chunk(pathlist.Union(found.unsaved), pathlist.MaxNamed) {
		p.Preview.Warn(pathlist.Sentence(noteUnsaved, batch, "limit", maxIgnoredBytes>>20))
	}
	return pathlist.Union(pathlist.Without(found.uncommitted, found.ignored), found.unsaved), nil
}

// MustStay reports whether an error of [AddRemoval] says that the worktree cannot be removed.
func MustStay(err error) bool {
	return errors.Is(err, ErrWorktreeInUse) || errors.Is(err, ErrWorktreeLocked) || errors.Is(err, recovery.ErrRepositoryInTheWay)
}

func findRemovable(ctx context.Context, s *state.State, folder git.Path) (git.Worktree, error) {
	worktrees, err := s.Repo.Worktrees(ctx)
	if err != nil {
		return git.Worktree{}, err
	}
	i := slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Path == folder })
	if i < 0 {
		return git.Worktree{}, ErrNoSuchWorktree.With("path", folder)
	}
	found := worktrees[i]
	switch {
	case found.Main, found.Current:
		return git.Worktree{}, ErrWorktreeInUse.With("path", folder)
	case found.Locked:
		return git.Worktree{}, ErrWorktreeLocked.With("path", folder)
	}
	submodules := filepath.Join(found.GitDir, "modules")
	if _, err := os.Stat(submodules); err == nil {
		return git.Worktree{}, recovery.ErrRepositoryInTheWay.With("path", submodules)
	}
	return found, nil
}

// contents is all that exists only in one worktree.
type contents struct {
	changes []git.Change
	listing disk.Listing
	// uncommitted has work that is set aside, and files that a flag hides from git.
	uncommitted []git.Path
	// ignored are the outermost ignored paths, and unsaved what no point will hold.
	ignored, unsaved []git.Path
}

func readContents(ctx context.Context, w git.Worktree) (found contents, _ error) {
	repo, err := git.Open(ctx, string(w.Path))
	if err != nil {
		return contents{}, err
	}
	if repo.GitDir() != w.GitDir {
		return contents{}, recovery.ErrRepositoryInTheWay.With("path", w.Path)
	}
	if found.ignored, found.unsaved, err = weighIgnored(ctx, repo); err != nil {
		return contents{}, err
	}
	if found.listing, err = disk.ScanAll(repo.Root(), git.NewPathSet(found.unsaved)); err != nil {
		return contents{}, err
	}
	for _, path := range found.listing.Paths() {
		if found.listing[path].Repository {
			return contents{}, recovery.ErrRepositoryInTheWay.With("path", disk.Join(repo.Root(), path))
		}
		if found.listing[path].Kind == disk.Opaque {
			found.unsaved = append(found.unsaved, path)
		}
	}

	status, err := repo.Status(ctx)
	if err != nil {
		return contents{}, err
	}
	pending, err := recovery.NewStore(repo, recovery.Options{}).Pending.Read()
	if err != nil {
		return contents{}, err
	}
	index, err := repo.Index(ctx)
	if err != nil {
		return contents{}, err
	}
	hidden := pathlist.Where(index.Paths(), func(path git.Path) bool {
		return index.IsHidden(path) && found.listing[path].Kind.HasContent()
	})
	found.changes = status.Changes
	found.uncommitted = slices.Concat(hidden, pending.Paths())
	return found, nil
}

// weighIgnored lists the outermost ignored paths, and those of them that will
// not be saved. The smallest are saved first: .env before node_modules.
func weighIgnored(ctx context.Context, repo *git.Repository) (ignored, unsaved []git.Path, err error) {
	entries, err := repo.IgnoredEntries(ctx)
	if err != nil {
		return nil, nil, err
	}
	sizes := map[git.Path]int64{}
	seen := git.PathSet{}
	for _, entry := range entries {
		path := git.Path(strings.TrimSuffix(string(entry), "/"))
		if path.Within(seen) {
			continue
		}
		seen[path] = true
		ignored = append(ignored, path)
		if sizes[path], err = sizeOf(repo.Root(), path); err != nil {
			return nil, nil, err
		}
	}
	slices.SortStableFunc(ignored, func(a, b git.Path) int { return cmp.Compare(sizes[a], sizes[b]) })
	var total int64
	for _, path := range ignored {
		total += sizes[path]
		if total > maxIgnoredBytes {
			unsaved = append(unsaved, path)
		}
	}
	return ignored, unsaved, nil
}

// sizeOf adds up a file, or all in a folder. It refuses a folder that holds a repository.
func sizeOf(root string, path git.Path) (size int64, _ error) {
	listing, err := disk.Scan(root, nil, []git.Path{path})
	if err != nil {
		return 0, err
	}
	for inner, file := range listing {
		if file.Repository {
			return 0, recovery.ErrRepositoryInTheWay.With("path", disk.Join(root, inner))
		}
		size += file.Stamp.Size
	}
	return size, nil
}
