package ops

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"belay/backend/disk"
	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Site is the worktree that an operation is prepared in, with the facts that
// every operation needs, read once.
type Site struct {
	Repo   *git.Repository
	Points *recovery.Store

	Head git.Head
	// Tree is HEAD's.
	Tree       git.Tree
	Index      git.Index
	Refs       []git.Ref
	InProgress git.Operation
}

func survey(ctx context.Context, repo *git.Repository, points *recovery.Store) (site *Site, err error) {
	site = &Site{Repo: repo, Points: points}
	if site.Head, err = repo.Head(ctx); err != nil {
		return nil, err
	}
	if site.Tree, err = repo.Tree(ctx, site.Head.Commit); err != nil {
		return nil, err
	}
	if site.Index, err = repo.Index(ctx); err != nil {
		return nil, err
	}
	if site.Refs, err = repo.Refs(ctx); err != nil {
		return nil, err
	}
	site.InProgress, err = repo.OperationInProgress(ctx)
	return site, err
}

// branchName is how a title refers to what is checked out.
func (s *Site) branchName() string { return cmp.Or(s.Head.Branch.Short(), string(git.HeadRef)) }

// awaitsCommit reports whether an operation is in progress that the next commit
// concludes, and that a reset abandons.
func (s *Site) awaitsCommit() bool {
	return slices.Contains([]git.Operation{git.Merging, git.CherryPicking, git.Reverting}, s.InProgress)
}

// conflicts lists the unresolved paths, in order.
func (s *Site) conflicts() []git.Path {
	var paths []git.Path
	for path, entries := range s.Index {
		if entries[0].Stage > 0 {
			paths = append(paths, path)
		}
	}
	return sorted(paths)
}

// newPreview is the preview of an operation that changes nothing.
func (s *Site) newPreview() plan.Preview {
	return plan.Preview{
		Head: s.Head.Commit, Conflicts: []git.Path{}, Overwrites: []git.Path{}, Notes: []plan.Note{},
		Files: []git.FileChange{}, Commands: []string{}, Before: []plan.GraphRow{}, After: []plan.GraphRow{},
	}
}

// fingerprint digests all that a person approves: the place, the preview, and
// the exact content of the inputs.
func (s *Site) fingerprint(prepared Prepared) (string, error) {
	// The graphs follow from the ids, except for labels of unrelated branches,
	// which someone in another worktree may move at any time.
	preview := prepared.Preview
	preview.Before, preview.After = nil, nil
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode([]any{s.Head, s.InProgress, s.Repo.MergeHeads(), prepared.Undoes, preview}); err != nil {
		return "", err
	}
	listing, err := disk.Scan(s.Repo.Root(), prepared.Inputs, nil)
	if err != nil {
		return "", err
	}
	for _, path := range sorted(prepared.Inputs) {
		entry := listing[path]
		var content git.Hash
		if entry.Kind == disk.File {
			if content, err = disk.Hash(s.Repo.Root(), path, s.Repo.ObjectFormat()); err != nil {
				return "", err
			}
		}
		digest.Write(fmt.Appendf(nil, "%q %v %s %o %q %s\n", path, s.Index[path], entry.Kind, entry.Perm, entry.Target, content))
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// sorted joins lists into one that is in order, has no repeats, and is not nil.
func sorted(lists ...[]git.Path) []git.Path {
	paths := append([]git.Path{}, slices.Concat(lists...)...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// without returns the paths that are not in set.
func without(paths []git.Path, set git.PathSet) []git.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool { return set[path] })
}
