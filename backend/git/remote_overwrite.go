package git

import (
	"context"
	"slices"
	"strings"
)

// Overwritten is the commits that a server's branch loses to a forced push.
type Overwritten struct {
	// Replaced are those that the user has rewritten here, and Foreign the rest.
	Replaced, Foreign []Commit
}

// Overwrite is a local branch that is to take the place of a remote one.
type Overwrite struct {
	Branch, Tracking RefName
	// From is the remote branch's commit, and To the local one's.
	From, To Hash
}

// Overwritten takes a commit for replaced if the local branch once had it, and either has a
// copy of it now, or the user wrote it and pushed it from here.
func (r *RemoteReader) Overwritten(ctx context.Context, o Overwrite) (lost Overwritten, _ error) {
	leaving, err := r.history.Log(ctx, LogRequest{From: o.From, Not: o.To, Limit: -1})
	if err != nil || len(leaving) == 0 || o.Branch == "" || o.Tracking == "" {
		return Overwritten{Foreign: leaving}, err
	}
	arriving, err := r.history.Log(ctx, LogRequest{From: o.To, Not: o.From, Limit: -1})
	if err != nil {
		return Overwritten{}, err
	}
	neverHad, err := r.beyondReflog(ctx, o, o.Branch, func(Move) bool { return true })
	if err != nil {
		return Overwritten{}, err
	}
	neverPushed, err := r.beyondReflog(ctx, o, o.Tracking, Move.IsPush)
	if err != nil {
		return Overwritten{}, err
	}
	email, err := r.config.UserEmail(ctx)
	if err != nil {
		return Overwritten{}, err
	}

	uncopied := Uncopied(leaving, arriving)
	for _, commit := range leaving {
		hasCopy := !slices.ContainsFunc(uncopied, func(other Commit) bool { return other.ID == commit.ID })
		isOwn := strings.EqualFold(commit.Email, email) && !neverPushed[commit.ID]
		if !neverHad[commit.ID] && (hasCopy || isOwn) {
			lost.Replaced = append(lost.Replaced, commit)
		} else {
			lost.Foreign = append(lost.Foreign, commit)
		}
	}
	return lost, nil
}

// beyondReflog returns the overwritten commits that none of some moves of a ref has reached.
func (r *RemoteReader) beyondReflog(ctx context.Context, o Overwrite, ref RefName, counts func(Move) bool) (map[Hash]bool, error) {
	moves, err := r.refs.Moves(ctx, ref)
	if err != nil {
		return nil, err
	}
	span := Between(o.To, o.From)
	for _, move := range moves[ref] {
		if counts(move) {
			span.Exclude = append(span.Exclude, move.To)
		}
	}
	nodes, err := r.history.Walk(ctx, WalkRequest{Range: span, Limit: -1})
	isBeyond := map[Hash]bool{}
	for _, node := range nodes {
		isBeyond[node.ID] = true
	}
	return isBeyond, err
}
