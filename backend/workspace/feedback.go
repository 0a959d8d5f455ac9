package workspace

import (
	"context"
	"slices"
	"time"

	"belay/backend/agent/feedback"
	"belay/backend/agent/policy"
	"belay/backend/git"
	"belay/backend/review"
	"belay/backend/review/record"
)

// Quote gives threads their code, as far as an agent may see that in the worktree that they are on,
// or with none, in this one. While the rules cannot be read, it may see none.
func (w *Workspace) Quote(ctx context.Context, on *git.Worktree, threads []feedback.Thread) {
	if on != nil && !on.Missing {
		w = w.Member(w.Repo.Sibling(*on))
	}
	feedback.Quote(ctx, threads, w.policyReader)
}

// PrepareToQuote reads the history that quoting needs, for which a hook has no time.
func (w *Workspace) PrepareToQuote(ctx context.Context) {
	_, _ = w.policyReader(ctx) // comments then go without their code
}

func (w *Workspace) policyReader(ctx context.Context) (*policy.Reader, error) {
	rules, err := LoadAgentRules()
	if err != nil {
		return nil, err
	}
	return rules.Policy.Reader(ctx, w.Pipeline.repo, &w.family.past)
}

// Handover is a way to give an agent comments as text.
type Handover struct {
	// Room is how many characters it takes at once, and Patience how long quoting code may take.
	Room     int
	Patience time.Duration
	Give     func(prompt string) error
}

// Deliver gives an agent the comments on this worktree that none has had, if there are any. They
// count as delivered only once it has taken them.
func (w *Workspace) Deliver(ctx context.Context, to Handover) (hasGiven bool, _ error) {
	if hasNews, err := w.Reviews.HasNews(ctx); !hasNews {
		return false, err
	}
	// An agent that calls several tools at once has a hook for each.
	release, err := record.HoldDelivery(ctx, w.Repo.Layout)
	if err != nil {
		return false, err
	}
	defer release()
	threads, err := w.Reviews.Open(ctx, review.Request{})
	if threads = feedback.News(threads); err != nil || len(threads) == 0 {
		return false, err
	}
	quoting, cancel := context.WithTimeout(ctx, to.Patience)
	defer cancel()
	w.Quote(quoting, nil, threads)
	threads = feedback.Fitting(threads, to.Room)
	if err := to.Give(feedback.Prompt(threads)); err != nil {
		return false, err
	}
	return true, w.Reviews.Delivered(context.WithoutCancel(ctx), threads)
}

// Prompt is the threads of a review that wait for an answer, as text to paste. It is asked of the
// review's own worktree, if it has one.
func (w *Workspace) Prompt(ctx context.Context, request review.Request) (string, error) {
	threads, err := w.Reviews.Open(ctx, request)
	threads = slices.DeleteFunc(threads, feedback.Thread.IsAnswered)
	w.Quote(ctx, nil, threads)
	return feedback.Prompt(threads), err
}
