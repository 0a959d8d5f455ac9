package workspace

import (
	"context"
	"errors"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/forge/wire"
	"belay/backend/git"
	"belay/backend/review"
	"belay/backend/view/branches"
)

// Forges are the hosts that the user has connected. They are given to a workspace, so that a program
// which needs none does not link their libraries.
type Forges interface {
	Locate(context.Context, *git.Repository) (forge.Located, error)
	Open(context.Context, *git.Repository, forge.Located) (forge.Forge, error)
	Connect(ctx context.Context, kind, address, token string) error
	Disconnect(ctx context.Context, address string) error
}

// PullRequests reads a repository's forge. Writing to it is for operations.
type PullRequests struct {
	repo    *git.Repository
	hosts   Forges
	link    *forgeLink
	network *Network
	reviews *review.Reviewer
}

// Board is the pull requests as they were last read.
type Board struct {
	// Place is absent if no remote is on a forge.
	Place       *forge.Place `json:"place,omitempty"`
	IsConnected bool         `json:"isConnected"`
	About       forge.About  `json:"about"`
	// Open has the newest first.
	Open []forge.PullRequest `json:"open"`
	// Branches has the local branch of each that has one, by its number.
	Branches map[int]git.RefName `json:"branches"`
	// Read is in seconds since the Unix epoch, and zero if it never was. With a Problem, all this may be old.
	Read    int64        `json:"read"`
	Problem *fault.Error `json:"problem,omitempty"`
}

func (p *PullRequests) locate(ctx context.Context) (forge.Located, error) {
	if p.hosts == nil {
		return forge.Located{}, forge.ErrNoForge
	}
	return p.hosts.Locate(ctx, p.repo)
}

// Board reads no server.
func (p *PullRequests) Board(ctx context.Context) (Board, error) {
	board := Board{Open: []forge.PullRequest{}}
	at, err := p.locate(ctx)
	if err == nil || errors.Is(err, forge.ErrNoForge) {
		p.link.trackerAt(at) // it forgets a place that the remotes have left
	}
	if err != nil {
		return board, ctx.Err() // the rest of Belay needs no forge
	}
	board.Place = &at.Place
	board.IsConnected = at.IsConnected
	_, read, problem := p.link.last()
	board.Problem = problem
	known, err := p.known()
	if err != nil {
		return board, nil
	}
	board.About = known.About
	board.Open = known.Open
	board.Read = read.Unix()
	branchOf, err := p.branchFinder(ctx, at.Place)
	if err != nil {
		return board, err
	}
	board.Branches = map[int]git.RefName{}
	for _, pull := range known.Open {
		if branch := branchOf(pull); branch != "" {
			board.Branches[pull.Number] = branch
		}
	}
	return board, nil
}

// branchFinder returns what finds the local branch that is pushed to a pull request's, if any.
func (p *PullRequests) branchFinder(ctx context.Context, place forge.Place) (func(forge.PullRequest) git.RefName, error) {
	facts, err := branches.ReadFacts(ctx, p.repo)
	if err != nil {
		return nil, err
	}
	byHead := map[string][]git.RefName{}
	for _, ref := range facts.Refs {
		if ref.Name.Kind() == git.Branch {
			head := facts.Remotes.Destination(ref.Name).Ref.Short()
			byHead[head] = append(byHead[head], ref.Name)
		}
	}
	return func(pull forge.PullRequest) git.RefName {
		for _, name := range byHead[pull.Head] {
			if place.IsHead(facts.Remotes.Destination(name), pull) {
				return name
			}
		}
		return ""
	}, nil
}

// known is a [forge.Source].
func (p *PullRequests) known() (forge.Known, error) {
	if tracker, _, _ := p.link.last(); tracker != nil {
		return tracker.Known()
	}
	return forge.None()
}

func (p *PullRequests) tracker(ctx context.Context) (*forge.Tracker, error) {
	at, err := p.locate(ctx)
	if err != nil {
		return nil, err
	}
	if tracker, needsToken := p.link.trackerAt(at); tracker != nil && !needsToken {
		return tracker, nil
	}
	server, err := p.hosts.Open(ctx, p.repo, at)
	if err != nil {
		return nil, err
	}
	return p.link.open(at, server), nil
}

// Refresh reads the list, with the checks and the verdicts of those that have a local branch.
func (p *PullRequests) Refresh(ctx context.Context) error {
	_, err := p.refresh(ctx, false)
	return err
}

// RefreshQuietly is for the background. It leaves a reserve of the forge's quota, and its failure is the board's.
func (p *PullRequests) RefreshQuietly(ctx context.Context) { _ = p.Refresh(wire.InBackground(ctx)) }

// List reads every open one, with its checks and its verdict.
func (p *PullRequests) List(ctx context.Context) ([]forge.PullRequest, error) {
	known, err := p.refresh(ctx, true)
	return known.Open, err
}

func (p *PullRequests) refresh(ctx context.Context, wantsAll bool) (_ forge.Known, err error) {
	defer func() { p.link.record(err) }()
	tracker, err := p.tracker(ctx)
	if err != nil {
		return forge.Known{}, err
	}
	known, _ := tracker.Known() // it has its place before it is read
	branchOf, err := p.branchFinder(ctx, known.Place)
	if err != nil {
		return forge.Known{}, err
	}
	if err := tracker.Refresh(ctx, func(pull forge.PullRequest) bool { return wantsAll || branchOf(pull) != "" }); err != nil {
		return forge.Known{}, err
	}
	return tracker.Known()
}

// Connect records the user's consent, and reads the list, so that a token which does not work is found out.
func (p *PullRequests) Connect(ctx context.Context, kind, address, token string) error {
	if err := p.hosts.Connect(ctx, kind, address, token); err != nil {
		return err
	}
	p.link.forgetToken()
	return p.Refresh(ctx)
}

// Disconnect withdraws that consent.
func (p *PullRequests) Disconnect(ctx context.Context, address string) error {
	return p.hosts.Disconnect(ctx, address)
}
