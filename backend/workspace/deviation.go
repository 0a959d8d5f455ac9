package workspace

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/plan"
)

const (
	noteOtherTree      message.Key = "note.other_tree"
	noteOtherConflicts message.Key = "note.other_conflicts"
	noteNoConflicts    message.Key = "note.no_conflicts"
)

func (p *Pipeline) deviation(_ context.Context, op *ops.Prepared, before, after position) *message.Message {
	preview := op.Preview
	met, predicted := after.newConflicts(before), git.NewPathSet(preview.Conflicts)
	unexpected := slices.IndexFunc(met, func(path git.Path) bool {
		name, _, _ := strings.Cut(string(path), "~")
		return !predicted[path] && !predicted[git.Path(name)]
	})
	switch {
	case preview.ResultTree == "" && len(predicted) == 0: // it said that it could not tell
	case unexpected >= 0 && preview.Action != plan.Undo && preview.Action != plan.Restore:
		return new(noteOtherConflicts.With("path", met[unexpected]))
	case len(predicted) > 0 && len(after.conflicts) == 0:
		return new(noteNoConflicts.With())
	case preview.ResultTree != "" && preview.ResultTree != after.tree:
		return new(noteOtherTree.With())
	}
	return nil
}
