package branch

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

const (
	titleCreateBranch message.Key = "title.create_branch"
	titleCreateTag    message.Key = "title.create_tag"
)

// Create makes a branch, and does not switch to it.
var Create = ops.Declare(ops.Declaration{
	Action:    "branch_create",
	Hint:      "branch_create stays on the current branch; checkout with a name makes a branch and switches to it.",
	ForAgents: true,
	InPlans:   true,
}, prepareCreate)

// CreateArgs are those of [Create].
type CreateArgs struct {
	Name   string `json:"name" arg:"operand" help:"the new branch"`
	Target string `json:"target" help:"where it starts, by default HEAD"`
}

// CreateTag makes a tag.
var CreateTag = ops.Declare(ops.Declaration{Action: "tag_create", ForAssistant: true, InPlans: true}, prepareCreateTag)

// CreateTagArgs are those of [CreateTag].
type CreateTagArgs struct {
	Name    string `json:"name" help:"the new tag"`
	Target  string `json:"target" help:"its commit, by default HEAD"`
	Message string `json:"message" help:"the message, which makes it an annotated tag"`
}

func prepareCreate(ctx context.Context, s *state.State, args CreateArgs) (*ops.Prepared, error) {
	name := state.RefNamed(git.Branch, args.Name)
	at, err := startOf(ctx, s, name, args.Target)
	if err != nil {
		return nil, err
	}
	p := beginCreating(s, name, at)
	p.Preview.Title = titleCreateBranch.With("name", name.Short(), "subject", at.Subject)
	p.Preview.Target = at.ID
	p.PinIfRelative(args.Target)
	return p, nil
}

func prepareCreateTag(ctx context.Context, s *state.State, args CreateTagArgs) (*ops.Prepared, error) {
	name := state.RefNamed(git.Tag, args.Name)
	at, err := startOf(ctx, s, name, args.Target)
	if err != nil {
		return nil, err
	}
	p := beginCreating(s, name, at)
	if strings.TrimSpace(args.Message) != "" {
		if p, err = beginAnnotating(ctx, s, name, at, args.Message); err != nil {
			return nil, err
		}
	}
	p.Preview.Title = titleCreateTag.With("name", name.Short(), "subject", at.Subject)
	p.Preview.Target = at.ID
	p.PinIfRelative(args.Target)
	return p, nil
}

// startOf checks a new ref's name, and returns its commit.
func startOf(ctx context.Context, s *state.State, name git.RefName, target string) (state.Target, error) {
	if target == "" && s.Head.Commit == "" {
		return state.Target{}, state.ErrNoCommits
	}
	if err := s.CheckNewRef(ctx, name); err != nil {
		return state.Target{}, err
	}
	return s.Resolve(ctx, cmp.Or(target, "HEAD"))
}

func beginCreating(s *state.State, name git.RefName, at state.Target) *ops.Prepared {
	return ops.BeginRefUpdate(s, write.RefUpdate{Name: name, To: at.ID}, "branch: Created from "+at.Name())
}

func beginAnnotating(ctx context.Context, s *state.State, name git.RefName, at state.Target, text string) (*ops.Prepared, error) {
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	standIn, err := s.Scratch.Tag(name, at.ID)
	if err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	p.Scope = recovery.Scope{Refs: []git.RefName{name}, Apart: true}
	p.AddCommands(write.AnnotatedTag(name, at.ID, text))
	p.ExpectRefs(write.RefUpdate{Name: name, To: standIn})
	return p, nil
}
