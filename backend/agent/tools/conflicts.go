package tools

import (
	"context"

	"belay/backend/git"
)

type conflictsResult struct {
	Operation git.Operation `json:"operation,omitempty"`
	// Ours is the commit checked out, and Theirs the one being applied to it.
	Ours   *CommitSummary `json:"ours,omitempty"`
	Theirs *CommitSummary `json:"theirs,omitempty"`
	// Position says which of Total commits the operation has stopped at.
	Position  int        `json:"step,omitempty"`
	Total     int        `json:"steps,omitempty"`
	Conflicts []conflict `json:"conflicts"`
	Truncated bool       `json:"truncated"`
}

type conflict struct {
	Path git.Path `json:"path"`
	Kind string   `json:"kind"`
}

var conflictKinds = map[string]string{
	"UU": "both_modified",
	"AA": "both_added",
	"DD": "both_deleted",
	"AU": "added_by_ours",
	"UA": "added_by_theirs",
	"DU": "deleted_by_ours",
	"UD": "deleted_by_theirs",
}

func conflictsTool() Tool {
	return define("get_conflicts",
		"The operation that has stopped, its two sides, and the files in conflict. read_file shows their markers. Only the user can continue or abort.",
		conflicts)
}

func conflicts(ctx context.Context, t Table, args skipArg) (conflictsResult, error) {
	stop, err := t.repo().Stop(ctx)
	if err != nil {
		return conflictsResult{}, err
	}
	status, err := t.repo().Porcelain(ctx)
	result := conflictsResult{Operation: stop.Operation, Position: stop.Step, Total: stop.Steps}
	for _, entry := range status.Entries {
		if entry.Conflicted {
			result.Conflicts = append(result.Conflicts, conflict{Path: entry.Path, Kind: conflictKinds[entry.Letters]})
		}
	}
	side := func(id git.Hash) *CommitSummary {
		commit, err := t.repo().Commit(ctx, git.Revision(id))
		if err != nil {
			return nil // a side need not be a commit
		}
		return &t.summarise(commit)[0]
	}
	if stop.Operation != "" || len(result.Conflicts) > 0 {
		result.Ours = side(status.Head)
		result.Theirs = side(stop.Applying)
	}
	result.Conflicts = page(result.Conflicts, args.Skip, maxListed, &result.Truncated)
	return result, err
}
