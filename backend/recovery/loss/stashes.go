package loss

import (
	"context"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// A stash is a commit of the files on disk. Its first parent is what HEAD was, its second
// has the index, and its third, if there is one, the untracked files.
const (
	stashBase      = "^1"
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

// lostStashes finds which of the stashes that existed at some time were dropped and not applied.
func (r refState) lostStashes(ctx context.Context, was []git.Stash, then time.Time) ([]Stash, error) {
	var lost []Stash
	for _, stash := range was {
		if hasStash(r.stashes, stash.ID) {
			continue
		}
		wasApplied, err := r.wasApplied(ctx, stash, then)
		if err != nil {
			return nil, err
		}
		if !wasApplied {
			lost = append(lost, Stash{ID: stash.ID, Message: stash.Message})
		}
	}
	return lost, nil
}

// wasApplied reports whether some worktree has got all of a stash's files since a time.
func (r refState) wasApplied(ctx context.Context, stash git.Stash, since time.Time) (bool, error) {
	content, err := readStashContent(ctx, r.repo, stash)
	if err != nil {
		return false, err
	}
	for _, worktree := range r.worktrees {
		isMissing := func(path git.Path) bool { return !content.hasReached(string(worktree.Path), path, since) }
		if !slices.ContainsFunc(content.paths, isMissing) {
			return true, nil
		}
	}
	return false, nil
}

// stashContent is the files that a stash adds or changes.
type stashContent struct {
	format git.ObjectFormat
	paths  []git.Path
	// stashed has their versions in the stash, and bases those that it was made on.
	stashed map[git.Version]bool
	bases   map[git.Version]bool
}

func readStashContent(ctx context.Context, repo *git.Repository, stash git.Stash) (stashContent, error) {
	files, err := repo.StashedFiles(ctx, git.Revision(stash.ID))
	if err != nil {
		return stashContent{}, err
	}
	content := stashContent{format: repo.ObjectFormat()}
	for _, file := range files {
		if file.File.Kind != git.Deleted {
			content.paths = append(content.paths, file.File.Path)
		}
	}
	if content.stashed, err = repo.VersionsOf(ctx, content.paths, treesOf(stash)...); err != nil {
		return stashContent{}, err
	}
	content.bases, err = repo.VersionsOf(ctx, content.paths, string(stash.ID)+stashBase)
	return content, err
}

// hasReached reports whether a worktree has a file as the stash had it, or has had it
// changed since the given time, as a pop that merges does.
func (c stashContent) hasReached(root string, path git.Path, since time.Time) bool {
	entry, _ := disk.Stat(root, path) // what cannot be read is not there
	if entry.Kind != disk.File {
		return entry.Kind == disk.Link
	}
	id, _ := disk.Hash(root, path, c.format) // it then matches no version
	version := git.Version{Path: path, ID: id}
	if c.stashed[version] {
		return true
	}
	return !c.bases[version] && entry.Stamp.Modified >= since.UnixNano()
}
