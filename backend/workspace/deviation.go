package workspace

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
)

const (
	noteOtherConflicts message.Key = "note.other_conflicts"
	noteNoConflicts    message.Key = "note.no_conflicts"
	noteNotCompared    message.Key = "note.not_compared"
)

// deviation says how an operation's result differs from its preview, or returns nil.
func deviation(ctx context.Context, op *ops.Prepared, before, after position) *message.Message {
	if note := otherConflicts(op, before, after); note != nil {
		return note
	}
	note, err := op.CompareHistory(ctx, after.head)
	if err != nil {
		slog.Error("cannot compare a result with its preview", "action", op.Preview.Action, "error", err)
		return new(noteNotCompared.With())
	}
	return note
}

func otherConflicts(op *ops.Prepared, before, after position) *message.Message {
	met := after.newConflicts(before)
	predicted := git.NewPathSet(op.Preview.Conflicts)
	unexpected := slices.IndexFunc(met, func(path git.Path) bool {
		name, _, _ := strings.Cut(string(path), "~")
		return !predicted[path] && !predicted[git.Path(name)]
	})
	switch {
	case op.Preview.ResultTree == "" && len(predicted) == 0: // it said that it could not tell
	case unexpected >= 0 && !op.Restores:
		return new(noteOtherConflicts.With("path", met[unexpected]))
	case len(predicted) > 0 && len(after.conflicts) == 0:
		return new(noteNoConflicts.With())
	}
	return nil
}
