package git

import (
	"context"
	"os"
	"strings"
	"time"

	"belay/backend/git/internal/run"
)

// OperationReader reads the merge, rebase or series of picks that is in progress.
type OperationReader struct {
	git     run.Runner
	state   stateDir
	history *HistoryReader
	objects *ObjectReader
	refs    *RefReader
}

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
func (r *OperationReader) OperationInProgress(ctx context.Context) (Operation, error) {
	pseudoRefs, err := r.refs.PseudoRefs(ctx)
	if err != nil {
		return "", err
	}
	for _, marker := range operationMarkers {
		if r.state.has(marker.name) || pseudoRefs[RefName(marker.name)] != "" {
			return marker.operation, nil
		}
	}
	// Between two picks of a series, only the list of those still to come is left.
	todo := r.state.read("sequencer/todo")
	switch {
	case strings.HasPrefix(todo, "pick"):
		return CherryPicking, nil
	case strings.HasPrefix(todo, "revert"):
		return Reverting, nil
	}
	return "", nil
}

// MergeHeads lists the commits that a merge in progress brings in.
func (r *OperationReader) MergeHeads() []Hash {
	return convert[Hash](strings.Fields(r.state.read("MERGE_HEAD")))
}

// StoppedAt returns when the operation in progress stopped at its present commit,
// which tells two attempts at the same merge apart. It is zero if git left no sign.
func (r *OperationReader) StoppedAt() time.Time {
	for _, name := range []string{"MERGE_MSG", "rebase-apply/patch"} {
		if info, err := os.Stat(r.state.file(name)); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}
