package workspace

import (
	"context"

	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/queue"
	"belay/backend/recovery"
)

// transfer does an operation's work with a server, if it has any.
func (p *Pipeline) transfer(ctx context.Context, turn *queue.Turn, op *ops.Prepared, entry *recovery.Entry) error {
	switch {
	case op.Push != nil:
		return p.send(ctx, turn, op, entry)
	case op.Transfer != nil:
		return p.network.connect(ctx, func(c write.Connection) error { return op.Transfer(ctx, p.writer(), c) })
	}
	return nil
}

// send leaves the queue for as long as the server takes.
func (p *Pipeline) send(ctx context.Context, turn *queue.Turn, op *ops.Prepared, entry *recovery.Entry) error {
	return turn.Without(func() error {
		sent, err := p.network.send(ctx, op)
		if !ops.WasCutShort(err) { // if it was, it may have arrived all the same
			entry.Push = sent
		}
		return err
	})
}
