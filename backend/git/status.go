package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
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
	// OriginalPath is set for a rename.
	OriginalPath Path       `json:"originalPath,omitempty"`
	Kind         ChangeKind `json:"kind"`
	Staged       bool       `json:"staged"`
	Unstaged     bool       `json:"unstaged"`
}

// Paths returns the change's path, and for a rename its original one too.
func (c Change) Paths() []Path {
	if c.OriginalPath == "" {
		return []Path{c.Path}
	}
	return []Path{c.Path, c.OriginalPath}
}

// Find returns the change at path, or [ErrNotChanged].
func (s Status) Find(path Path) (Change, error) {
	i, found := slices.BinarySearchFunc(s.Changes, path, func(c Change, p Path) int { return cmp.Compare(c.Path, p) })
	if !found {
		return Change{}, ErrNotChanged.With("path", path)
	}
	return s.Changes[i], nil
}

// Status reads the worktree's state.
func (r *Repository) Status(ctx context.Context) (Status, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:   "status",
		Config: []string{"status.renames=true"}, // "copies" would list the source of a copy as renamed
		Flags:  []string{"--porcelain=v2", "-z", "--branch", "--ahead-behind", "--untracked-files=all", "--find-renames"},
	})
	if err != nil {
		return Status{}, err
	}
	status, err := parseStatus(out.Records("\x00"))
	if err != nil {
		return Status{}, err
	}
	status.Branch = cmp.Or(status.Branch, r.rebasedBranch().Short())
	status.Operation, err = r.OperationInProgress(ctx)
	return status, err
}

// fieldsBeforePath is the length of each type of porcelain v2 record.
var fieldsBeforePath = map[string]int{"1": 8, "2": 9, "u": 10, "?": 1}

func parseStatus(records []string) (Status, error) {
	status := Status{Changes: []Change{}}
	for i := 0; i < len(records); i++ {
		recordType, rest, _ := strings.Cut(records[i], " ")
		if recordType == "#" {
			status.readHeader(rest)
			continue
		}
		count := fieldsBeforePath[recordType]
		fields := strings.SplitN(records[i], " ", count+1)
		if count == 0 || len(fields) <= count || count > 1 && len(fields[1]) != 2 || recordType == "2" && i+1 == len(records) {
			return Status{}, fmt.Errorf("git status: unexpected record %q", records[i])
		}
		change := newChange(recordType, fields[1], fields[count])
		if recordType == "2" {
			i++
			change.OriginalPath = Path(records[i])
		}
		status.Changes = append(status.Changes, change)
	}
	// After `git rm --cached`, git lists a path as deleted and again as untracked.
	// The deletion comes first, and is the one that a commit would take.
	slices.SortStableFunc(status.Changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	status.Changes = slices.CompactFunc(status.Changes, func(a, b Change) bool { return a.Path == b.Path })
	return status, nil
}

func newChange(recordType, states, path string) Change {
	switch {
	case recordType == "?" && strings.HasSuffix(path, "/"):
		return Change{Path: Path(strings.TrimSuffix(path, "/")), Kind: Nested}
	case recordType == "?":
		return Change{Path: Path(path), Kind: Untracked}
	case recordType == "u":
		return Change{Path: Path(path), Kind: Conflicted}
	}
	change := Change{Path: Path(path), Kind: Modified, Staged: states[0] != '.', Unstaged: states[1] != '.'}
	switch {
	case strings.Contains(states, "D"):
		change.Kind = Deleted
	case recordType == "2":
		change.Kind = Renamed
	case strings.Contains(states, "A"):
		change.Kind = Added
	}
	return change
}

func (s *Status) readHeader(header string) {
	switch key, value, _ := strings.Cut(header, " "); {
	case key == "branch.oid" && value != "(initial)":
		s.Head = Hash(value)
	case key == "branch.head" && value != "(detached)":
		s.Branch = value
	case key == "branch.upstream":
		s.Upstream = value
	case key == "branch.ab":
		_, _ = fmt.Sscanf(value, "+%d -%d", &s.Ahead, &s.Behind) // "+? -?" leaves both at zero
	}
}
