package workspace

import (
	"context"
	"fmt"
	"slices"

	"belay/backend/agent/tools"
	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/review"
)

// Details reads one pull request with its checks and threads, and fetches its commits if they are not here.
func (p *PullRequests) Details(ctx context.Context, number int) (forge.Details, error) {
	tracker, err := p.tracker(ctx)
	if err != nil {
		return forge.Details{}, err
	}
	details, err := tracker.Details(ctx, number)
	if err != nil {
		return forge.Details{}, err
	}
	known, _ := tracker.Known() // only its place is needed
	return details, p.fetch(ctx, known, details.PullRequest)
}

// fetch makes no ref for the pull request, so that it leaves no trace in History.
func (p *PullRequests) fetch(ctx context.Context, known forge.Known, pull forge.PullRequest) error {
	remotes, err := p.repo.Remotes(ctx)
	if err != nil {
		return err
	}
	base := git.RemoteRef{Remote: known.Remote, Ref: git.BranchRef(pull.Base)}
	tracking := remotes.Tracking(base)
	_, noCommit := p.repo.Resolve(ctx, git.Revision(pull.Commit))
	_, noBase := p.repo.Resolve(ctx, git.Revision(tracking))
	if pull.State != forge.Open || noCommit == nil && noBase == nil {
		return nil
	}
	request := write.Fetch{Remote: known.Remote, Refspecs: []string{known.Forge.RefOf(pull.Number), "+" + string(base.Ref) + ":" + string(tracking)}}
	return p.network.options.connect(ctx, func(c write.Connection) error { return p.network.writer.Fetch(ctx, request, c) })
}

// OfBranch reads the open pull request of the branch that is checked out. It fetches nothing.
func (p *PullRequests) OfBranch(ctx context.Context) (forge.Details, error) {
	known, err := p.refresh(ctx, false)
	if err != nil {
		return forge.Details{}, err
	}
	branch, err := p.repo.CurrentBranch(ctx)
	if err != nil {
		return forge.Details{}, err
	}
	remotes, err := p.repo.Remotes(ctx)
	if err != nil {
		return forge.Details{}, err
	}
	pull, isFound := known.From(remotes.Destination(branch))
	if !isFound {
		return forge.Details{}, tools.ErrNoPullRequest
	}
	tracker, err := p.tracker(ctx)
	if err != nil {
		return forge.Details{}, err
	}
	return tracker.Details(ctx, pull.Number)
}

// Review reads a review, with the threads that its pull request had when that was last read.
func (p *PullRequests) Review(ctx context.Context, request review.Request) (review.Review, error) {
	known, _ := p.known() // then it has none
	return p.reviews.ReadWith(ctx, request, known.Details[request.Pull].Threads)
}

// HandThread sends one of a pull request's threads to the agent of a review.
func (p *PullRequests) HandThread(ctx context.Context, request review.Request, id string) error {
	known, _ := p.known() // then it has none
	thread, isFound := known.Thread(request.Pull, id)
	if !isFound {
		return review.ErrUnknownThread.With("id", id)
	}
	return p.reviews.Hand(ctx, request, thread)
}

// HandCheck does the same with what a check has said.
func (p *PullRequests) HandCheck(ctx context.Context, request review.Request, name string) error {
	known, _ := p.known() // then it has none
	details := known.Details[request.Pull]
	i := slices.IndexFunc(details.Checks, func(check forge.Check) bool { return check.Name == name })
	if i < 0 {
		return review.ErrUnknownThread.With("id", name)
	}
	check := details.Checks[i]
	text := fmt.Sprintf("The check %q on %.7s: %s\n%s\n%s", name, details.PullRequest.Commit, check.Outcome, check.URL, check.Summary)
	id := "check " + string(details.PullRequest.Commit) + " " + name
	return p.reviews.Hand(ctx, request, forge.Thread{ID: id, Comments: []forge.Comment{{Author: name, Text: text}}})
}
