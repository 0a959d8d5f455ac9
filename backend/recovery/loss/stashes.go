package loss

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
)

// A stash is a commit of the files on disk. Its first parent is what HEAD was, its second
// has the index, and its third, if there is one, the untracked files.
const (
	stashIndex     = "^2"
	stashUntracked = "^3"
)

// treesOf names the trees with the files that were on disk.
func treesOf(stash git.Stash) []string {
	id := string(stash.ID)
	return []string{id, id + stashUntracked}
}

// commitsOf names the commits that hold a stash's changes.
func commitsOf(stash git.Stash) []git.Revision {
	id := git.Revision(stash.ID)
	return []git.Revision{id, id + stashIndex, id + stashUntracked}
}

func hasStash(stashes []git.Stash, id git.Hash) bool {
	return slices.ContainsFunc(stashes, func(stash git.Stash) bool { return stash.ID == id })
}

// lostStashes returns those of some dropped stashes that were not applied.
func (r refState) lostStashes(ctx context.Context, dropped []git.Stash, history History) ([]Stash, error) {
	var lost []Stash
	for _, stash := range dropped {
		if hasStash(r.stashes, stash.ID) {
			continue
		}
		wasApplied, err := r.wasApplied(ctx, stash, history)
		if err != nil {
			return nil, err
		}
		if !wasApplied {
			lost = append(lost, Stash{ID: stash.ID, Message: stash.Message})
		}
	}
	return lost, nil
}

// wasApplied reports whether each of a stash's edits has reached some worktree.
func (r refState) wasApplied(ctx context.Context, stash git.Stash, history History) (bool, error) {
	edits, err := r.readStash(ctx, stash)
	if err != nil {
		return false, err
	}
	for _, worktree := range r.worktrees {
		if worktree.Missing || len(edits) == 0 {
			continue
		}
		if edits, err = r.notIn(ctx, r.st.Repo.Sibling(worktree), edits); err != nil {
			return false, err
		}
	}
	if len(edits) == 0 {
		return true, nil
	}
	return r.wereOnceApplied(ctx, stash, edits, history)
}

// readStash returns what a stash does to each file, as rewrites that have no later text yet.
// It leaves out the deletions, which hold no work.
func (r refState) readStash(ctx context.Context, stash git.Stash) (edits []rewriteOf, _ error) {
	commit, err := r.repo.Commit(ctx, git.Revision(stash.ID))
	if err != nil {
		return nil, err
	}
	files, err := r.repo.ChangedEntries(ctx, commit.FirstParent(), stash.ID)
	if err != nil {
		return nil, err
	}
	if len(commit.Parents) > 2 {
		untracked, err := r.repo.Tree(ctx, commit.Parents[2])
		if err != nil {
			return nil, err
		}
		maps.Copy(files, untracked)
	}
	base, err := r.repo.TreeAt(ctx, commit.FirstParent(), files.Paths())
	for path, object := range files {
		if object.IsFile() && object.ID != base[path].ID {
			edits = append(edits, rewriteOf{path: path, base: base[path].ID, was: object.ID})
		}
	}
	return edits, err
}

// notIn returns the edits that show neither in a worktree's files, nor as a side of a conflict there.
func (r refState) notIn(ctx context.Context, worktree *git.Repository, edits []rewriteOf) (missing []rewriteOf, _ error) {
	conflicts, err := worktree.Conflicts(ctx)
	if err != nil {
		return nil, err
	}
	resolved, err := worktree.ResolvedConflicts(ctx)
	if err != nil {
		return nil, err
	}
	const theirs = 3
	for _, edit := range edits {
		if conflicts.AtStage(edit.path, theirs).ID == edit.was || resolved.AtStage(edit.path, theirs).ID == edit.was {
			continue
		}
		shows, err := r.showsOnDisk(ctx, worktree.Root(), edit)
		if err != nil {
			return nil, err
		}
		if !shows {
			missing = append(missing, edit)
		}
	}
	return missing, nil
}

func (r refState) showsOnDisk(ctx context.Context, root string, edit rewriteOf) (bool, error) {
	entry, _ := disk.Stat(root, edit.path) // what cannot be read is not there
	if entry.Kind != disk.File {
		return entry.Kind == disk.Link, nil
	}
	edit.is, _ = disk.Hash(root, edit.path, r.repo.ObjectFormat()) // it then matches no version
	if edit.is == edit.was || edit.is == edit.base {
		return edit.is == edit.was, nil
	}
	texts, err := readTexts(ctx, r.st, []git.Hash{edit.base, edit.was})
	if err != nil {
		return false, err
	}
	if entry.Stamp.Size <= maxText {
		text, _ := os.ReadFile(disk.Join(root, edit.path))
		texts[edit.is] = string(text)
	}
	if edit.with(texts).keepsTheEdit() {
		return true, nil
	}
	// Under a filter, the file is another text than git's.
	converted, err := r.st.Repo.StoredAs(ctx, root, []git.Path{edit.path})
	return slices.Contains(converted, edit.was), err
}

// wereOnceApplied is for edits that have been changed beyond recognition since. It looks for
// them in later commits, and in the points that had the stash. If a file is as the stash
// found it, its edit was taken back, and the stash was all that still had it.
func (r refState) wereOnceApplied(ctx context.Context, stash git.Stash, edits []rewriteOf, history History) (bool, error) {
	const few = 20
	isTakenBack := func(edit rewriteOf) bool {
		id, _ := disk.Hash(r.repo.Root(), edit.path, r.repo.ObjectFormat()) // it is empty if the file has gone
		return id == edit.base
	}
	if len(edits) > few {
		return false, nil
	}
	saved, err := r.filesBeside(ctx, stash, history)
	if err != nil {
		return false, err
	}
	for _, edit := range edits {
		versions, err := r.repo.BlobsAt(ctx, git.Between(stash.ID, r.head.Commit), edit.path)
		if err != nil {
			return false, err
		}
		for _, files := range saved {
			if blob := regularBlob(files[edit.path]); blob != "" && !isTakenBack(edit) {
				versions = append(versions, blob)
			}
		}
		var rewrites []rewriteOf
		for _, edit.is = range versions {
			rewrites = append(rewrites, edit)
		}
		if shown, err := pathsWhere(ctx, r.st, rewrites, rewrite.keepsTheEdit); err != nil || len(shown) == 0 {
			return false, err
		}
	}
	return true, nil
}

// filesBeside returns the pages, each once, of the recent points that had a stash in their list.
func (r refState) filesBeside(ctx context.Context, stash git.Stash, history History) (saved []manifest.Manifest, _ error) {
	hadIt := map[git.Hash]bool{}
	var pages []git.Hash
	for _, point := range history(time.Unix(stash.Time, 0)) {
		if _, isKnown := hadIt[point.Shared]; !isKnown {
			shared, err := snapshot.ReadShared(ctx, r.st, point)
			if err != nil {
				return nil, err
			}
			hadIt[point.Shared] = hasStash(shared.Stashes, stash.ID)
		}
		if hadIt[point.Shared] {
			pages = append(pages, point.Files...)
		}
	}
	slices.Sort(pages)
	err := manifest.ReadEach(ctx, r.st, slices.Compact(pages), func(_ git.Hash, files manifest.Manifest) { saved = append(saved, files) })
	return saved, err
}
