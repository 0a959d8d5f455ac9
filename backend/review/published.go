package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/review/record"
)

// ReadWith is [Reviewer.Read], with the threads of a pull request beside its own.
func (r *Reviewer) ReadWith(ctx context.Context, request Request, published []forge.Thread) (Review, error) {
	request.published = published
	return r.Read(ctx, request)
}

// placePublished follows each thread from the commit that it was begun on, as it does those that are kept here.
func placePublished(ctx context.Context, v *view) ([]Thread, error) {
	threads := []Thread{}
	if !v.request.isWhole() {
		return threads, nil
	}
	trees := map[git.Hash]git.Tree{}
	for _, each := range v.request.published {
		commit := v.commitOf(each)
		if _, isRead := trees[commit]; !isRead && each.Path != "" {
			trees[commit], _ = v.scratch.Tree(ctx, commit) // a forced push may have left it behind
		}
		stored := record.Thread{ID: each.ID, Comments: commentsOf(each)}
		stored.Anchor = record.Anchor{Path: each.Path, Line: each.Line, EndLine: each.Line, IsRemoved: each.Removed, Blob: trees[commit][each.Path].ID}
		thread, err := place(ctx, v, stored)
		if err != nil {
			return nil, err
		}
		thread.Resolved = each.Resolved
		thread.IsPublished = true
		threads = append(threads, thread)
	}
	return threads, nil
}

// commitOf is the one in which a published thread's line counts.
func (v *view) commitOf(thread forge.Thread) git.Hash {
	if thread.Removed {
		return v.Base
	}
	return cmp.Or(thread.Commit, v.Head)
}

func commentsOf(thread forge.Thread) (comments []record.Comment) {
	for i, comment := range thread.Comments {
		id := thread.ID + " " + strconv.Itoa(i)
		comments = append(comments, record.Comment{ID: id, Author: cmp.Or(comment.Author, "ghost"), Text: comment.Text, Time: comment.Time})
	}
	return comments
}

// Hand sends a pull request's thread to a review's agent, as its authors' words. If it has been
// handed before, only what has been said since is added.
func (r *Reviewer) Hand(ctx context.Context, request Request, published forge.Thread) error {
	v, err := r.look(ctx, Request{Worktree: request.Worktree, Target: request.Target, Base: request.Base, Pull: request.Pull})
	if err != nil {
		return err
	}
	defer v.close()
	handed := strconv.Itoa(request.Pull) + " " + published.ID
	return r.threads.Update(ctx, func(threads []record.Thread) ([]record.Thread, error) {
		i := slices.IndexFunc(threads, func(thread record.Thread) bool { return thread.Handed == handed && v.ownership.hasThread(thread) })
		if i < 0 {
			i = len(threads)
			threads = append(threads, record.Thread{ID: newID(), Owner: v.ownership.owner, Handed: handed, Anchor: r.anchorOf(ctx, v, published)})
		}
		thread := &threads[i]
		for _, comment := range commentsOf(published) {
			if !slices.ContainsFunc(thread.Comments, func(known record.Comment) bool { return known.ID == comment.ID }) {
				comment.Text = fmt.Sprintf("%.*s", MaxText, comment.Text)
				comment.Time = time.Now() // by which it is this branch's
				comment.State = record.Sent
				thread.Comments = append(thread.Comments, comment)
				thread.Resolved = time.Time{}
			}
		}
		return threads, ctx.Err()
	})
}

// anchorOf falls back on the file, and then on the whole, where the lines are no longer to be had.
func (r *Reviewer) anchorOf(ctx context.Context, v *view, thread forge.Thread) record.Anchor {
	if thread.Path == "" {
		return record.Anchor{}
	}
	tree, _ := v.scratch.Tree(ctx, v.commitOf(thread)) // a forced push may have left it behind
	onLine := Spot{Path: thread.Path, Line: thread.Line, Removed: thread.Removed, Version: new(tree[thread.Path])}
	for _, spot := range []Spot{onLine, {Path: thread.Path}} {
		if begun, err := r.anchorAt(ctx, v, spot); err == nil {
			return begun
		}
	}
	return record.Anchor{}
}
