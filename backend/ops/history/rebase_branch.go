package history

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/branch"
	"belay/backend/ops/chain"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// Reasons to refuse to rebase a branch from a commit.
const (
	ErrNotBelow   fault.Code = "not_below"
	ErrMergeAbove fault.Code = "merge_above"
)

const noteInPlace message.Key = "note.in_place"

const rebaseBranchAction plan.Action = "branch_rebase"

// RebaseBranch rebases any branch. One that is not checked out is moved with no file touched,
// unless it conflicts. Then it is checked out for as long as that takes.
var RebaseBranch = ops.Declare(ops.Declaration{Action: rebaseBranchAction, InPlans: true}, prepareRebaseBranch)

// RebaseBranchArgs are those of [RebaseBranch].
type RebaseBranchArgs struct {
	Target      string `json:"target" help:"the branch"`
	Onto        string `json:"onto" help:"the commit or branch that it is to stand on"`
	From        string `json:"from" help:"the commit that it stands on now, if onto lacks that"`
	Subject     string `json:"subject" help:"with an onto such as main~2, that commit's subject, should those above it change"`
	FromSubject string `json:"fromSubject" help:"the same for from"`
}

// StandOn names the commit below a branch's own work. One that an earlier step of the plan is to
// make will have another id than its stand-in, so it is counted from the tip.
func (a *RebaseBranchArgs) StandOn(ctx context.Context, s *state.State, branch git.RefName, from git.Hash) error {
	if !s.Scratch.IsStandIn(from) {
		a.From = string(from)
		return nil
	}
	above, err := s.Scratch.Count(ctx, git.Between(from, s.Refs.Find(branch).Commit))
	if err != nil {
		return err
	}
	below, err := s.Scratch.Commit(ctx, git.Revision(from))
	a.From = branch.Typed() + "~" + strconv.Itoa(above)
	a.FromSubject = below.Subject
	return err
}

// branchMove is a rebase of one branch, with its names resolved.
type branchMove struct {
	rebasing
	branch git.Ref
}

func prepareRebaseBranch(ctx context.Context, s *state.State, args RebaseBranchArgs) (*ops.Prepared, error) {
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	move, err := args.resolve(ctx, s)
	if err != nil {
		return nil, err
	}
	name := move.branch.Name.Short()
	isInPlace := move.base == move.onto.ID && move.from == move.onto.ID && len(move.merges) == 0

	var p *ops.Prepared
	switch {
	case isInPlace && args.From == "":
		return nil, ErrUpToDate.With("branch", name, "other", move.onto.Name())
	case isInPlace: // as after a pause for an edit that the user did not make
		p = ops.Begin(s)
		p.Scope.Apart = true
		p.Preview.Note(noteInPlace.With("branch", name))
	case move.branch.Name == s.Head.Branch:
		p, err = move.prepare(ctx, s)
	default:
		p, err = move.prepareApart(ctx, s, args)
	}
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleRebase.With("branch", name, "other", move.ontoName())
	p.Preview.Target = move.onto.ID
	return p, nil
}

func (m branchMove) ontoName() string {
	return cmp.Or(m.onto.Ref.Short(), "“"+m.onto.Subject+"”")
}

func (a RebaseBranchArgs) resolve(ctx context.Context, s *state.State) (move branchMove, err error) {
	if move.branch, err = s.ExistingRef(git.Branch, a.Target); err != nil {
		return branchMove{}, err
	}
	if err := s.CheckFree(ctx, move.branch.Name); err != nil {
		return branchMove{}, err
	}
	tip := move.branch.Commit
	if move.onto, err = resolveCounted(ctx, s, a.Onto, a.Subject, tip); err != nil {
		return branchMove{}, err
	}
	if move.base, err = s.Scratch.MergeBase(ctx, tip, move.onto.ID); err != nil {
		return branchMove{}, err
	}
	if move.from, err = a.resolveFrom(ctx, s, move); err != nil {
		return branchMove{}, err
	}
	move.merges, err = mergesIn(ctx, s, git.Between(move.from, tip))
	if len(move.merges) > 0 && move.from != move.onto.ID {
		// Git would replay all that the merge brought in as the branch's own.
		return branchMove{}, ErrMergeAbove.With("branch", move.branch.Name.Short())
	}
	return move, err
}

// resolveFrom returns onto itself wherever that comes to the same.
func (a RebaseBranchArgs) resolveFrom(ctx context.Context, s *state.State, move branchMove) (git.Hash, error) {
	name := move.branch.Name.Short()
	if a.From == "" && move.base == "" {
		return "", ErrUnrelated.With("branch", name, "other", move.onto.Name())
	}
	if a.From == "" {
		return move.onto.ID, nil
	}
	from, err := resolveCounted(ctx, s, a.From, a.FromSubject, "")
	if err != nil {
		return "", err
	}
	beyondBase, err := s.Scratch.Count(ctx, git.Between(move.base, from.ID))
	if err != nil || beyondBase == 0 {
		return move.onto.ID, err
	}
	beyondTip, err := s.Scratch.Count(ctx, git.Between(move.branch.Commit, from.ID))
	if err == nil && beyondTip > 0 {
		err = ErrNotBelow.With("branch", name, "subject", from.Subject)
	}
	return from.ID, err
}

// resolveCounted goes by the subject before the count, since the user may have skipped or added a
// commit at a stop. It looks at none that tip has.
func resolveCounted(ctx context.Context, s *state.State, name, subject string, tip git.Hash) (state.Target, error) {
	counted, err := s.Resolve(ctx, name)
	start, count, isCounted := strings.Cut(name, "~")
	if subject == "" || !isCounted || err == nil && counted.Subject == subject {
		return counted, err
	}
	top, topErr := s.Resolve(ctx, start)
	if topErr != nil {
		return state.Target{}, topErr
	}
	commits, logErr := s.Scratch.Log(ctx, git.LogRequest{From: top.ID, Not: tip, Limit: maxRewritten})
	if logErr != nil {
		return state.Target{}, logErr
	}
	depth, _ := strconv.Atoi(count) // with no number, the nearest to the top will do
	for distance := range depth + len(commits) {
		for _, i := range []int{depth - distance, depth + distance} {
			if i >= 0 && i < len(commits) && commits[i].Subject == subject {
				return state.Target{Commit: commits[i]}, nil
			}
		}
	}
	return counted, err
}

func (m branchMove) prepareApart(ctx context.Context, s *state.State, args RebaseBranchArgs) (*ops.Prepared, error) {
	if len(m.merges) > 0 {
		return m.prepareVisit(ctx, s, args)
	}
	tip := m.branch.Commit
	commits, err := s.Scratch.CommitsToRebase(ctx, m.from, tip)
	if err != nil {
		return nil, err
	}
	copies, err := chain.On(ctx, s, m.onto.ID)
	if err != nil {
		return nil, err
	}
	for _, picked := range commits {
		isClean, err := copies.Pick(ctx, picked)
		if err != nil {
			return nil, err
		}
		if !isClean {
			return m.prepareVisit(ctx, s, args)
		}
	}
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}

	p := ops.Begin(s)
	p.Scope.Apart = true
	copies.Move(p, m.branch.Name, m.branch.ID)
	leaving := git.Range{Include: []git.Hash{tip}, Exclude: []git.Hash{copies.Tip, m.from}}
	replaced, err := describe.Rewritten(ctx, s, &p.Preview, leaving)
	if err != nil {
		return nil, err
	}
	p.Preview.Rewritten = copies.Len()
	p.Preview.Dropped = replaced - copies.Len()
	if p.Preview.Dropped > 0 {
		p.Preview.Note(noteAlreadyThere.With("count", p.Preview.Dropped, "other", m.ontoName()))
	}
	return p, nil
}

// prepareVisit checks the branch out, rebases it, and returns.
func (m branchMove) prepareVisit(ctx context.Context, s *state.State, args RebaseBranchArgs) (*ops.Prepared, error) {
	if m.onto.Ref == "" && !m.onto.IsStandIn() && args.Subject == "" {
		args.Onto = string(m.onto.ID) // HEAD is about to be another
	}
	return branch.Visit(ctx, s, m.branch.Name, ops.NewRequest(rebaseBranchAction, args))
}
