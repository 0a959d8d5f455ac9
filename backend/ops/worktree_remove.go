package ops

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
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

// RemoveWorktree deletes a linked worktree's folder. Its branch stays.
type RemoveWorktree struct {
	Path          git.Path
	IfUncommitted plan.IfUncommitted
}

func newRemoveWorktree(r plan.Request) Operation {
	return RemoveWorktree{Path: cmp.Or(r.Path, git.Path(r.Target)), IfUncommitted: r.IfUncommitted}
}

// Prepare implements [Operation].
func (op RemoveWorktree) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	folder, err := site.locate(op.Path)
	if err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title, p.Scope.Apart = titleRemoveWorktree.With("path", folder), true
	if err := site.removingWorktree(ctx, p, git.Path(folder)); err != nil {
		return nil, err
	}
	// Ignored files alone do not stop git. They stop Belay if it cannot save them.
	atRisk := sorted(without(p.Preview.Overwrites, p.ignored), p.Scope.Linked.Unsaved)
	if op.IfUncommitted == plan.Refuse && len(atRisk) > 0 {
		return nil, ErrNeedsForce.With("path", atRisk[0])
	}
	return p, nil
}

// removingWorktree makes that the first thing that an operation does.
func (s *Site) removingWorktree(ctx context.Context, p *Prepared, folder git.Path) error {
	worktrees, err := s.Repo.Worktrees(ctx)
	i := slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Path == folder })
	switch {
	case err != nil:
		return err
	case i < 0:
		return ErrNoSuchWorktree.With("path", folder)
	case worktrees[i].Main, worktrees[i].Current:
		return ErrWorktreeInUse.With("path", folder)
	case worktrees[i].Locked:
		return ErrWorktreeLocked.With("path", folder)
	}
	w, command := worktrees[i], write.RemoveWorktree(string(folder))
	if _, err := os.Stat(filepath.Join(w.GitDir, "modules")); err == nil {
		return recovery.ErrRepositoryInTheWay.With("path", filepath.Join(w.GitDir, "modules"))
	}
	p.Scope.Linked = recovery.LinkedScope{Path: folder}
	p.Preview.Commands, p.Run = slices.Insert(p.Preview.Commands, 0, command.String()), inOrder(running(command), p.Run)
	p.Preview.Note(noteWorktreeGoes.With("path", folder))
	orphans := git.Range{Include: []git.Hash{w.Head.Commit}, Exclude: append(s.Refs.Tips(git.AnyRef), s.Head.Commit)}
	if err := s.noteOrphans(ctx, &p.Preview, orphans); err != nil || w.Missing {
		return err
	}
	return describeContents(ctx, p, w)
}

// describeContents lists all that exists only in a worktree.
func describeContents(ctx context.Context, p *Prepared, w git.Worktree) error {
	repo, err := git.Open(ctx, string(w.Path))
	if err != nil {
		return err
	}
	if repo.GitDir() != w.GitDir {
		return recovery.ErrRepositoryInTheWay.With("path", w.Path)
	}
	ignored, unsaved, err := weighIgnored(ctx, repo)
	if err != nil {
		return err
	}
	listing, err := disk.ScanAll(repo.Root(), git.NewPathSet(unsaved))
	if err != nil {
		return err
	}
	for _, path := range listing.Paths() {
		if listing[path].Repository {
			return recovery.ErrRepositoryInTheWay.With("path", disk.Join(repo.Root(), path))
		} else if listing[path].Kind == disk.Opaque {
			unsaved = append(unsaved, path)
		}
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return err
	}
	pending, err := recovery.NewStore(repo).Pending.Read()
	if err != nil {
		return err
	}
	index, err := repo.Index(ctx)
	lost := where(index.Paths(), func(path git.Path) bool { return index.IsHidden(path) && listing[path].Kind.HasContent() })
	for _, change := range status.Changes {
		lost = append(lost, change.Path)
	}

	p.Preview.Overwrites = sorted(p.Preview.Overwrites, lost, ignored, pending.Paths())
	p.Scope.Linked.Unsaved, p.ignored, p.also = unsaved, ignored, []any{status, listing}
	for batch := range slices.Chunk(sorted(unsaved), maxNamed) {
		p.Preview.Warn(about(noteUnsaved, batch, "limit", maxIgnoredBytes>>20))
	}
	return err
}

// weighIgnored lists the outermost ignored paths, and those of them that will
// not be saved. The smallest are saved first: .env before node_modules.
func weighIgnored(ctx context.Context, repo *git.Repository) (ignored, unsaved []git.Path, err error) {
	entries, err := repo.IgnoredEntries(ctx)
	if err != nil {
		return nil, nil, err
	}
	sizes, seen := map[git.Path]int64{}, git.PathSet{}
	for _, entry := range entries {
		path := git.Path(strings.TrimSuffix(string(entry), "/"))
		if path.Within(seen) {
			continue
		}
		ignored, seen[path] = append(ignored, path), true
		listing, err := disk.Scan(repo.Root(), nil, []git.Path{path})
		if err != nil {
			return nil, nil, err
		}
		for inner, file := range listing {
			if file.Repository {
				return nil, nil, recovery.ErrRepositoryInTheWay.With("path", disk.Join(repo.Root(), inner))
			}
			sizes[path] += file.Stamp.Size
		}
	}
	slices.SortStableFunc(ignored, func(a, b git.Path) int { return cmp.Compare(sizes[a], sizes[b]) })
	var total int64
	for _, path := range ignored {
		if total += sizes[path]; total > maxIgnoredBytes {
			unsaved = append(unsaved, path)
		}
	}
	return ignored, unsaved, nil
}
