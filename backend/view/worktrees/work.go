package worktrees

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// MaxCompared is the size past which an uncommitted file is listed, but not read.
const MaxCompared = git.MaxShownPatch

// Work is all that a worktree holds, committed or not.
type Work struct {
	Head git.Hash
	// Tree is what a commit of all its changes would have, but for those of TooLarge.
	Tree    git.Hash
	Changes []git.Change
	// TooLarge are the changed files that were not read.
	TooLarge disk.Listing
	// Edited is when a changed file was last written, in seconds since the Unix epoch.
	Edited int64
}

// ReadWork stores the uncommitted files that have at most limit bytes in a scratch area.
func ReadWork(ctx context.Context, scratch *git.Scratch, repo *git.Repository, limit int64) (Work, error) {
	return ReadWorkIn(ctx, scratch, repo, limit, nil)
}

// ReadWorkIn is [ReadWork] for some paths alone, unless those are nil or one of them has gone, since
// it may be any other by now.
func ReadWorkIn(ctx context.Context, scratch *git.Scratch, repo *git.Repository, limit int64, only git.PathSet) (Work, error) {
	status, err := repo.Status(ctx)
	if err != nil {
		return Work{}, err
	}
	if only != nil && areFiles(repo, only) {
		status.Changes = slices.DeleteFunc(status.Changes, func(change git.Change) bool { return !only[change.Path] })
	}
	work := Work{Head: status.Head, TooLarge: disk.Listing{}}
	selection := git.Selection{Entries: git.Index{}}
	for _, change := range status.Changes {
		if !change.CanBeCommitted() {
			continue
		}
		entry, err := disk.Stat(repo.Root(), change.Path)
		if err != nil {
			return Work{}, err
		}
		work.Changes = append(work.Changes, change)
		work.Edited = max(work.Edited, entry.Stamp.Modified/int64(time.Second))
		if entry.Stamp.Size > limit {
			work.TooLarge[change.Path] = entry
		} else {
			selection.Add(change)
		}
	}
	work.Tree, err = scratch.For(repo).EditTree(ctx, work.Head, selection)
	return work, err
}

func areFiles(repo *git.Repository, paths git.PathSet) bool {
	for path := range paths {
		if entry, _ := disk.Stat(repo.Root(), path); entry.Kind != disk.File {
			return false
		}
	}
	return true
}

// Pairs adds the files that were too large to those that differ between a base and the work's
// tree. Such a file's newer version has no mode, and an id that changes whenever it is written.
func (w Work) Pairs(stored []git.FilePair) []git.FilePair {
	pairs := slices.DeleteFunc(stored, func(pair git.FilePair) bool { return w.TooLarge[pair.Path].Kind != "" })
	for path, entry := range w.TooLarge {
		pairs = append(pairs, git.FilePair{
			FileChange: git.FileChange{Path: path, Kind: git.Modified},
			New:        git.Object{ID: git.Hash(fmt.Sprintf("%x-%x", entry.Stamp.Size, entry.Stamp.Modified))},
		})
	}
	slices.SortFunc(pairs, func(a, b git.FilePair) int { return cmp.Compare(a.Path, b.Path) })
	return pairs
}
