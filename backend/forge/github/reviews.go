package github

import (
	"cmp"
	"context"
	"encoding/json"

	sdk "github.com/google/go-github/v92/github"

	"belay/backend/forge"
	"belay/backend/git"
)

var (
	verdicts = map[string]forge.Verdict{"APPROVED": forge.Approved, "CHANGES_REQUESTED": forge.ChangesRequested, "DISMISSED": forge.NoVerdict}
	events   = map[forge.Verdict]string{forge.NoVerdict: "COMMENT", forge.Approved: "APPROVE", forge.ChangesRequested: "REQUEST_CHANGES"}
)

func (f *Forge) reviews(ctx context.Context, number int) ([]*sdk.PullRequestReview, error) {
	return allPages(func(page sdk.ListOptions) ([]*sdk.PullRequestReview, *sdk.Response, error) {
		return f.client.PullRequests.ListReviews(ctx, f.owner, f.name, number, &page)
	})
}

// Verdicts implements [forge.Forge].
func (f *Forge) Verdicts(ctx context.Context, number int) (map[string]forge.Decision, error) {
	reviews, err := f.reviews(ctx, number)
	byName := map[string]forge.Decision{}
	for _, review := range reviews {
		if verdict, isOne := verdicts[review.GetState()]; isOne {
			byName[review.GetUser().GetLogin()] = forge.Decision{Verdict: verdict, Commit: git.Hash(review.GetCommitID())}
		}
	}
	return byName, err
}

// Threads implements [forge.Forge].
func (f *Forge) Threads(ctx context.Context, number int) ([]forge.Thread, error) {
	threads, err := f.threadsOnLines(ctx, number)
	if err != nil {
		return nil, err
	}
	comments, err := allPages(func(page sdk.ListOptions) ([]*sdk.IssueComment, *sdk.Response, error) {
		return f.client.Issues.ListComments(ctx, f.owner, f.name, number, &sdk.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	for _, c := range comments {
		comment := forge.Comment{ID: c.GetID(), Author: c.GetUser().GetLogin(), Text: c.GetBody(), Time: c.GetCreatedAt().Time}
		threads = append(threads, forge.OnWhole("comment", "", comment))
	}
	reviews, err := f.reviews(ctx, number)
	for _, r := range reviews {
		if r.GetBody() != "" && r.GetState() != "PENDING" {
			comment := forge.Comment{ID: r.GetID(), Author: r.GetUser().GetLogin(), Text: r.GetBody(), Time: r.GetSubmittedAt().Time}
			threads = append(threads, forge.OnWhole("review", git.Hash(r.GetCommitID()), comment))
		}
	}
	return threads, err
}

// Only GraphQL knows a thread's id, and whether it is resolved.
const threadsQuery = `query Threads($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
      }
    }
  }
}`

type threadNode struct {
	ID         string
	IsResolved bool
	Comments   connection[struct{ FullDatabaseID json.Number }]
}

func (f *Forge) threadsOnLines(ctx context.Context, number int) (threads []forge.Thread, _ error) {
	comments, err := allPages(func(page sdk.ListOptions) ([]*sdk.PullRequestComment, *sdk.Response, error) {
		return f.client.PullRequests.ListComments(ctx, f.owner, f.name, number, &sdk.PullRequestListCommentsOptions{ListOptions: page})
	})
	if err != nil || len(comments) == 0 {
		return nil, err
	}
	type data struct {
		Repository struct {
			PullRequest struct{ ReviewThreads connection[threadNode] }
		}
	}
	pick := func(d data) connection[threadNode] { return d.Repository.PullRequest.ReviewThreads }
	nodes, err := allNodes(ctx, f, threadsQuery, variables{"owner": f.owner, "name": f.name, "number": number}, pick)
	for _, node := range nodes {
		if thread := node.thread(comments); len(thread.Comments) > 0 {
			threads = append(threads, thread)
		}
	}
	return threads, err
}

// thread finds its comments among all those on lines.
func (n threadNode) thread(all []*sdk.PullRequestComment) forge.Thread {
	thread := forge.Thread{ID: n.ID, Resolved: n.IsResolved}
	var first int64
	for _, node := range n.Comments.Nodes {
		first, _ = node.FullDatabaseID.Int64() // with none, it has no comments
	}
	for _, c := range all {
		if c.GetID() == first {
			thread.Path = git.Path(c.GetPath())
			thread.Line = c.GetOriginalLine()
			thread.Removed = c.GetSide() == "LEFT"
			thread.Commit = git.Hash(c.GetOriginalCommitID())
		}
		if cmp.Or(c.GetInReplyTo(), c.GetID()) == first {
			comment := forge.Comment{ID: c.GetID(), Author: c.GetUser().GetLogin(), Text: c.GetBody(), Time: c.GetCreatedAt().Time}
			thread.Comments = append(thread.Comments, comment)
		}
	}
	return thread
}

// Review implements [forge.Forge]. A comment that the server's diff has no place for goes on the whole,
// and last, so that nothing is published if the review is refused.
func (f *Forge) Review(ctx context.Context, pull forge.PullRequest, review forge.Review) error {
	inside, outside, err := f.splitByDiff(ctx, pull.Number, review.Lines)
	if err != nil {
		return err
	}
	review.Lines = inside
	if !review.IsEmpty() {
		if err := f.createReview(ctx, pull, review); err != nil {
			return err
		}
	}
	for _, comment := range outside {
		if err := f.commentOnWhole(ctx, pull, comment.Unplaced()); err != nil {
			return err
		}
	}
	return nil
}

func (f *Forge) createReview(ctx context.Context, pull forge.PullRequest, review forge.Review) error {
	request := &sdk.PullRequestReviewRequest{CommitID: new(string(pull.Commit)), Event: new(events[review.Verdict])}
	request.Body = new(cmp.Or(review.Text, review.Reason))
	for _, c := range review.Lines {
		side := "RIGHT"
		if c.Removed {
			side = "LEFT"
		}
		request.Comments = append(request.Comments, &sdk.DraftReviewComment{Path: new(string(c.Path)), Line: &c.Line, Side: &side, Body: &c.Text})
	}
	_, _, err := f.client.PullRequests.CreateReview(ctx, f.owner, f.name, pull.Number, request)
	return err
}

func (f *Forge) commentOnWhole(ctx context.Context, pull forge.PullRequest, text string) error {
	_, _, err := f.client.Issues.CreateComment(ctx, f.owner, f.name, pull.Number, sdk.IssueCommentRequest{Body: text})
	return err
}

// Reply implements [forge.Forge].
func (f *Forge) Reply(ctx context.Context, pull forge.PullRequest, to forge.Thread, text string) error {
	if to.Path == "" {
		return f.commentOnWhole(ctx, pull, text)
	}
	_, _, err := f.client.PullRequests.CreateCommentInReplyTo(ctx, f.owner, f.name, pull.Number, text, to.Comments[0].ID)
	return err
}

const (
	resolveMutation = `mutation Resolve($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }`
	reopenMutation  = `mutation Reopen($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { thread { id } } }`
)

// Resolve implements [forge.Forge].
func (f *Forge) Resolve(ctx context.Context, _ int, thread forge.Thread, isResolved bool) error {
	mutation := reopenMutation
	if isResolved {
		mutation = resolveMutation
	}
	return f.query(ctx, mutation, variables{"id": thread.ID}, nil)
}
