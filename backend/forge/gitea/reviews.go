package gitea

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	sdk "gitea.dev/sdk"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/git"
)

var events = map[forge.Verdict]sdk.ReviewStateType{
	forge.NoVerdict:        sdk.ReviewStateComment,
	forge.Approved:         sdk.ReviewStateApproved,
	forge.ChangesRequested: sdk.ReviewStateRequestChanges,
}

func (f *Forge) allReviews(ctx context.Context, number int) ([]*sdk.PullReview, error) {
	return allPages(func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
		return f.client.PullRequests.ListPullReviews(ctx, f.owner, f.name, int64(number), sdk.ListPullReviewsOptions{ListOptions: page})
	})
}

// isPending is true of a review that has been begun in a browser, and not submitted.
func isPending(review *sdk.PullReview) bool { return review.State == sdk.ReviewStatePending }

func (f *Forge) reviews(ctx context.Context, number int) ([]*sdk.PullReview, error) {
	all, err := f.allReviews(ctx, number)
	return slices.DeleteFunc(all, isPending), err
}

// ownPending returns the id of the user's pending review, or zero.
func (f *Forge) ownPending(ctx context.Context, number int) (int64, error) {
	all, err := f.allReviews(ctx, number)
	if !slices.ContainsFunc(all, isPending) {
		return 0, err
	}
	// An administrator sees those of others too.
	about, err := f.About(ctx)
	for _, review := range all {
		if isPending(review) && nameOf(review.Reviewer) == about.User {
			return review.ID, nil
		}
	}
	return 0, err
}

// Verdicts implements [forge.Forge].
func (f *Forge) Verdicts(ctx context.Context, number int) (map[string]forge.Decision, error) {
	reviews, err := f.reviews(ctx, number)
	verdicts := map[string]forge.Decision{}
	for _, review := range reviews {
		for _, verdict := range []forge.Verdict{forge.Approved, forge.ChangesRequested} {
			if review.State == events[verdict] && !review.Dismissed {
				verdicts[nameOf(review.Reviewer)] = forge.Decision{Verdict: verdict, Commit: git.Hash(review.CommitID)}
			}
		}
	}
	return verdicts, err
}

// Threads implements [forge.Forge].
func (f *Forge) Threads(ctx context.Context, number int) (threads []forge.Thread, _ error) {
	// This list always comes whole.
	comments, _, err := f.client.Issues.ListIssueComments(ctx, f.owner, f.name, int64(number), sdk.ListIssueCommentOptions{})
	if err != nil {
		return nil, err
	}
	for _, c := range comments {
		threads = append(threads, forge.OnWhole("comment", "", forge.Comment{ID: c.ID, Author: nameOf(c.Poster), Text: c.Body, Time: c.Created}))
	}
	reviews, err := f.reviews(ctx, number)
	if err != nil {
		return nil, err
	}
	for _, r := range reviews {
		if r.Body != "" {
			text := forge.Comment{ID: r.ID, Author: nameOf(r.Reviewer), Text: r.Body, Time: r.Submitted}
			threads = append(threads, forge.OnWhole("review", git.Hash(r.CommitID), text))
		}
		if r.CodeCommentsCount == 0 {
			continue
		}
		onLines, _, err := f.client.PullRequests.ListPullReviewComments(ctx, f.owner, f.name, int64(number), r.ID)
		if err != nil {
			return nil, err
		}
		for _, comment := range onLines {
			threads = withComment(threads, git.Hash(r.CommitID), comment)
		}
	}
	return threads, nil
}

// withComment takes the comments on one line for a thread, as the server's own pages do.
func withComment(threads []forge.Thread, commit git.Hash, c *sdk.PullReviewComment) []forge.Thread {
	comment := forge.Comment{ID: c.ID, Author: nameOf(c.Reviewer), Text: c.Body, Time: c.Created}
	begun := forge.Thread{
		ID:       strconv.FormatInt(c.ID, 10),
		Path:     git.Path(c.Path),
		Line:     int(cmp.Or(c.LineNum, c.OldLineNum)),
		Removed:  c.LineNum == 0,
		Commit:   commit,
		Resolved: c.Resolver != nil,
		Comments: []forge.Comment{comment},
	}
	i := slices.IndexFunc(threads, func(t forge.Thread) bool {
		return t.Path == begun.Path && t.Line == begun.Line && t.Removed == begun.Removed
	})
	if i < 0 {
		return append(threads, begun)
	}
	threads[i].Comments = append(threads[i].Comments, comment)
	return threads
}

// Review implements [forge.Forge].
func (f *Forge) Review(ctx context.Context, pull forge.PullRequest, review forge.Review) error {
	// The server would submit a pending one together with this.
	pending, err := f.ownPending(ctx, pull.Number)
	if err != nil {
		return err
	}
	if pending != 0 {
		return forge.ErrPendingReview.With("number", pull.Number)
	}
	options := sdk.CreatePullReviewOptions{State: events[review.Verdict], Body: cmp.Or(review.Text, review.Reason), CommitID: string(pull.Commit)}
	for _, c := range review.Lines {
		comment := sdk.CreatePullReviewComment{Path: string(c.Path), Body: c.Text}
		if c.Removed {
			comment.OldLineNum = int64(c.Line)
		} else {
			comment.NewLineNum = int64(c.Line)
		}
		options.Comments = append(options.Comments, comment)
	}
	_, _, err = f.client.PullRequests.CreatePullReview(ctx, f.owner, f.name, int64(pull.Number), options)
	if errors.Is(err, forge.ErrRefused) || errors.Is(err, forge.ErrForbidden) {
		f.dropPending(ctx, pull.Number)
	}
	return err
}

// dropPending follows a refusal, after which the server keeps the review's comments as a pending one.
// If that stays, the next review says so.
func (f *Forge) dropPending(ctx context.Context, number int) {
	if pending, _ := f.ownPending(ctx, number); pending != 0 {
		_, _ = f.client.PullRequests.DeletePullReview(ctx, f.owner, f.name, int64(number), pending)
	}
}

// Reply implements [forge.Forge].
func (f *Forge) Reply(ctx context.Context, pull forge.PullRequest, to forge.Thread, text string) error {
	if to.Path == "" {
		_, _, err := f.client.Issues.CreateIssueComment(ctx, f.owner, f.name, int64(pull.Number), sdk.CreateIssueCommentOption{Body: text})
		return err
	}
	pull.Commit = cmp.Or(to.Commit, pull.Commit)
	reply := forge.LineComment{Path: to.Path, Line: to.Line, Removed: to.Removed, Text: text}
	return f.Review(ctx, pull, forge.Review{Verdict: forge.NoVerdict, Lines: []forge.LineComment{reply}})
}

// Resolve implements [forge.Forge]. Gitea 1.25 has no way to do that but its own pages.
func (f *Forge) Resolve(ctx context.Context, _ int, thread forge.Thread, isResolved bool) error {
	change := f.client.PullRequests.UnresolvePullReviewComment
	if isResolved {
		change = f.client.PullRequests.ResolvePullReviewComment
	}
	_, err := change(ctx, f.owner, f.name, thread.Comments[0].ID)
	if errors.Is(err, forge.ErrNotFound) || errors.Is(err, forge.ErrRefused) {
		return forge.ErrCannotResolve.With().Detailed(fault.From(err).Detail)
	}
	return err
}
