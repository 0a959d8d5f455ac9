package ops

import (
	"context"
	"errors"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops/predict"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Prepared is an operation pinned to the state that it was prepared in.
type Prepared struct {
	Preview plan.Preview
	// Scope is saved whole before the run, and bounds what an undo may touch.
	Scope recovery.Scope
	// Inputs are the paths that the run will read or write. A change to the
	// bytes or the index entry of one makes the plan stale.
	Inputs []git.Path
	// Also is anything else whose change makes the plan stale. Elsewhere is the same, for
	// what lies outside this worktree. It must not depend on the id of a new commit.
	Also, Elsewhere any

	// ForgeWrites come first, and then Pushes, while the queue is free for others.
	ForgeWrites []func(context.Context) error
	Pushes      []write.Push
	// Transfer, if set, is any other work with a server.
	Transfer func(context.Context, *write.Writer, write.Connection) error
	Run      Run
	// Steps, if there are any, run in place of all those.
	Steps []*Step

	// Head is what will be checked out in the end, once any conflict is resolved.
	Head git.Head
	// Predict makes the rest of the next state: all but HEAD and the refs.
	Predict Predict
	// Forecast is what the result is compared with.
	Forecast predict.Forecast

	// Undoes is the journal entry that the run takes back, and Continues the one
	// that it is a later part of, if any.
	Undoes, Continues recovery.ID
	// Restores is set if it returns to a saved state, which may be one with conflicts.
	Restores bool
	// Resumes is set if it has git go on from a stop.
	Resumes bool
	// ContinuesPlan is set if it runs the steps of the paused plan, and DropsPlan if it gives them up.
	ContinuesPlan, DropsPlan bool
	// IsCommit is set if it commits chosen files.
	IsCommit bool

	state      *state.State
	refUpdates []write.RefUpdate
	// pinnedTarget, if set, takes the place of the target in a later preview.
	pinnedTarget string
	// patch compares one of the preview's files before and after.
	patch func(context.Context, git.Change) ([]byte, error)
	// parts are what the preview's steps were prepared as.
	parts []*Prepared
	basis Basis
}

// Run is the part of an operation that writes.
type Run = func(context.Context, *write.Writer) error

// Predict changes the next state as a [Run] would change the worktree.
type Predict = func(context.Context, state.Next) error

// Begin starts an operation that changes nothing.
func Begin(s *state.State) *Prepared {
	return &Prepared{
		Preview: plan.Preview{
			Head:          s.Head.Commit,
			ResultTree:    s.TreeID,
			Conflicts:     []git.Path{},
			Overwrites:    []git.Path{},
			Notes:         []plan.Note{},
			Files:         []git.FileChange{},
			Commands:      []string{},
			Before:        []plan.GraphRow{},
			After:         []plan.GraphRow{},
			Refs:          []plan.RefUpdate{},
			RemoteEffects: []plan.RemoteEffect{},
		},
		Run:      InOrder(),
		Head:     s.Head,
		Predict:  func(context.Context, state.Next) error { return nil },
		Forecast: predict.Forecast{Head: s.Head.Commit},
		state:    s,
	}
}

// Running runs git commands.
func Running(commands ...write.Command) Run {
	return func(ctx context.Context, w *write.Writer) error { return w.Run(ctx, commands...) }
}

// InOrder stops at the first run that fails.
func InOrder(runs ...Run) Run {
	return func(ctx context.Context, w *write.Writer) error {
		for _, run := range runs {
			if err := run(ctx, w); err != nil {
				return err
			}
		}
		return nil
	}
}

// WasCutShort reports whether git was stopped before it could tidy up.
func WasCutShort(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, git.ErrKilled) || errors.Is(err, git.ErrTimeout)
}

// AddCommands runs git commands after all that the operation does so far, and shows them.
func (p *Prepared) AddCommands(commands ...write.Command) {
	p.Preview.Commands = append(p.Preview.Commands, write.Describe(commands...)...)
	p.Run = InOrder(p.Run, Running(commands...))
}

// AddPrediction adds to what the operation does to the next state.
func (p *Prepared) AddPrediction(later Predict) {
	earlier := p.Predict
	p.Predict = func(ctx context.Context, next state.Next) error {
		if err := earlier(ctx, next); err != nil {
			return err
		}
		return later(ctx, next)
	}
}

// Next returns the state that the operation leaves.
func (p *Prepared) Next(ctx context.Context) (*state.State, error) {
	if len(p.Steps) > 0 {
		return p.Steps[len(p.Steps)-1].shown.Next(ctx)
	}
	next := p.state.Next()
	if err := next.SetHead(ctx, p.Head); err != nil {
		return nil, err
	}
	for _, update := range p.allRefUpdates() {
		if update.Name.Kind() == "" {
			continue // HEAD and the stash list are kept apart
		}
		if err := next.SetRef(ctx, update.Name, update.To); err != nil {
			return nil, err
		}
	}
	return next.State, p.Predict(ctx, next)
}

// JoinStop makes the operation a part of the one that has stopped, if one has.
func (p *Prepared) JoinStop() error {
	entry, err := p.state.Unfinished()
	p.Continues = entry.Root()
	p.Scope.Refs = append(p.Scope.Refs, p.state.FinalHead("").Ref())
	return err
}

// Pin makes a later preview of the same request have this target. The newest stash
// and the last operation are others tomorrow.
func (p *Prepared) Pin(target string) { p.pinnedTarget = target }

// PinIfRelative pins the preview's target if it was typed as HEAD~1 is. A branch may
// move, and stays the one that was meant.
func (p *Prepared) PinIfRelative(typed string) {
	for _, ref := range p.state.Refs {
		if ref.Name.Short() == typed {
			return
		}
	}
	if strings.ContainsAny(typed, "~^@") || strings.TrimSpace(typed) == string(git.HeadRef) {
		p.Pin(string(p.Preview.Target))
	}
}

// pinned returns a request that will still mean what this one means now.
func (p *Prepared) pinned(request plan.Request) plan.Request {
	request.Branch = git.Path(p.state.BranchName()).String()
	if isPlan(request) {
		request.Steps = nil
		for _, part := range p.parts {
			request.Steps = append(request.Steps, part.Preview.Pinned)
		}
	}
	// A commit that an earlier step makes will have another id than its stand-in.
	if p.pinnedTarget != "" && !p.state.Scratch.IsStandIn(p.Preview.Target) {
		request = request.With("target", p.pinnedTarget)
	}
	return request
}

// Entry is what the journal is to say of the operation.
func (p *Prepared) Entry(by plan.Proposer) recovery.Entry {
	entry := recovery.Entry{
		Action:    string(p.Preview.Action),
		Title:     p.Preview.Title,
		Origin:    string(by.Origin),
		Client:    by.Client,
		Undoes:    p.Undoes,
		Continues: p.Continues,
		Scope:     p.Scope,
		Pushes:    p.Pushes,
	}
	for _, step := range p.Steps {
		entry.Steps = append(entry.Steps, step.shown.Preview.Title)
	}
	return entry
}

// CompareHistory says how the commits up to head differ from the preview's, and
// returns nil if they do not. It must be called before the operation is closed.
func (p *Prepared) CompareHistory(ctx context.Context, head git.Hash) (*message.Message, error) {
	return p.Forecast.Compare(ctx, p.state.Scratch, head)
}

// Close discards what was computed for the preview.
func (p *Prepared) Close() { p.state.Close() }
