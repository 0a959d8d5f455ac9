package history

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

const (
	noteCarried       message.Key = "note.carried"
	noteLeftBehind    message.Key = "note.left_behind"
	noteLeftElsewhere message.Key = "note.left_elsewhere"
	noteLeftMerges    message.Key = "note.left_merges"
	noteLeftTooMany   message.Key = "note.left_too_many"
	noteStackStays    message.Key = "note.stack_stays"
)

// Carrying are the arguments that say which other branches follow a rewrite of the current one.
type Carrying struct {
	Choices git.Map[git.Path, bool] `json:"choices" arg:"limits,user" help:"which of the preview's options to take, by key"`
	Alone   bool                    `json:"alone" arg:"user" help:"leave the other branches on the old commits"`
}

var alone = Carrying{Alone: true}

// depths has each commit that a rewrite replaces, and how far below the new tip its successor is.
type depths map[git.Hash]int

// unshifted is for commits, the oldest first, that all keep their places.
func unshifted(commits []git.Commit) depths {
	places := depths{}
	for i, replaced := range commits {
		places[replaced.ID] = len(commits) - 1 - i
	}
	return places
}

// carry adds to a rewrite a step for each branch that has one of its commits. again is the request
// for the rewrite alone.
func (c Carrying) carry(ctx context.Context, s *state.State, p *ops.Prepared, again plan.Request, places depths) (*ops.Prepared, error) {
	if c.Alone || s.Head.Branch == "" || s.Stop.Operation != "" {
		return p, nil
	}
	followers, err := followersOf(ctx, s, places)
	if err != nil || len(followers) == 0 {
		return p, err
	}
	if len(followers) >= ops.MaxSteps {
		p.Preview.Warn(noteLeftTooMany.With("count", len(followers)))
		return p, nil
	}

	k := carrier{state: s, choices: c.Choices, newTip: p.Head.Commit, anchors: map[git.Hash]anchor{}}
	if k.elsewhere, err = s.CheckedOutElsewhere(ctx); err != nil {
		return nil, err
	}
	for id, depth := range places {
		k.anchors[id] = anchor{branch: s.Head.Branch, depth: depth}
	}
	for _, next := range followers {
		if err := k.add(ctx, next); err != nil {
			return nil, err
		}
	}
	if len(k.steps) > 0 {
		rewrite := p.Preview
		if p, err = ops.Compose(ctx, s, append([]plan.Request{again}, k.steps...)...); err != nil {
			return nil, err
		}
		p.Preview.Title = rewrite.Title
		p.Preview.Target = rewrite.Target
		p.Preview.Added = rewrite.Added
		p.Preview.Messages = rewrite.Messages
		p.Preview.Note(noteCarried.With("count", len(k.carried), "names", strings.Join(k.carried, ", ")))
	}
	p.Preview.Options = k.shown.Options
	p.Preview.Notes = append(p.Preview.Notes, k.shown.Notes...)
	return p, nil
}

// carrier works out the steps, from the lowest branch up.
type carrier struct {
	state     *state.State
	choices   map[git.Path]bool
	newTip    git.Hash
	elsewhere map[git.RefName]git.Path
	// anchors says where each old commit's successor will be.
	anchors map[git.Hash]anchor

	steps   []plan.Request
	carried []string
	// shown collects the options and the notes.
	shown plan.Preview
}

// anchor names a commit that is yet to be made, by counting down from a branch. It is zero for
// a commit that stays.
type anchor struct {
	branch git.RefName
	depth  int
}

func (k *carrier) add(ctx context.Context, next follower) error {
	own := slices.IndexFunc(next.line, func(id git.Hash) bool {
		_, isKnown := k.anchors[id]
		return isKnown
	})
	from := next.line[own]
	onto := k.anchors[from]
	moves := k.decide(next, onto)
	for depth, id := range next.line[:own] {
		k.anchors[id] = anchor{}
		if moves {
			k.anchors[id] = anchor{branch: next.Name, depth: depth}
		}
	}
	if !moves {
		return nil
	}

	args := RebaseBranchArgs{Target: next.Name.Typed(), Onto: onto.branch.Typed()}
	if err := args.StandOn(ctx, k.state, next.Name, from); err != nil {
		return err
	}
	if onto.depth > 0 {
		args.Onto += "~" + strconv.Itoa(onto.depth)
		successor := git.Revision(from)
		if onto.branch == k.state.Head.Branch {
			successor = git.Revision(string(k.newTip) + "~" + strconv.Itoa(onto.depth))
		}
		found, err := k.state.Scratch.Commit(ctx, successor)
		if err != nil {
			return err
		}
		args.Subject = found.Subject
	}
	k.steps = append(k.steps, ops.NewRequest(rebaseBranchAction, args))
	k.carried = append(k.carried, git.Path(next.Name.Short()).String())
	return nil
}

// decide reports whether a branch is to move, and otherwise says why not.
func (k *carrier) decide(next follower, onto anchor) bool {
	name := next.Name.Short()
	switch {
	case k.elsewhere[next.Name] != "":
		k.shown.Warn(noteLeftElsewhere.With("branch", name, "path", k.elsewhere[next.Name]))
		return false
	case next.hasMerges:
		k.shown.Warn(noteLeftMerges.With("branch", name))
		return false
	case onto == anchor{}:
		k.shown.Warn(noteLeftBehind.With("branch", name))
		return false
	}
	key := git.Path(next.Name)
	isChosen, isSaid := k.choices[key]
	if !isSaid {
		isChosen = next.Commit != k.state.Head.Commit // one at the very same commit is likely a backup
	}
	k.shown.Options = append(k.shown.Options, plan.Option{Key: key, Name: git.Path(name).String(), Kind: plan.OptionCarry, Chosen: isChosen})
	return isChosen
}
