package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/review"
)

// Reasons not to publish.
const (
	ErrUnknownVerdict fault.Code = "unknown_verdict"
	ErrNeedsReason    fault.Code = "verdict_needs_reason"
)

const (
	titleComment        message.Key = "title.pull_comment"
	titleApprove        message.Key = "title.pull_approve"
	titleRequestChanges message.Key = "title.pull_request_changes"
	titleReply          message.Key = "title.pull_reply"
	titleResolve        message.Key = "title.pull_resolve"
	titleReopen         message.Key = "title.pull_reopen"

	postOnWhole   message.Key = "note.post_on_whole"
	postOnLine    message.Key = "note.post_on_line"
	postReply     message.Key = "note.post_reply"
	notePublishes message.Key = "note.pull_publishes"
)

var reviewTitles = map[forge.Verdict]message.Key{
	forge.NoVerdict:        titleComment,
	forge.Approved:         titleApprove,
	forge.ChangesRequested: titleRequestChanges,
}

// These are what a person says on a pull request. No agent can propose one.
var (
	Review  = ops.Declare(ops.Declaration{Action: "pr_review", UsesForge: true}, prepareReview)
	Reply   = ops.Declare(ops.Declaration{Action: "pr_reply", UsesForge: true}, prepareReply)
	Resolve = ops.Declare(ops.Declaration{Action: "pr_resolve", UsesForge: true}, prepareResolve)
)

// ReviewArgs are those of [Review].
type ReviewArgs struct {
	Seen
	Verdict  string              `json:"verdict" help:"approved, changes_requested or none"`
	Message  string              `json:"message" help:"the message"`
	Comments []forge.LineComment `json:"comments" arg:"limits" help:"comments on its files and lines"`
}

func prepareReview(ctx context.Context, s *state.State, args ReviewArgs) (*ops.Prepared, error) {
	known, pull, err := args.find(ctx, s)
	if err != nil {
		return nil, err
	}
	said, err := args.review()
	if err != nil {
		return nil, err
	}
	p := beginPost(s, known, pull.Commit)
	p.Preview.Title = reviewTitles[said.Verdict].With("number", pull.Number, "subject", pull.Title)
	p.Preview.Target = pull.Commit
	if said.Text != "" {
		p.Preview.Posts = append(p.Preview.Posts, plan.Post{Where: postOnWhole.With(), Text: said.Text})
	}
	for _, comment := range said.Lines {
		p.Preview.Posts = append(p.Preview.Posts, plan.Post{Where: postOnLine.With("path", comment.Path, "line", comment.Line), Text: comment.Text})
	}
	p.AddForgeWrite(func(ctx context.Context) error { return known.Once().Review(ctx, pull, said) })
	return p, nil
}

// review puts the comments that have no line into its text.
func (a ReviewArgs) review() (said forge.Review, err error) {
	said.Verdict = cmp.Or(forge.Verdict(strings.ToLower(strings.TrimSpace(a.Verdict))), forge.NoVerdict)
	paragraphs := []string{a.Message}
	for _, comment := range a.Comments {
		if comment.Text, err = textOf(comment.Text); err != nil {
			return said, err
		}
		if comment.Line > 0 {
			said.Lines = append(said.Lines, comment)
		} else {
			paragraphs = append(paragraphs, comment.Unplaced())
		}
	}
	said.Text, err = textOf(strings.Join(paragraphs, "\n\n"))
	switch {
	case err != nil:
		return said, err
	case reviewTitles[said.Verdict] == "":
		return said, ErrUnknownVerdict.With("verdict", a.Verdict)
	case said.Text == "" && said.Verdict == forge.ChangesRequested:
		return said, ErrNeedsReason
	case said.IsEmpty():
		return said, review.ErrBlank
	}
	return said, nil
}

func beginPost(s *state.State, known forge.Known, facts ...any) *ops.Prepared {
	p := begin(s, known, facts...)
	p.Preview.Warn(notePublishes.With("name", known.User, "host", known.Host()))
	return p
}

// InThread names one of a pull request's threads.
type InThread struct {
	Numbered
	Thread string `json:"thread" help:"the thread's id"`
}

// find needs the pull request to have been looked at. It need not be open.
func (a InThread) find(s *state.State) (forge.Known, forge.Thread, error) {
	known, err := s.Forge()
	thread, isFound := known.Thread(a.Number, a.Thread)
	if err != nil || !isFound {
		return known, forge.Thread{}, cmp.Or[error](err, review.ErrUnknownThread.With("id", a.Thread))
	}
	return known, thread, nil
}

// ReplyArgs are those of [Reply].
type ReplyArgs struct {
	InThread
	Message string `json:"message" help:"the message"`
}

func prepareReply(_ context.Context, s *state.State, args ReplyArgs) (*ops.Prepared, error) {
	known, thread, err := args.find(s)
	if err != nil {
		return nil, err
	}
	text, err := textOf(args.Message)
	if text == "" {
		return nil, cmp.Or[error](err, review.ErrBlank)
	}
	// On most forges this will stand apart from what it answers.
	if thread.Path == "" {
		opening, _, _ := strings.Cut(thread.Comments[0].Text, "\n")
		text = fmt.Sprintf("> %.200s\n\n%s", strings.TrimSpace(opening), text)
	}
	p := beginPost(s, known)
	p.Preview.Title = titleReply.With("number", args.Number)
	p.Preview.Posts = []plan.Post{{Where: postReply.With("name", thread.Comments[0].Author), Text: text}}
	pull := known.Details[args.Number].PullRequest
	p.AddForgeWrite(func(ctx context.Context) error { return known.Once().Reply(ctx, pull, thread, text) })
	return p, nil
}

// ResolveArgs are those of [Resolve].
type ResolveArgs struct {
	InThread
	Reopen bool `json:"reopen" help:"open the thread again"`
}

func prepareResolve(_ context.Context, s *state.State, args ResolveArgs) (*ops.Prepared, error) {
	known, thread, err := args.find(s)
	if err != nil {
		return nil, err
	}
	title := titleResolve
	if args.Reopen {
		title = titleReopen
	}
	p := beginPost(s, known)
	p.Preview.Title = title.With("number", args.Number, "name", thread.Comments[0].Author)
	p.AddForgeWrite(func(ctx context.Context) error { return known.Forge.Resolve(ctx, args.Number, thread, !args.Reopen) })
	return p, nil
}
