package workspace

import (
	"context"
	"errors"
	"sync/atomic"

	"belay/backend/git/write"
	"belay/backend/platform/askpass"
)

// connect lets a transfer ask the user, who cancels it by refusing to answer.
func (o Options) connect(ctx context.Context, transfer func(write.Connection) error) error {
	c := write.Connection{Progress: o.OnProgress}
	if o.Ask == nil {
		return transfer(c)
	}
	var refused atomic.Bool
	env, stop, err := askpass.Serve(ctx, func(ctx context.Context, question askpass.Question) (string, bool) {
		if refused.Load() {
			return "", false // ssh would ask twice more
		}
		answer, ok := o.Ask(ctx, question)
		refused.Store(!ok)
		return answer, ok
	})
	if err != nil {
		return err
	}
	defer stop()
	c.Askpass = env
	err = transfer(c)
	if err != nil && refused.Load() && !errors.Is(err, write.ErrPushUnconfirmed) {
		return context.Canceled
	}
	return err
}
