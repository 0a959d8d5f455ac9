package review

import (
	"bytes"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/review/record"
)

// Reasons to refuse a comment.
const (
	ErrBlank         fault.Code = "comment_blank"
	ErrTooLong       fault.Code = "comment_too_long"
	ErrNoSuchFile    fault.Code = "comment_no_file"
	ErrNoSuchLine    fault.Code = "comment_no_line"
	ErrUnknownThread fault.Code = "unknown_thread"
	ErrNotADraft     fault.Code = "comment_sent"
)

// MaxText is how many characters a comment may have. An agent takes little more from a hook.
const MaxText = 8000

// Spot is what a new thread is about. The zero value is the whole review.
type Spot struct {
	Path git.Path `json:"path"`
	// Line and EndLine are zero for the whole file.
	Line    int `json:"line,omitempty"`
	EndLine int `json:"endLine,omitempty"`
	// Removed is set if the lines are the base's.
	Removed bool `json:"removed,omitempty"`
	// Version is the one that the lines were counted in. By default it is the file as it is now.
	Version *git.Object `json:"version,omitempty"`
}

// newComment is the person's, in a state, or with none an agent's.
func newComment(agent, text string, state record.State) (record.Comment, error) {
	text, err := checkText(text)
	return record.Comment{ID: newID(), Agent: agent, Text: text, Time: time.Now(), State: state}, err
}

func checkText(typed string) (string, error) {
	text := strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	switch {
	case text == "":
		return "", ErrBlank
	case utf8.RuneCountInString(text) > MaxText:
		return "", ErrTooLong.With("limit", MaxText)
	}
	return text, nil
}

func newID() string { return strings.ToLower(rand.Text()[:8]) }

// Begin starts a thread with one of the person's comments, and returns its id.
func (r *Reviewer) Begin(ctx context.Context, request Request, spot Spot, text string, state record.State) (string, error) {
	comment, err := newComment("", text, state)
	if err != nil {
		return "", err
	}
	v, err := r.look(ctx, Request{Worktree: request.Worktree, Target: request.Target, Base: request.Base, Pull: request.Pull})
	if err != nil {
		return "", err
	}
	defer v.close()

	thread := record.Thread{ID: newID(), Owner: v.ownership.owner, Comments: []record.Comment{comment}}
	err = r.threads.Update(ctx, func(threads []record.Thread) (_ []record.Thread, err error) {
		if spot.Path != "" {
			thread.Anchor, err = r.anchorAt(ctx, v, spot)
		}
		return append(threads, thread), err
	})
	return thread.ID, err
}

// anchorAt keeps the file, so that the thread outlasts every commit that has it.
func (r *Reviewer) anchorAt(ctx context.Context, v *view, spot Spot) (record.Anchor, error) {
	text, err := textAt(ctx, v, spot)
	if err != nil {
		return record.Anchor{}, err
	}
	begun := record.Anchor{Path: spot.Path, Line: spot.Line, EndLine: max(spot.Line, spot.EndLine), IsRemoved: spot.Removed}
	if count := len(slices.Collect(strings.Lines(text))); begun.Line < 0 || begun.EndLine > count {
		return record.Anchor{}, ErrNoSuchLine.With("path", spot.Path, "line", begun.EndLine, "lines", count)
	}
	tree, err := v.readTree(ctx)
	if err != nil {
		return record.Anchor{}, err
	}
	var neighbours bytes.Buffer
	for _, path := range tree.Paths() {
		neighbours.WriteString(string(path) + "\x00")
	}
	if begun.Neighbours, err = r.threads.Keep(neighbours.Bytes()); err == nil && text != "" {
		begun.Blob, err = r.threads.Keep([]byte(text))
	}
	return begun, err
}

func textAt(ctx context.Context, v *view, spot Spot) (string, error) {
	if spot.Version != nil {
		return v.text(ctx, *spot.Version)
	}
	if err := v.readPairs(ctx, v.scratch.DifferingPairs); err != nil {
		return "", err
	}
	object, err := v.objectAt(ctx, spot.Path)
	if err != nil {
		return "", err
	}
	if _, isChanged := v.pair(spot.Path); !isChanged && object.ID == "" {
		return "", ErrNoSuchFile.With("path", spot.Path)
	}
	return v.text(ctx, object)
}

// Reply adds one of the person's comments to a thread, which that opens again.
func (r *Reviewer) Reply(ctx context.Context, id, text string, state record.State) error {
	comment, err := newComment("", text, state)
	if err != nil {
		return err
	}
	return r.edit(ctx, id, func(thread *record.Thread) error {
		thread.Comments = append(thread.Comments, comment)
		thread.Resolved = time.Time{}
		return nil
	})
}

// Rewrite changes a draft. With no text it deletes that, and the thread if it has nothing else.
func (r *Reviewer) Rewrite(ctx context.Context, id, commentID, text string) error {
	return r.edit(ctx, id, func(thread *record.Thread) (err error) {
		i := slices.IndexFunc(thread.Comments, func(comment record.Comment) bool { return comment.ID == commentID })
		switch {
		case i < 0 || thread.Comments[i].State != record.Draft:
			return ErrNotADraft
		case text == "":
			thread.Comments = slices.Delete(thread.Comments, i, i+1)
		default:
			thread.Comments[i].Text, err = checkText(text)
		}
		return err
	})
}

// Resolve closes a thread, or opens it again. Only the person may lead here.
func (r *Reviewer) Resolve(ctx context.Context, id string, isResolved bool) error {
	return r.edit(ctx, id, func(thread *record.Thread) error {
		thread.Resolved = time.Time{}
		if isResolved {
			thread.Resolved = time.Now()
		}
		return nil
	})
}

func (r *Reviewer) edit(ctx context.Context, id string, change func(*record.Thread) error) error {
	return r.threads.Update(ctx, func(threads []record.Thread) ([]record.Thread, error) {
		wanted := strings.ToLower(strings.TrimSpace(id))
		i := slices.IndexFunc(threads, func(thread record.Thread) bool { return thread.ID == wanted })
		if i < 0 {
			return nil, ErrUnknownThread.With("id", id)
		}
		err := change(&threads[i])
		return slices.DeleteFunc(threads, func(thread record.Thread) bool { return len(thread.Comments) == 0 }), err
	})
}

// Send lets agents have a review's drafts. That answers their ask for a review.
func (r *Reviewer) Send(ctx context.Context, request Request) error {
	subject, err := r.resolve(ctx, request)
	if err != nil {
		return err
	}
	err = r.threads.Update(ctx, func(threads []record.Thread) ([]record.Thread, error) {
		for i, thread := range threads {
			if !subject.ownership.hasThread(thread) || !thread.Resolved.IsZero() {
				continue
			}
			send(thread.Comments)
			// An agent asks by its branch, and knows of no pull request.
			if thread.Owner == subject.ownership.pull && subject.Branch != "" {
				threads[i].Owner = subject.ownership.owner
				threads[i].Adopted = time.Now()
			}
		}
		return threads, nil
	})
	if err != nil {
		return err
	}
	return r.replaceAsk(ctx, subject.ownership)
}

// send moves drafts behind what an agent has said while they were being written.
func send(comments []record.Comment) {
	var drafts []record.Comment
	kept := slices.DeleteFunc(slices.Clone(comments), func(comment record.Comment) bool {
		isDraft := comment.State == record.Draft
		if isDraft {
			comment.State = record.Sent
			drafts = append(drafts, comment)
		}
		return isDraft
	})
	copy(comments, slices.Concat(kept, drafts))
}
