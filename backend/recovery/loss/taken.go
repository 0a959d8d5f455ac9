package loss

import (
	"context"
	"slices"
	"strings"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// taken is the commits and stashes that were made in a baseline's worktree since. What was
// fetched, or made in another worktree, holds other work.
type taken struct {
	commits []git.Revision
	// paths are those that they changed. Such a file may have been edited again first, so
	// it counts as kept unless it was [taken.leftBehind].
	paths git.PathSet
}

func (r refState) takenSince(ctx context.Context, before Baseline) (taken, error) {
	was, err := snapshot.ReadShared(ctx, r.st, before.Snapshot)
	if err != nil {
		return taken{}, err
	}
	commits, err := r.committedSince(ctx, before, was)
	if err != nil {
		return taken{}, err
	}
	for _, stash := range snapshot.StashesNotIn(r.stashes, was.Stashes) {
		isOfAnother := slices.ContainsFunc(r.worktrees, func(worktree git.Worktree) bool {
			return worktree.ID() != before.Worktree && stash.WasMadeOn(worktree.Branch)
		})
		if !isOfAnother {
			commits = append(commits, commitsOf(stash)...)
		}
	}
	paths, err := r.pathsChangedBy(ctx, commits)
	return taken{commits: commits, paths: paths}, err
}

// leftBehind returns those of some wiped paths of which a commit or a stash took only a part.
// Each version that was taken then has less than the file had and nothing new, and the file
// was written afterwards. Had the user edited it down first, it would be the older.
func (t taken) leftBehind(ctx context.Context, st *storage.Storage, before Baseline, files manifest.Manifest, paths []git.Path) ([]git.Path, error) {
	paths = those(paths, func(path git.Path) bool {
		return t.paths[path] && files[path].Kind == disk.File && t.cameBeforeWriteOf(st.Repo, path)
	})
	if len(paths) == 0 {
		return nil, nil
	}
	repo := st.RepoWithVault()
	base, err := repo.TreeAt(ctx, before.Snapshot.Head.Commit, paths)
	if err != nil {
		return nil, err
	}
	var trees []string
	for _, commit := range t.commits {
		trees = append(trees, string(commit))
	}
	versions, err := versionsIn(ctx, repo, paths, trees...)
	if err != nil {
		return nil, err
	}

	var rewrites []rewriteOf
	isSuspect := git.NewPathSet(paths)
	for version := range versions {
		if path := version.Path; isSuspect[path] && version.ID != base[path].ID {
			rewrites = append(rewrites, rewriteOf{path, base[path].ID, git.Hash(files[path].Content), version.ID})
		}
	}
	parts, err := pathsWhere(ctx, st, rewrites, rewrite.onlyTakesBack)
	if err != nil {
		return nil, err
	}
	wholes, err := pathsWhere(ctx, st, rewrites, func(texts rewrite) bool { return !texts.onlyTakesBack() })
	return sortedSet(without(parts, wholes)), err
}

// cameBeforeWriteOf reports whether one of the commits is no newer than a file, or that has gone.
func (t taken) cameBeforeWriteOf(repo *git.Repository, path git.Path) bool {
	entry, _ := disk.Stat(repo.Root(), path) // what cannot be seen is taken for gone
	return entry.Kind != disk.File || slices.ContainsFunc(t.commits, func(commit git.Revision) bool {
		isID := !strings.Contains(string(commit), "^")
		return isID && !repo.WrittenAt(git.Hash(commit)).After(time.Unix(0, entry.Stamp.Modified))
	})
}

func (r refState) pathsChangedBy(ctx context.Context, commits []git.Revision) (git.PathSet, error) {
	paths, err := r.repo.PathsTouched(ctx, commits)
	return git.NewPathSet(paths), err
}

// committedSince lists the commits made in a baseline's worktree that git still offers,
// as they are or rebased. Only the reflog tells them from others': dates and authors do not.
func (r refState) committedSince(ctx context.Context, before Baseline, was snapshot.Shared) ([]git.Revision, error) {
	ref := git.HeadRef
	if before.Worktree != r.repo.WorktreeID() {
		ref = before.Snapshot.Head.Branch // the worktree has vanished, and its HEAD's reflog with it
	}
	if ref == "" {
		return nil, nil
	}
	moves, err := r.repo.MovesSince(ctx, ref, before.Time)
	if err != nil {
		return nil, err
	}

	// The newest move comes first, so a rebase is met before the commits that it rewrote.
	var made []git.Hash
	wasRebased := map[git.Hash]bool{}
	rebaseFollows := false
	for _, move := range moves {
		if move.IsCommit() {
			made = append(made, move.To)
			wasRebased[move.To] = rebaseFollows
		} else {
			rebaseFollows = move.StartsRebase()
		}
	}

	isNew, err := r.unreachable(ctx, made, tipsOf(was, before.Snapshot.Head))
	if err != nil {
		return nil, err
	}
	isDropped, err := r.unreachable(ctx, made, r.tips())
	if err != nil {
		return nil, err
	}
	var offered []git.Revision
	for _, id := range made {
		if isNew[id] && (!isDropped[id] || wasRebased[id]) {
			offered = append(offered, git.Revision(id))
		}
	}
	return offered, nil
}

// unreachable says which of some commits no tip reaches.
func (r refState) unreachable(ctx context.Context, commits, tips []git.Hash) (map[git.Hash]bool, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	nodes, err := r.repo.Walk(ctx, git.WalkRequest{Range: git.Range{Include: commits, Exclude: tips}, Limit: -1})
	if err != nil {
		return nil, err
	}
	found := make(map[git.Hash]bool, len(nodes))
	for _, node := range nodes {
		found[node.ID] = true
	}
	return found, nil
}

// tipsOf lists what HEAD and each branch and tag pointed at.
func tipsOf(shared snapshot.Shared, head git.Head) []git.Hash {
	tips := []git.Hash{head.Commit}
	for name, id := range shared.Refs {
		if !snapshot.IsPseudoRef(name) {
			tips = append(tips, id)
		}
	}
	return tips
}
