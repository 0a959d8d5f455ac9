package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Status is a worktree's branch and uncommitted changes.
type Status struct {
	// Branch is the short name, and during a rebase that of the branch being
	// rebased. It is empty when HEAD is otherwise detached.
	Branch string `json:"branch"`
	// Head is empty on a branch with no commits yet.
	Head     Hash   `json:"head"`
	Upstream string `json:"upstream"`
	// Ahead and Behind are as of the last fetch.
	Ahead     int       `json:"ahead"`
	Behind    int       `json:"behind"`
	Operation Operation `json:"operation"`
	// Changes has one entry per path, in order of path.
	Changes []Change `json:"changes"`
}

// ChangeKind says how a file differs from its earlier version.
type ChangeKind string

// The kinds of change.
const (
	Added      ChangeKind = "added"
	Modified   ChangeKind = "modified"
	Deleted    ChangeKind = "deleted"
	Renamed    ChangeKind = "renamed"
	Untracked  ChangeKind = "untracked"
	Conflicted ChangeKind = "conflicted"
	// Nested is an untracked folder that is a repository or worktree of its own.
	Nested ChangeKind = "nested"
)

// Change is one uncommitted file, compared with HEAD.
type Change struct {
	Path Path `json:"path"`
	// OriginalPath is set for a rename. An untracked file has one only where it is
	// shown as one of [DiffReader.MovedFiles].
	OriginalPath Path       `json:"originalPath,omitempty"`
	Kind         ChangeKind `json:"kind"`
	Staged       bool       `json:"staged"`
	Unstaged     bool       `json:"unstaged"`
	// CollidesWith is another tracked path that is the same file on this disk, and whose
	// content that file may have. So this path may only seem to be edited.
	CollidesWith Path `json:"collidesWith,omitempty"`
}

// CanBeCommitted is false for a change that has no file of its own to record.
func (c Change) CanBeCommitted() bool { return c.Kind != Nested && c.CollidesWith == "" }

// Paths returns the change's path, and for a rename its original one too.
func (c Change) Paths() []Path {
	if c.OriginalPath == "" {
		return []Path{c.Path}
	}
	return []Path{c.Path, c.OriginalPath}
}

// Find returns the change at path, or [ErrNotChanged].
func (s Status) Find(path Path) (Change, error) {
	i, found := slices.BinarySearchFunc(s.Changes, path, func(c Change, p Path) int {
		return cmp.Compare(c.Path, p)
	})
	if !found {
		return Change{}, ErrNotChanged.With("path", path)
	}
	return s.Changes[i], nil
}

// Status reads the worktree's state.
func (r *WorktreeReader) Status(ctx context.Context) (Status, error) {
	raw, err := r.Porcelain(ctx)
	if err != nil {
		return Status{}, err
	}
	status := Status{
		Branch:   cmp.Or(raw.Branch, r.layout.state().rebasedBranch().Short()),
		Head:     raw.Head,
		Upstream: raw.Upstream,
		Ahead:    raw.Ahead,
		Behind:   raw.Behind,
		Changes:  raw.changes(),
	}
	if err := r.markCollisions(ctx, status.Changes); err != nil {
		return Status{}, err
	}
	status.Operation, err = r.operation.OperationInProgress(ctx)
	return status, err
}

// Find returns the change at path, or [ErrNotChanged].
func (p Porcelain) Find(path Path) (Change, error) { return Status{Changes: p.changes()}.Find(path) }

func (p Porcelain) changes() []Change {
	changes := make([]Change, len(p.Entries))
	for i, entry := range p.Entries {
		changes[i] = newChange(entry)
	}
	// After `git rm --cached`, git lists a path as deleted and again as untracked.
	// The deletion comes first, and is the one that a commit would take.
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(changes, func(a, b Change) bool { return a.Path == b.Path })
}

func newChange(entry PorcelainEntry) Change {
	folder, isFolder := strings.CutSuffix(string(entry.Path), "/")
	switch {
	case isFolder:
		return Change{Path: Path(folder), Kind: Nested}
	case entry.IsUntracked():
		return Change{Path: entry.Path, Kind: Untracked}
	case entry.Conflicted:
		return Change{Path: entry.Path, Kind: Conflicted}
	}
	change := Change{
		Path:         entry.Path,
		OriginalPath: entry.OriginalPath,
		Kind:         Modified,
		Staged:       entry.Letters[0] != '.',
		Unstaged:     entry.Letters[1] != '.',
	}
	switch {
	case strings.Contains(entry.Letters, "D"):
		change.Kind = Deleted
	case entry.OriginalPath != "":
		change.Kind = Renamed
	case strings.Contains(entry.Letters, "A"):
		change.Kind = Added
	}
	return change
}
