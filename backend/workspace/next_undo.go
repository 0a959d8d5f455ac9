package workspace

import (
	"context"

	"belay/backend/message"
	"belay/backend/ops"
)

// NextUndo is the title of what Undo would take back, or nil. Like Undo, it passes
// over a push that never arrived, or that someone has since built on.
func (w *Workspace) NextUndo(ctx context.Context) (*message.Message, error) {
	for entry, err := range w.Points.Journal.Undoable() {
		stands := true
		if err == nil && len(entry.Pushes) > 0 {
			stands, err = ops.PushStands(ctx, w.Repo, entry.Pushes[0])
		}
		if err != nil {
			return nil, err
		}
		if stands {
			return new(ops.TitleOf(entry)), nil
		}
	}
	return nil, nil
}
