package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"belay/backend/agent/feedback"
	"belay/backend/git"
	"belay/backend/review/record"
)

// This file is the agents' side. They see no draft, and cannot resolve a thread.

// Open lists the threads that have been sent and are not resolved. A hook has no time to read
// all the work, so it reads only their files.
func (r *Reviewer) Open(ctx context.Context, request Request) ([]feedback.Thread, error) {
	request.isForThreads = true
	v, err := r.look(ctx, request)
	if err != nil {
		return nil, err
	}
	defer v.close()
	if err := v.readPairs(ctx, v.scratch.DifferingPairs); err != nil {
		return nil, err
	}
	threads, err := r.placeThreads(ctx, v)
	return Published(slices.DeleteFunc(threads, func(thread Thread) bool { return thread.Resolved })), err
}

func (r *Reviewer) filesOfOpenThreads(o ownership) (git.PathSet, error) {
	threads, err := r.threads.Read()
	files := git.PathSet{}
	for _, thread := range threads {
		if o.hasThread(thread) && thread.Resolved.IsZero() && thread.Anchor.Path != "" {
			files[thread.Anchor.Path] = true
		}
	}
	return files, err
}

// Published returns some threads without their drafts. Their code is still to be quoted.
func Published(threads []Thread) []feedback.Thread {
	published := []feedback.Thread{}
	for _, thread := range threads {
		begun := thread.anchor
		shown := feedback.Thread{
			ID:       thread.ID,
			Path:     thread.Path,
			Line:     thread.Line,
			EndLine:  thread.EndLine,
			Removed:  thread.Removed,
			Outdated: thread.Outdated,
			Resolved: thread.Resolved,
			Source:   feedback.Source{Path: begun.Path, Text: thread.original, Line: begun.Line, EndLine: begun.EndLine},
		}
		for _, comment := range thread.Comments {
			if comment.State != record.Draft {
				shown.Comments = append(shown.Comments, feedback.Comment{
					ID:       comment.ID,
					Author:   cmp.Or(comment.Agent, comment.Author, feedback.User),
					IsOthers: comment.Author != "",
					Text:     comment.Text,
					Fixed:    comment.Fixed,
					IsNew:    comment.State == record.Sent,
				})
			}
		}
		if len(shown.Comments) > 0 {
			published = append(published, shown)
		}
	}
	return published
}

// HasNews reports whether a comment on the open worktree has been sent, and not yet delivered.
// It starts no git unless the repository has such a comment.
func (r *Reviewer) HasNews(ctx context.Context) (bool, error) {
	threads, err := r.threads.Read()
	threads = slices.DeleteFunc(threads, func(thread record.Thread) bool {
		isSent := func(comment record.Comment) bool { return comment.State == record.Sent }
		return !thread.Resolved.IsZero() || !slices.ContainsFunc(thread.Comments, isSent)
	})
	if len(threads) == 0 {
		return false, err
	}
	here, err := r.ownershipHere(ctx)
	return slices.ContainsFunc(threads, here.hasThread), err
}

// AwaitNews returns once [Reviewer.HasNews] holds, or ctx is done. Any process may send a comment.
func (r *Reviewer) AwaitNews(ctx context.Context) {
	for {
		if hasNews, err := r.HasNews(ctx); hasNews || err != nil {
			return // reading the threads meets the error too
		}
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
			return
		}
	}
}

// Delivered records that an agent has been given some threads.
func (r *Reviewer) Delivered(ctx context.Context, given []feedback.Thread) error {
	isGiven := map[string]bool{}
	for _, thread := range given {
		for _, comment := range thread.Comments {
			if comment.IsNew {
				isGiven[comment.ID] = true
			}
		}
	}
	if len(isGiven) == 0 {
		return nil
	}
	return r.threads.Update(ctx, func(threads []record.Thread) ([]record.Thread, error) {
		for _, thread := range threads {
			for i, comment := range thread.Comments {
				if isGiven[comment.ID] {
					thread.Comments[i].State = record.Delivered
				}
			}
		}
		return threads, nil
	})
}

// Answer adds an agent's comment to a thread that it can see.
func (r *Reviewer) Answer(ctx context.Context, agent string, answer feedback.Answer) error {
	comment, err := newComment(agentName(agent), answer.Text, "")
	if err != nil {
		return err
	}
	comment.Fixed = answer.Fixed
	return r.edit(ctx, answer.ThreadID, func(thread *record.Thread) error {
		if thread.Comments[0].State == record.Draft {
			return ErrUnknownThread.With("id", answer.ThreadID)
		}
		// It knows of the thread, as from a prompt that was pasted, and so has the comment that began it.
		thread.Comments[0].State = record.Delivered
		thread.Comments = append(thread.Comments, comment)
		return nil
	})
}

// agentName keeps an agent from passing for the person.
func agentName(claimed string) string {
	name := strings.Join(strings.Fields(claimed), " ")
	if name == "" || len(name) > 80 || strings.EqualFold(name, feedback.User) {
		return "agent"
	}
	return name
}

// Ask tells the person that the open worktree's work is ready.
func (r *Reviewer) Ask(ctx context.Context, agent, summary string) error {
	summary, err := checkText(summary)
	if err != nil && !errors.Is(err, ErrBlank) {
		return err
	}
	here, err := r.ownershipHere(ctx)
	if err != nil {
		return err
	}
	return r.replaceAsk(ctx, here, record.Ask{Owner: here.owner, Agent: agentName(agent), Summary: summary, Time: time.Now()})
}

// DismissAsk is for a person who has looked, and has nothing to say.
func (r *Reviewer) DismissAsk(ctx context.Context, request Request) error {
	subject, err := r.resolve(ctx, request)
	if err != nil {
		return err
	}
	return r.replaceAsk(ctx, subject.ownership)
}

func (r *Reviewer) replaceAsk(ctx context.Context, o ownership, with ...record.Ask) error {
	return r.asks.Update(ctx, func(asks []record.Ask) ([]record.Ask, error) {
		return append(slices.DeleteFunc(asks, func(ask record.Ask) bool { return o.has(ask.Owner, ask.Time) }), with...), nil
	})
}

func (r *Reviewer) askOf(o ownership) (*record.Ask, error) {
	asks, err := r.asks.Read()
	if i := slices.IndexFunc(asks, func(ask record.Ask) bool { return o.has(ask.Owner, ask.Time) }); i >= 0 {
		return &asks[i], err
	}
	return nil, err
}
