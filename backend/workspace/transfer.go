package workspace

import (
	"context"
	"errors"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/recovery"
)

// confirmTimeout is how long a user who has cancelled a push waits to learn its outcome.
const confirmTimeout = 10 * time.Second

// transfer does an operation's work with servers, if it has any.
func (e *execution) transfer(ctx context.Context, op *ops.Prepared) error {
	network := e.pipeline.network
	for _, request := range op.ForgeWrites {
		if err := e.withoutQueue(ctx, func() error { return request(ctx) }); err != nil {
			return err
		}
	}
	for _, push := range op.Pushes {
		// After a crash, the journal must know what the server may have taken.
		e.entry.Pushes = append(slices.Clip(e.sent), push)
		err := e.withoutQueue(ctx, func() error {
			sent, err := network.push(ctx, op, push)
			if sent != nil {
				e.sent = append(e.sent, *sent)
			}
			return err
		})
		e.entry.Pushes = e.sent
		if err != nil {
			return err
		}
	}
	if op.Transfer == nil {
		return nil
	}
	return e.withoutQueue(ctx, func() error {
		return network.options.connect(ctx, func(c write.Connection) error { return op.Transfer(ctx, network.writer, c) })
	})
}

// withoutQueue leaves the queue for as long as a server, or a password, takes.
func (e *execution) withoutQueue(ctx context.Context, transfer func() error) error {
	if e.completed > 0 {
		lost, err := e.pipeline.points.Checkpoint(ctx, &e.entry, ops.Committing(e.ran))
		if err != nil {
			return err
		}
		if lost != nil {
			e.result.Deviation = withLossNote(e.result.Deviation, *lost)
		}
	}
	e.entry.Outcome = recovery.Sending
	e.entry.LeftQueue = true
	if err := e.pipeline.points.Update(ctx, e.entry); err != nil {
		return err
	}
	err := e.turn.Without(transfer)

	// Others may have stopped, paused or continued something meanwhile. That is none of its doing.
	now, readErr := e.pipeline.position(context.WithoutCancel(ctx))
	if readErr != nil {
		return errors.Join(err, readErr)
	}
	e.before = now
	e.now = now
	return err
}

// push returns what the journal is to say of the server. A push that was cut off after
// it had been sent is a success if the server turns out to have it.
func (n *Network) push(ctx context.Context, op *ops.Prepared, push write.Push) (sent *write.Push, err error) {
	var answers askpass.Memory
	options := n.options
	options.Ask = answers.Recording(options.Ask)
	err = options.connect(ctx, func(c write.Connection) error {
		sent, err = op.Send(ctx, n.writer, push, c)
		return err
	})
	if errors.Is(err, write.ErrPushUnconfirmed) && n.confirm(ctx, *sent, answers.Recalling()) {
		err = nil
	}
	switch {
	case err == nil:
		n.fetchers.of(push.Where.Remote).forgetFailure()
	case push.Where.Ref.Kind() == git.Tag:
		// A branch's push may be undone once a fetch shows that it arrived. No fetch
		// shows that of a tag.
		sent = nil
	}
	return sent, err
}

func (n *Network) confirm(ctx context.Context, push write.Push, ask askpass.Ask) (hasArrived bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), confirmTimeout)
	defer cancel()
	err := Options{Ask: ask}.connect(ctx, func(c write.Connection) error {
		hasArrived = n.writer.ConfirmPush(ctx, push, c)
		return nil
	})
	return err == nil && hasArrived
}

// fetchIfRefused fetches the remote that refused a plan for having moved. Until then,
// a new preview would show what the last one did, and be refused too.
func (n *Network) fetchIfRefused(ctx context.Context, refused plan.Plan) error {
	failure := refused.Result.Error
	if failure == nil || failure.Code != write.ErrRemoteMoved {
		return nil
	}
	hasMoved := func(remote string, _ []string) bool { return remote == failure.Message.Values["remote"] }
	return n.fetchEach(ctx, hasMoved, n.fetchAsked)
}
