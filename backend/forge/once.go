package forge

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"belay/backend/git"
)

// Once makes writes that are safe to try again. An answer can be lost after the server has acted,
// so each first looks whether it has been done, and after a failure looks again.
type Once struct {
	Forge Forge
	// User is whom the forge takes the writer for.
	User string
}

// lookTimeout is how long a user who has cancelled a write waits to learn whether it was done.
const lookTimeout = 10 * time.Second

func once(ctx context.Context, isDone func(context.Context) (bool, error), write func() error) error {
	if wasDone, err := isDone(ctx); wasDone || err != nil {
		return err
	}
	return orAnyway(ctx, isDone, write())
}

// orAnyway drops the error of a write that has been done all the same.
func orAnyway(ctx context.Context, isDone func(context.Context) (bool, error), err error) error {
	if err == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTimeout)
	defer cancel()
	if wasDone, _ := isDone(ctx); wasDone { // the write's own error says more
		return nil
	}
	return err
}

// Create does nothing if the branch has this very pull request, and refuses if it has another.
func (o Once) Create(ctx context.Context, proposal Proposal) error {
	exists := func(ctx context.Context) (bool, error) {
		open, err := o.Forge.List(ctx)
		i := slices.IndexFunc(open, func(pull PullRequest) bool { return pull.IsFrom(proposal.Fork, proposal.Head) })
		if i < 0 {
			return false, err
		}
		pull, err := o.Forge.Get(ctx, open[i].Number)
		if err == nil && (pull.Author != o.User || !proposal.describes(pull)) {
			err = ErrExists.With("branch", proposal.Head, "number", pull.Number)
		}
		return err == nil, err
	}
	return once(ctx, exists, func() error { return o.Forge.Create(ctx, proposal) })
}

func (p Proposal) describes(pull PullRequest) bool {
	// A forge may take a prefix such as "WIP:" off the title, and make a draft for that.
	hasTitle := strings.HasSuffix(p.Title, pull.Title) && (pull.Draft == p.IsDraft || pull.Title != p.Title)
	return hasTitle && pull.Base == p.Base && slices.Equal(strings.Fields(pull.Body), strings.Fields(p.Body))
}

// IsFrom takes an empty fork for the repository itself.
func (p PullRequest) IsFrom(fork, head string) bool {
	return p.Head == head && strings.EqualFold(p.Fork, fork)
}

// Merge refuses a pull request that has another commit or another base by now. It also refuses one
// that is merged already, since nothing says that this was done in the way that was previewed.
func (o Once) Merge(ctx context.Context, pull PullRequest, method Method) error {
	if err := o.checkOpen(ctx, pull); err != nil {
		return err
	}
	isMerged := func(ctx context.Context) (bool, error) {
		now, err := o.unmoved(ctx, pull)
		return err == nil && now.State == Merged, err
	}
	return orAnyway(ctx, isMerged, o.Forge.Merge(ctx, pull, method))
}

func (o Once) checkOpen(ctx context.Context, pull PullRequest) error {
	now, err := o.unmoved(ctx, pull)
	switch {
	case err != nil:
		return err
	case now.State == Merged:
		return ErrAlreadyMerged.With("number", pull.Number)
	case now.State == Closed:
		return ErrNoPullRequest.With("number", pull.Number)
	}
	return nil
}

func (o Once) unmoved(ctx context.Context, pull PullRequest) (PullRequest, error) {
	now, err := o.Forge.Get(ctx, pull.Number)
	if err == nil && (now.Commit != pull.Commit || now.Base != pull.Base) {
		err = ErrMoved.With("number", pull.Number)
	}
	return now, err
}

// Reply does nothing if these are the user's words in the thread, and nobody has spoken since.
func (o Once) Reply(ctx context.Context, pull PullRequest, to Thread, text string) error {
	isSaid := func(ctx context.Context) (bool, error) {
		threads, err := o.Forge.Threads(ctx, pull.Number)
		// A forge may keep an answer to a comment on the whole as a new such comment.
		threads = slices.DeleteFunc(threads, func(thread Thread) bool {
			isNewOnWhole := to.Path == "" && thread.Path == "" && len(thread.Comments) == 1
			return thread.ID != to.ID && !isNewOnWhole
		})
		return o.isLastWord(threads, text), err
	}
	return once(ctx, isSaid, func() error { return o.Forge.Reply(ctx, pull, to, text) })
}

// isLastWord reports whether the user has said a text in some threads since anyone else spoke there.
func (o Once) isLastWord(threads []Thread, text string) bool {
	var comments []Comment
	for _, thread := range threads {
		comments = append(comments, thread.Comments...)
	}
	// Times have whole seconds. Within one, ids of the same kind tell the order.
	slices.SortFunc(comments, func(a, b Comment) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.ID, a.ID)) })
	i := slices.IndexFunc(comments, func(comment Comment) bool { return comment.Author != o.User || comment.Text == text })
	return i >= 0 && comments[i].Author == o.User
}

// Review publishes those of its parts that the pull request lacks. A verdict is only for the commit that was seen.
func (o Once) Review(ctx context.Context, pull PullRequest, review Review) error {
	if review.Verdict == ChangesRequested {
		review.Reason = review.Text
	}
	rest := review
	isPublished := func(ctx context.Context) (bool, error) {
		threads, err := o.Forge.Threads(ctx, pull.Number)
		if err != nil {
			return false, err
		}
		verdicts, err := o.Forge.Verdicts(ctx, pull.Number)
		rest = o.unpublished(review, pull.Commit, threads)
		own := verdicts[o.User]
		hasVerdict := review.Verdict == NoVerdict || own.Verdict == review.Verdict && cmp.Or(own.Commit, pull.Commit) == pull.Commit
		if hasVerdict && rest.Text == "" { // to give it again would make a second review
			rest = Review{Verdict: NoVerdict, Lines: rest.Lines}
		}
		return rest.IsEmpty(), err
	}
	if err := o.checkOpen(ctx, pull); err != nil {
		return err
	}
	return once(ctx, isPublished, func() error { return o.Forge.Review(ctx, pull, rest) })
}

// unpublished counts only what was said of this commit, or where the forge does not tell, what was said last.
func (o Once) unpublished(review Review, commit git.Hash, threads []Thread) Review {
	has := func(path git.Path, line int, text string) bool {
		there := slices.DeleteFunc(slices.Clone(threads), func(thread Thread) bool { return thread.Path != path || thread.Line != line })
		isOwn := func(thread Thread) bool {
			return thread.Commit == commit && thread.Comments[0].Author == o.User && thread.Comments[0].Text == text
		}
		isOfOtherCommit := func(thread Thread) bool { return path == "" && thread.Commit != "" }
		return slices.ContainsFunc(there, isOwn) || o.isLastWord(slices.DeleteFunc(there, isOfOtherCommit), text)
	}
	if has("", 0, review.Text) {
		review.Text = ""
	}
	review.Lines = slices.DeleteFunc(slices.Clone(review.Lines), func(c LineComment) bool {
		return has(c.Path, c.Line, c.Text) || has("", 0, c.Unplaced())
	})
	return review
}

// Unplaced is the comment's text for where it cannot stand by its line.
func (c LineComment) Unplaced() string {
	place := c.Path.String()
	if c.Line > 0 {
		place += ":" + strconv.Itoa(c.Line)
	}
	if place == "" {
		return c.Text
	}
	return "`" + place + "`: " + c.Text
}
