// Package pullrequest holds the operations that write to a forge. Each is prepared from what was last
// read of that, as a push is from the last fetch, and none can be undone.
package pullrequest

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/ops/state"
)

// ErrTooLong refuses a text that no forge takes.
const ErrTooLong fault.Code = "post_too_long"

// maxPost is GitHub's limit, in characters, which is the lowest.
const maxPost = 65_536

// Numbered names a pull request.
type Numbered struct {
	Number int `json:"number" help:"the pull request's number"`
}

func (n Numbered) find(s *state.State) (forge.Known, forge.PullRequest, error) {
	known, err := s.Forge()
	if err != nil {
		return known, forge.PullRequest{}, err
	}
	pull, err := known.Find(n.Number)
	return known, pull, err
}

// Seen names a pull request, and the commit that the person has looked at.
type Seen struct {
	Numbered
	Commit git.Hash `json:"commit" help:"refuse it unless this commit has all of the pull request's"`
}

func (a Seen) find(ctx context.Context, s *state.State) (forge.Known, forge.PullRequest, error) {
	known, pull, err := a.Numbered.find(s)
	if err != nil || a.Commit == "" || a.Commit == pull.Commit {
		return known, pull, err
	}
	// A local branch may be ahead. A commit that has not been fetched has not been seen.
	if base, _ := s.Scratch.MergeBase(ctx, a.Commit, pull.Commit); base != pull.Commit {
		err = cmp.Or[error](ctx.Err(), forge.ErrMoved.With("number", pull.Number))
	}
	return known, pull, err
}

// begin starts an operation that changes nothing here. It goes stale if the forge or the facts are others.
func begin(s *state.State, known forge.Known, facts ...any) *ops.Prepared {
	p := ops.Begin(s)
	p.Scope.Apart = true
	p.Elsewhere = []any{known.Place, known.User, facts}
	return p
}

// textOf is what a forge would keep of a text.
func textOf(typed string) (string, error) {
	text := strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	if utf8.RuneCountInString(text) > maxPost {
		return "", ErrTooLong.With("limit", maxPost)
	}
	return text, nil
}

// showWork lists the files that a commit brings to a base.
func showWork(ctx context.Context, s *state.State, p *ops.Prepared, known forge.Known, base string, commit git.Hash) error {
	tip, err := baseCommit(ctx, s, known, base)
	if err != nil {
		return err
	}
	start, err := s.Scratch.MergeBase(ctx, tip, commit)
	if err != nil {
		return err
	}
	return p.ShowChanges(ctx, start, commit)
}
