package pullrequest

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/history"
	"belay/backend/ops/state"
	"belay/backend/ops/sync"
	"belay/backend/plan"
)

// Reasons not to open one.
const (
	ErrOnItself  fault.Code = "pull_request_on_itself"
	ErrElsewhere fault.Code = "pull_request_elsewhere"
	ErrNoBase    fault.Code = "pull_request_no_base"
	ErrBehind    fault.Code = "pull_request_behind"
)

const (
	titleOpen       message.Key = "title.pull_open"
	titleOpenDraft  message.Key = "title.pull_open_draft"
	postDescription message.Key = "note.post_description"
	noteOpens       message.Key = "note.pull_opens"
	noteIsFork      message.Key = "note.pull_is_fork"
)

const openAction plan.Action = "pr_open"

// Open pushes a branch if need be, and opens a pull request for it.
var Open = ops.Declare(ops.Declaration{
	Action:    openAction,
	Hint:      "pr_open pushes a branch and opens a pull request; message is its title, then its description.",
	ForAgents: true,
	Fetches:   true,
	UsesForge: true,
	InPlans:   true,
}, prepareOpen)

// OpenArgs are those of [Open].
type OpenArgs struct {
	Target  string `json:"target" help:"the branch"`
	Onto    string `json:"onto" help:"the branch that gets it, by default the main one"`
	Message string `json:"message" help:"the message"`
	Draft   bool   `json:"draft" arg:"user" help:"open it as a draft"`
}

// source is a local branch, and how it stands to where it is pushed.
type source struct {
	ref git.Ref
	to  git.Counterpart
}

func (b source) name() string { return b.ref.Name.Short() }

func findSource(ctx context.Context, s *state.State, known forge.Known, target string) (source, error) {
	if target == "" && s.Head.Branch == "" {
		return source{}, ops.ErrDetached
	}
	ref, err := s.ExistingRef(git.Branch, cmp.Or(target, s.Head.Branch.Typed()))
	if err != nil {
		return source{}, err
	}
	standing, err := s.SyncOf(ctx, git.Head{Branch: ref.Name, Commit: ref.Commit}, "")
	found := source{ref: ref, to: standing.Destination}
	if err == nil && !known.Has(found.to.Where.Remote) {
		err = ErrElsewhere.With("branch", found.name(), "host", known.Host())
	}
	return found, err
}

func prepareOpen(ctx context.Context, s *state.State, args OpenArgs) (*ops.Prepared, error) {
	known, err := s.Forge()
	if err != nil {
		return nil, err
	}
	from, err := findSource(ctx, s, known, args.Target)
	if err != nil {
		return nil, err
	}
	if pull, exists := known.From(from.to.Where); exists {
		return nil, forge.ErrExists.With("branch", from.name(), "number", pull.Number)
	}
	proposal, err := args.proposal(ctx, s, known, from)
	if err != nil {
		return nil, err
	}

	var p *ops.Prepared
	switch {
	case from.to.Behind > 0:
		return nil, ErrBehind.With("branch", from.name(), "other", from.to.Name)
	case from.to.Tip == from.ref.Commit:
		p, err = prepareCreate(ctx, s, known, from, proposal)
	default:
		args.Target = from.ref.Name.Typed()
		p, err = ops.Compose(ctx, s, sync.PushBranch.Request(sync.PushBranchArgs{Target: args.Target}), ops.NewRequest(openAction, args))
	}
	if err != nil {
		return nil, err
	}
	title := titleOpen
	if args.Draft {
		title = titleOpenDraft
	}
	p.Preview.Title = title.With("branch", from.name(), "other", proposal.Base)
	p.Preview.Target = from.ref.Commit
	return p, nil
}

func (a OpenArgs) proposal(ctx context.Context, s *state.State, known forge.Known, from source) (_ forge.Proposal, err error) {
	proposal := forge.Proposal{
		Fork:    known.Forks[from.to.Where.Remote],
		Head:    from.to.Where.Ref.Short(),
		Base:    strings.TrimPrefix(state.RefNamed(git.Branch, strings.TrimSpace(a.Onto)).Short(), known.Remote+"/"),
		IsDraft: a.Draft,
	}
	if strings.TrimSpace(a.Onto) == "" {
		if proposal.Base, err = usualBase(ctx, s, known, from); err != nil {
			return proposal, err
		}
	}
	if proposal.Head == proposal.Base && proposal.Fork == "" {
		return proposal, ErrOnItself.With("branch", from.name())
	}
	base, err := baseCommit(ctx, s, known, proposal.Base)
	if err != nil {
		return proposal, err
	}
	commits, err := s.Scratch.Log(ctx, git.LogRequest{From: from.ref.Commit, Not: base, Limit: listedCommits})
	switch {
	case err != nil:
		return proposal, err
	case len(commits) == 0:
		return proposal, history.ErrUpToDate.With("branch", proposal.Base, "other", from.name())
	}
	text, err := textOf(a.Message)
	if text == "" && err == nil {
		text, err = usualMessage(ctx, s, base, commits)
	}
	title, body, _ := strings.Cut(text, "\n")
	proposal.Title = strings.TrimSpace(title)
	proposal.Body = strings.TrimSpace(body)
	return proposal, err
}

// usualBase is the branch below in a stack, if the repository itself has that, and else its default one.
func usualBase(ctx context.Context, s *state.State, known forge.Known, from source) (string, error) {
	survey, err := s.Branches(ctx)
	parent := survey.Find(survey.Find(from.ref.Name).Parent)
	if err != nil || parent.Name == "" || parent.Merged {
		return known.Trunk, err
	}
	below, err := findSource(ctx, s, known, parent.Name.Typed())
	if err != nil || below.to.Tip == "" || known.Forks[below.to.Where.Remote] != "" {
		return known.Trunk, ctx.Err()
	}
	return below.to.Where.Ref.Short(), nil
}

// baseCommit is where a branch of the repository itself was at the last fetch.
func baseCommit(ctx context.Context, s *state.State, known forge.Known, name string) (git.Hash, error) {
	remotes, err := s.Remotes(ctx)
	tracking := s.Refs.Find(remotes.Tracking(git.RemoteRef{Remote: known.Remote, Ref: git.BranchRef(name)}))
	if err == nil && tracking.Name == "" {
		err = ErrNoBase.With("branch", name, "remote", known.Remote)
	}
	return tracking.Commit, err
}

func prepareCreate(ctx context.Context, s *state.State, known forge.Known, from source, proposal forge.Proposal) (*ops.Prepared, error) {
	p := begin(s, known, proposal.Base)
	p.Preview.Warn(noteOpens.With("path", known.Path, "host", known.Host()))
	if known.Parent != "" && proposal.Fork == "" {
		p.Preview.Warn(noteIsFork.With("path", known.Path, "other", known.Parent))
	}
	text := strings.TrimSpace(proposal.Title + "\n\n" + proposal.Body)
	p.Preview.Posts = []plan.Post{{Where: postDescription.With("branch", from.name(), "other", proposal.Base), Text: text}}
	p.AddForgeWrite(func(ctx context.Context) error { return known.Once().Create(ctx, proposal) })
	return p, showWork(ctx, s, p, known, proposal.Base, from.ref.Commit)
}
