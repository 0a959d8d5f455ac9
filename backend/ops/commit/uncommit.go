package commit

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
)

// ErrDetachedRoot refuses to leave HEAD pointing at nothing.
const ErrDetachedRoot fault.Code = "detached_root"

const titleUncommit message.Key = "title.uncommit"

// NoteStaysStaged says that the changes of commits which leave the branch stay staged.
const NoteStaysStaged message.Key = "note.reset_soft"

// Uncommit takes the last commit off the branch, and leaves its changes staged.
var Uncommit = ops.Declare(ops.Declaration{Action: "uncommit", InPlans: true}, prepareUncommit)

func prepareUncommit(ctx context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	last, err := lastCommit(ctx, s)
	if err != nil {
		return nil, err
	}
	parent := last.FirstParent()
	if parent == "" && s.Head.Branch == "" {
		return nil, ErrDetachedRoot
	}
	p, err := ops.BeginMove(ctx, s, parent)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleUncommit.With("subject", last.Subject)
	p.Preview.Target = parent
	p.Preview.Note(NoteStaysStaged.With())
	if parent != "" {
		p.AddCommands(write.Reset(write.Soft, parent))
		return p, nil
	}

	// Without its first commit, a branch has no ref.
	deletion := ops.BeginRefUpdate(s, write.RefUpdate{Name: s.Head.Branch, From: last.ID}, "uncommit")
	p.Preview.Commands = deletion.Preview.Commands
	p.Run = deletion.Run
	return p, nil
}
