package workspace

import (
	"context"
	"errors"
	"time"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/queue"
	"belay/backend/recovery"
)

// confirmTimeout is how long a user who has cancelled a push waits to learn its outcome.
const confirmTimeout = 10 * time.Second

// transfer does an operation's work with a server, if it has any. It leaves the queue
// for as long as the server, or a password, takes.
func (p *Pipeline) transfer(ctx context.Context, turn *queue.Turn, op *ops.Prepared, entry *recovery.Entry) error {
	switch {
	case op.Push != nil:
		return turn.Without(func() error {
			sent, err := p.network.push(ctx, op)
			entry.Pushes = nil
			if sent != nil {
				entry.Pushes = append(entry.Pushes, *sent)
			}
			return err
		})
	case op.Transfer != nil:
		entry.Outcome = recovery.Sending
		entry.LeftQueue = true
		if err := p.points.Update(ctx, *entry); err != nil {
			return err
		}
		return turn.Without(func() error {
			return p.network.options.connect(ctx, func(c write.Connection) error { return op.Transfer(ctx, p.network.writer, c) })
		})
	}
	return nil
}

// push returns what the journal is to say of the server. A push that was cut off after
// it had been sent is a success if the server turns out to have it.
func (n *Network) push(ctx context.Context, op *ops.Prepared) (sent *write.Push, err error) {
	var answers askpass.Memory
	options := n.options
	options.Ask = answers.Recording(options.Ask)
	err = options.connect(ctx, func(c write.Connection) error {
		sent, err = op.Send(ctx, n.writer, c)
		return err
	})
	if errors.Is(err, write.ErrPushUnconfirmed) && n.confirm(ctx, *sent, answers.Recalling()) {
		err = nil
	}
	switch {
	case err == nil:
		n.fetchers.of(op.Push.Where.Remote).forgetFailure()
	case op.Push.Where.Ref.Kind() == git.Tag:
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
