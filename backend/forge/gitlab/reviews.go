package gitlab

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"belay/backend/forge"
	"belay/backend/git"
)

// Verdicts implements [forge.Forge].
func (f *Forge) Verdicts(ctx context.Context, number int) (map[string]forge.Decision, error) {
	approvals, _, err := f.client.MergeRequestApprovals.GetConfiguration(f.path, int64(number), sdk.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	verdicts := map[string]forge.Decision{}
	for _, approver := range approvals.ApprovedBy {
		verdicts[nameOf(approver.User)] = forge.Decision{Verdict: forge.Approved}
	}
	reviewers, _, err := f.client.MergeRequests.GetMergeRequestReviewers(f.path, int64(number), sdk.WithContext(ctx))
	for _, reviewer := range reviewers {
		if reviewer.State == "requested_changes" {
			verdicts[nameOf(reviewer.User)] = forge.Decision{Verdict: forge.ChangesRequested}
		}
	}
	return verdicts, err
}

// Threads implements [forge.Forge].
func (f *Forge) Threads(ctx context.Context, number int) (threads []forge.Thread, _ error) {
	discussions, err := allPages(func(page sdk.ListOptions) ([]*sdk.Discussion, *sdk.Response, error) {
		options := &sdk.ListMergeRequestDiscussionsOptions{ListOptions: page}
		return f.client.Discussions.ListMergeRequestDiscussions(f.path, int64(number), options, sdk.WithContext(ctx))
	})
	for _, discussion := range discussions {
		// The server tells of each push and each label in a note of its own.
		if notes := slices.DeleteFunc(discussion.Notes, func(note *sdk.Note) bool { return note.System }); len(notes) > 0 {
			threads = append(threads, threadOf(discussion.ID, notes))
		}
	}
	return threads, err
}

func threadOf(id string, notes []*sdk.Note) forge.Thread {
	thread := forge.Thread{ID: id, Resolved: notes[0].Resolved}
	if at := notes[0].Position; at != nil {
		thread.Path = git.Path(cmp.Or(at.NewPath, at.OldPath))
		thread.Line = int(cmp.Or(at.NewLine, at.OldLine))
		thread.Removed = at.NewLine == 0 && at.OldLine > 0
		thread.Commit = git.Hash(at.HeadSHA)
	}
	for _, note := range notes {
		written := *cmp.Or(note.CreatedAt, new(time.Time))
		thread.Comments = append(thread.Comments, forge.Comment{ID: note.ID, Author: note.Author.Username, Text: asTyped(note.Body), Time: written})
	}
	return thread
}

// Review implements [forge.Forge]. It takes a request for each part.
func (f *Forge) Review(ctx context.Context, pull forge.PullRequest, review forge.Review) error {
	err := f.discussLines(ctx, pull, review.Lines)
	if err != nil {
		return err
	}
	if review.Text != "" {
		if err := f.discuss(ctx, pull, review.Text, nil); err != nil {
			return err
		}
	}
	switch review.Verdict {
	case forge.Approved:
		options := &sdk.ApproveMergeRequestOptions{SHA: new(string(pull.Commit))}
		_, _, err = f.client.MergeRequestApprovals.ApproveMergeRequest(f.path, int64(pull.Number), options, sdk.WithContext(ctx))
		err = f.asForbidden(err)
	case forge.ChangesRequested:
		err = f.requestChanges(ctx, pull)
	}
	return err
}

func (f *Forge) discussLines(ctx context.Context, pull forge.PullRequest, comments []forge.LineComment) error {
	if len(comments) == 0 {
		return nil
	}
	changed, err := f.changesOf(ctx, pull.Number)
	if err != nil {
		return err
	}
	for _, comment := range comments {
		err := f.discuss(ctx, pull, comment.Text, changed.positionOf(comment))
		if errors.Is(err, forge.ErrRefused) { // its diff lacks the line
			err = f.discuss(ctx, pull, comment.Unplaced(), nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Forge) discuss(ctx context.Context, pull forge.PullRequest, text string, position *sdk.PositionOptions) error {
	options := &sdk.CreateMergeRequestDiscussionOptions{Body: new(asText(text)), Position: position}
	_, _, err := f.client.Discussions.CreateMergeRequestDiscussion(f.path, int64(pull.Number), options, sdk.WithContext(ctx))
	return err
}

// The REST API has no way to do this.
const requestChangesMutation = `mutation($path: ID!, $iid: String!) {
  mergeRequestRequestChanges(input: {projectPath: $path, iid: $iid}) { errors }
}`

func (f *Forge) requestChanges(ctx context.Context, pull forge.PullRequest) error {
	var answer struct {
		Data struct {
			MergeRequestRequestChanges struct{ Errors []string }
		}
		Errors []struct{ Message string }
	}
	query := sdk.GraphQLQuery{Query: requestChangesMutation, Variables: map[string]any{"path": f.path, "iid": strconv.Itoa(pull.Number)}}
	_, err := f.client.GraphQL.Do(query, &answer, sdk.WithContext(ctx))
	reasons := answer.Data.MergeRequestRequestChanges.Errors
	for _, each := range answer.Errors {
		reasons = append(reasons, each.Message)
	}
	if len(reasons) > 0 {
		return forge.ErrRefused.With("host", f.client.BaseURL().Host).Detailed(strings.Join(reasons, "\n"))
	}
	return err
}

// Reply implements [forge.Forge].
func (f *Forge) Reply(ctx context.Context, pull forge.PullRequest, to forge.Thread, text string) error {
	options := &sdk.AddMergeRequestDiscussionNoteOptions{Body: new(asText(text))}
	_, _, err := f.client.Discussions.AddMergeRequestDiscussionNote(f.path, int64(pull.Number), to.ID, options, sdk.WithContext(ctx))
	return err
}

// Resolve implements [forge.Forge].
func (f *Forge) Resolve(ctx context.Context, number int, thread forge.Thread, isResolved bool) error {
	options := &sdk.ResolveMergeRequestDiscussionOptions{Resolved: &isResolved}
	_, _, err := f.client.Discussions.ResolveMergeRequestDiscussion(f.path, int64(number), thread.ID, options, sdk.WithContext(ctx))
	return err
}
