package restore

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Revive plans making a worktree again as it was at a point, for which
// [recovery.Store.IsOfVanished] must hold.
func Revive(ctx context.Context, store *recovery.Store, point recovery.Point) (*Restoration, error) {
	st := storage.Of(store.Worktree())
	linked := asLinked(point)
	now, err := snapshot.Observe(ctx, st, nil, snapshot.Scope{Linked: []snapshot.LinkedScope{{Path: linked.Path}}})
	if err != nil {
		return nil, err
	}
	shared, err := snapshot.ReadShared(ctx, st, point.Snapshot)
	if err != nil {
		return nil, err
	}

	// The point is another worktree's, so this one takes nothing from it but what they share.
	p := newPlanner(st, snapshot.State{Head: now.Head, Operation: now.Operation, Shared: shared}, now)
	p.isApart = true
	isStillRegistered := len(now.Linked) > 0 && now.Linked[0].Name == linked.Name
	if isStillRegistered {
		linked.GitFiles = nil
		err = p.planFolderReturn(ctx, linked)
	} else {
		err = p.planWorktreeReturn(ctx, linked)
	}
	if err != nil {
		return nil, err
	}
	for _, recreated := range p.Refs {
		p.planConfigs(recreated.Name)
	}
	return p.Restoration, nil
}

// asLinked is a point's own worktree, as another one sees it.
func asLinked(point recovery.Point) *snapshot.Linked {
	saved := point.Snapshot
	return &snapshot.Linked{
		Path:     saved.Registration.Path,
		Name:     git.Path(point.Worktree),
		Head:     saved.Head,
		Index:    saved.Index,
		GitFiles: slices.Concat(saved.GitFiles, saved.Registration.GitFiles),
		Files:    slices.Concat(saved.Ignored, saved.Files, saved.Registration.Files),
	}
}

// planRemovedWorktrees is for the point before an operation that removed some. Each
// comes back, unless something has taken its place or its branch.
func (p planner) planRemovedWorktrees(ctx context.Context) error {
	for _, linked := range p.saved.Linked {
		if len(linked.Files) == 0 {
			continue
		}
		err := p.planWorktreeReturn(ctx, linked)
		if err != nil && !errors.Is(err, recovery.ErrFolderTaken) && !errors.Is(err, recovery.ErrCheckedOut) {
			return err
		}
	}
	return nil
}

// planWorktreeReturn adds bringing back a worktree that git no longer knows. Its git directory
// gets another name if a new worktree has taken the old one.
func (p planner) planWorktreeReturn(ctx context.Context, linked *snapshot.Linked) error {
	isTaken := func(name string) bool {
		isPlanned := slices.ContainsFunc(p.Returns, func(other *snapshot.Linked) bool { return string(other.Name) == name })
		return isPlanned || recovery.CheckVacant(p.st.Repo.LinkedGitDir(name)) != nil
	}
	returning := *linked
	returning.Name = git.Path(unusedName(string(linked.Name), isTaken))
	return p.planFolderReturn(ctx, &returning)
}

// planFolderReturn adds bringing back a worktree's files, and its branch if that has gone.
func (p planner) planFolderReturn(ctx context.Context, linked *snapshot.Linked) error {
	if err := recovery.CheckVacant(string(linked.Path)); err != nil {
		return err
	}
	if err := p.planBranchOf(ctx, linked); err != nil {
		return err
	}
	p.Returns = append(p.Returns, linked)
	return nil
}

// planBranchOf makes a returning worktree's branch again if that has gone. It refuses
// if another worktree is on it.
func (p planner) planBranchOf(ctx context.Context, linked *snapshot.Linked) error {
	branch := linked.Head.Branch
	if branch == "" {
		return nil
	}
	checkedOutIn, err := p.st.Repo.CheckedOutElsewhere(ctx)
	if err != nil {
		return err
	}
	checkedOutIn[p.Head.Branch] = git.Path(p.st.Repo.Root())
	if folder := checkedOutIn[branch]; folder != "" && folder != linked.Path {
		return recovery.ErrCheckedOut.With("branch", branch.Short(), "path", folder)
	}

	hasGone := p.now.Shared.Refs[branch] == "" && linked.Head.Commit != ""
	isPlanned := slices.ContainsFunc(p.Refs, func(update write.RefUpdate) bool { return update.Name == branch })
	if hasGone && !isPlanned {
		p.Refs = append(p.Refs, write.RefUpdate{Name: branch, To: linked.Head.Commit})
	}
	return nil
}

// writeLinked makes a worktree again.
func writeLinked(ctx context.Context, st *storage.Storage, w *write.Writer, linked *snapshot.Linked) error {
	gitFiles, err := manifest.Read(ctx, st, linked.GitFiles)
	if err != nil {
		return err
	}
	files, err := manifest.Read(ctx, st, linked.Files)
	if err != nil {
		return err
	}
	mentions := snapshot.Mentions{IDs: []git.Hash{linked.Head.Commit}, Blobs: gitFiles.Blobs()}
	if err := importFromVault(ctx, st, w, mentions, linked.Index); err != nil {
		return err
	}

	// The user's files are worth having even if git's cannot be written.
	gitDir := linked.GitDir(st.Repo)
	gitErr := manifest.WriteAll(ctx, st, gitDir, gitFiles)
	filesErr := manifest.WriteAll(ctx, st, string(linked.Path), files)
	if err := errors.Join(gitErr, filesErr); err != nil {
		return err
	}
	// It may have a new name, or the project may have moved.
	if hasFolder := len(linked.Files) > 0; hasFolder && !namesGitDir(string(linked.Path), gitDir) {
		if err := write.LinkWorktree(gitDir, string(linked.Path)); err != nil {
			return err
		}
	}

	index := filepath.Join(gitDir, "index")
	if _, err := os.Stat(index); err == nil {
		return nil // only the folder had gone
	}
	return linked.Index.Extract(ctx, st, index)
}

// namesGitDir reports whether a folder's .git file leads to a git directory.
func namesGitDir(folder, gitDir string) bool {
	link, _ := os.ReadFile(filepath.Join(folder, ".git")) // without it, the folder is anyone's
	named := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")))
	if !filepath.IsAbs(named) {
		named = filepath.Join(folder, named)
	}
	return disk.RealPath(named) == disk.RealPath(gitDir)
}
