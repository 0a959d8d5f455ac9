package loss

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// theIndex stands for the index among the names of trees.
const theIndex = ""

// keptNowhere returns those of paths whose content in a baseline was uncommitted, and
// that no commit or stash has taken since. The cheap tests come first, and most paths
// never reach the others.
//
// It looks at the refs as they are now, and not as a later snapshot has them, because
// `git stash` may have finished while the files were being read.
func keptNowhere(ctx context.Context, st *storage.Storage, before Baseline, files manifest.Manifest, paths []git.Path, later ...snapshot.Snapshot) ([]git.Path, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	repo := st.RepoWithVault()
	head := treeOfHead(st, before.Snapshot)
	inHead, err := versionsIn(ctx, repo, paths, head)
	paths = those(paths, func(path git.Path) bool {
		return !inHead[git.Version{Path: path, ID: files[path].Blob(repo.ObjectFormat())}]
	})
	if err != nil || len(paths) == 0 {
		return nil, err
	}

	now, err := readRefState(ctx, st)
	if err != nil {
		return nil, err
	}
	taken, err := now.takenSince(ctx, before)
	if err != nil {
		return nil, err
	}
	leftBehind, err := taken.leftBehind(ctx, st, before, files, paths)
	paths = append(those(paths, func(path git.Path) bool { return !taken.paths[path] }), leftBehind...)
	if err != nil || len(paths) == 0 {
		return nil, err
	}

	held, err := heldByOperations(ctx, st, append(later, before.Snapshot))
	if err != nil {
		return nil, err
	}
	return notInTrees(ctx, st, files, paths, append([]string{head}, now.treesThatKeepFiles(held, len(paths))...))
}

func treeOfHead(st *storage.Storage, saved snapshot.Snapshot) string {
	return string(cmp.Or(saved.Head.Commit, st.Repo.ObjectFormat().EmptyTree()))
}

// notInTrees returns the paths at which no tree has what git would make of the file.
func notInTrees(ctx context.Context, st *storage.Storage, files manifest.Manifest, paths []git.Path, trees []string) ([]git.Path, error) {
	isThere, err := versionsIn(ctx, st.RepoWithVault(), paths, trees...)
	if err != nil {
		return nil, err
	}
	// Converting takes long, and is of no use for a path that no tree has.
	isInATree := git.PathSet{}
	for version := range isThere {
		isInATree[version.Path] = true
	}
	converted, err := convertedBlobs(ctx, st, files, those(paths, func(path git.Path) bool { return isInATree[path] }))
	return those(paths, func(path git.Path) bool { return !isThere[git.Version{Path: path, ID: converted[path]}] }), err
}

// manyPaths are quicker to find by reading a whole tree than by asking for each.
const manyPaths = 1000

// versionsIn has at least the versions that some trees give some paths.
func versionsIn(ctx context.Context, repo *git.Repository, paths []git.Path, trees ...string) (map[git.Version]bool, error) {
	if len(paths) < manyPaths {
		return repo.VersionsOf(ctx, paths, trees...)
	}
	existing, err := repo.ExistingObjects(ctx, slices.DeleteFunc(slices.Clone(trees), func(name string) bool { return name == theIndex }))
	if err != nil {
		return nil, err
	}
	versions := map[git.Version]bool{}
	for _, id := range slices.Compact(existing) {
		tree, err := repo.Tree(ctx, id)
		if err != nil {
			return nil, err
		}
		for path, object := range tree {
			versions[git.Version{Path: path, ID: object.ID}] = true
		}
	}
	if !slices.Contains(trees, theIndex) {
		return versions, nil
	}
	index, err := repo.Index(ctx)
	for path := range index {
		versions[git.Version{Path: path, ID: index.Staged(path).ID}] = true
	}
	return versions, err
}

// treesThatKeepFiles names the places where git may still offer a file: the index, the
// stashes, what an operation in progress holds, and the branches. Each is searched for
// each file, so the more files there are, the fewer it names.
func (r refState) treesThatKeepFiles(held []git.Hash, files int) []string {
	trees := []string{theIndex}
	for _, stash := range r.stashes {
		trees = append(trees, treesOf(stash)...)
	}
	branches := r.refs.Tips(func(name git.RefName) bool { return name.Kind() == git.Branch })
	for _, id := range slices.Concat(held, branches) {
		trees = append(trees, string(id))
	}
	const maxLookups = 50_000
	return trees[:min(len(trees), 3+maxLookups/files)]
}

// heldByOperations lists the objects that git's record of an operation in progress names.
// The record is in files, and with reftable partly in refs.
func heldByOperations(ctx context.Context, st *storage.Storage, snapshots []snapshot.Snapshot) ([]git.Hash, error) {
	var mentions snapshot.Mentions
	for _, saved := range snapshots {
		if saved.Operation == "" {
			continue
		}
		gitFiles, err := manifest.Read(ctx, st, saved.GitFiles)
		if err != nil {
			return nil, err
		}
		mentions.Blobs = append(mentions.Blobs, gitFiles.Blobs()...)

		shared, err := snapshot.ReadShared(ctx, st, saved)
		if err != nil {
			return nil, err
		}
		for name, id := range shared.Refs {
			if snapshot.IsPseudoRef(name) {
				mentions.IDs = append(mentions.IDs, id)
			}
		}
	}
	return mentions.Objects(ctx, st)
}
