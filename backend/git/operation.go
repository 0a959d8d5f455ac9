package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Operation is a multi-step git command that has stopped and waits for the user.
type Operation string

// The operations that can be in progress.
const (
	Merging       Operation = "merge"
	Rebasing      Operation = "rebase"
	Applying      Operation = "am"
	CherryPicking Operation = "cherry-pick"
	Reverting     Operation = "revert"
)

// The order matters: a rebase can stop inside a merge or a pick of its own.
var operationMarkers = []struct {
	name      string
	operation Operation
}{
	{"rebase-apply/applying", Applying},
	{"rebase-apply", Rebasing},
	{"rebase-merge", Rebasing},
	{"MERGE_HEAD", Merging},
	{"CHERRY_PICK_HEAD", CherryPicking},
	{"REVERT_HEAD", Reverting},
}

// OperationInProgress returns the empty operation if there is none.
func (r *Repository) OperationInProgress(ctx context.Context) (Operation, error) {
	pseudoRefs, err := r.PseudoRefs(ctx)
	if err != nil {
		return "", err
	}
	for _, marker := range operationMarkers {
		if exists(filepath.Join(r.gitDir, marker.name)) || pseudoRefs[RefName(marker.name)] != "" {
			return marker.operation, nil
		}
	}
	// Between two picks of a series, only the list of those still to come is left.
	switch todo := r.readState("sequencer/todo"); {
	case strings.HasPrefix(todo, "pick"):
		return CherryPicking, nil
	case strings.HasPrefix(todo, "revert"):
		return Reverting, nil
	}
	return "", nil
}

// MergeHeads lists the commits that a merge in progress brings in.
func (r *Repository) MergeHeads() []Hash {
	return convert[Hash](strings.Fields(r.readState("MERGE_HEAD")))
}

// rebasedBranch is the branch that a rebase in progress will move, if any.
func (r *Repository) rebasedBranch() RefName {
	for _, folder := range []string{"rebase-merge", "rebase-apply"} {
		if name := RefName(r.readState(folder + "/head-name")); name.Kind() == Branch {
			return name
		}
	}
	return ""
}

// readState returns a small file of the git directory, or "" if it is absent.
func (r *Repository) readState(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.gitDir, name))
	return strings.TrimSpace(string(content))
}
