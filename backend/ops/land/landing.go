package land

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/chain"
	"belay/backend/ops/describe"
	"belay/backend/ops/history"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/recovery"
)

type method string

const (
	byMerge  method = "merge"
	bySquash method = "squash"
	byRebase method = "rebase"
)

var titles = map[method]message.Key{byMerge: titleMerge, bySquash: titleSquash, byRebase: titleRebase}

const (
	titleMerge      message.Key = "title.land_merge"
	titleSquash     message.Key = "title.land_squash"
	titleRebase     message.Key = "title.land_rebase"
	noteUncommitted message.Key = "note.land_uncommitted"
	noteSecrets     message.Key = "note.secret_committed"
)

// landing is a request with its names resolved.
type landing struct {
	attempt
	state  *state.State
	args   Args
	onto   git.Ref
	method method

	// work leads from the attempt's tip to a commit of its uncommitted changes, if it has any.
	work *chain.Chain
	// base is the commit after which its work begins.
	base git.Hash
}

func (l landing) title() message.Message {
	return titles[l.method].With("branch", l.name(), "other", l.onto.Name.Short())
}

func (l landing) workMessage() string {
	return cmp.Or(strings.TrimSpace(l.args.Message), "Work on "+l.name())
}

// prepareAlone changes only the branch that is landed on, and its files if it is checked out here.
func (l landing) prepareAlone(ctx context.Context) (*ops.Prepared, error) {
	s := l.state
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	uncommitted, err := l.readWork(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.findBase(ctx); err != nil {
		return nil, err
	}
	prepare := l.prepareApart
	if l.onto.Name == s.FinalHead("").Branch {
		prepare = l.prepareHere
	}
	p, err := prepare(ctx)
	if err != nil || len(p.Steps) > 0 || len(uncommitted) == 0 {
		return p, err
	}
	p.Elsewhere = l.work.Tree
	p.Preview.Note(pathlist.Sentence(noteUncommitted, uncommitted))
	describe.Secrets(&p.Preview, noteSecrets, uncommitted)
	return p, nil
}

// readWork returns the files that the attempt has not committed.
func (l *landing) readWork(ctx context.Context) (uncommitted []git.Path, err error) {
	s := l.state
	if l.work, err = chain.On(ctx, s, l.tip); err != nil || !l.hasFolder() {
		return nil, err
	}
	work, err := l.readUncommitted(ctx, s)
	if err != nil {
		return nil, err
	}
	// An agent has committed since the refs were read.
	if work.Head != l.tip {
		return nil, recovery.ErrChangedMeanwhile.With("path", l.worktree.Path)
	}
	for _, change := range work.Changes {
		if change.Kind == git.Conflicted {
			return nil, ErrBusy.With("path", l.worktree.Path)
		}
		uncommitted = append(uncommitted, change.Path)
	}
	if work.Tree == l.work.Tree {
		return nil, nil
	}
	return uncommitted, l.work.Commit(l.workMessage(), work.Tree, nil)
}

func (l *landing) findBase(ctx context.Context) (err error) {
	if l.args.From != "" && l.method == bySquash {
		from, err := l.state.Resolve(ctx, l.args.From)
		l.base = from.ID
		return err
	}
	if err := l.checkLinear(ctx); err != nil {
		return err
	}
	l.base, err = l.state.Scratch.MergeBase(ctx, l.onto.Commit, l.work.Tip)
	switch {
	case err != nil:
		return err
	case l.base == "":
		return history.ErrUnrelated.With("branch", l.onto.Name.Short(), "other", l.name())
	case l.base == l.work.Tip:
		return l.nothingNew()
	}
	return nil
}

// checkLinear refuses to rebase a merge, since what was done in it would be left behind.
func (l landing) checkLinear(ctx context.Context) error {
	if l.method != byRebase {
		return nil
	}
	merges, err := l.state.Scratch.Walk(ctx, git.WalkRequest{Range: git.Between(l.onto.Commit, l.tip), OnlyMerges: true, Limit: 1})
	if len(merges) > 0 {
		return ErrHasMerge.With("branch", l.name())
	}
	return err
}

func (l landing) nothingNew() error {
	return history.ErrUpToDate.With("branch", l.onto.Name.Short(), "other", l.name())
}

// target is all of the work, as a commit.
func (l landing) target(ctx context.Context) (state.Target, error) {
	whole, err := l.state.Scratch.Commit(ctx, git.Revision(l.work.Tip))
	return state.Target{Commit: whole, Ref: l.branch.Name}, err
}

// message is that of the merge or the squash. By default, a squash lists what it is made of.
func (l landing) message(ctx context.Context) (string, error) {
	text := strings.TrimSpace(l.args.Message)
	if text != "" {
		return text, nil
	}
	if l.method == byMerge {
		named := state.Target{Commit: git.Commit{ID: l.tip}, Ref: l.branch.Name}
		return history.MergeMessage(named, l.onto.Name.Short()), nil
	}
	commits, err := l.state.Scratch.Log(ctx, git.LogRequest{From: l.tip, Not: l.base, Limit: -1})
	if len(commits) == 1 {
		return commits[0].Message(), err
	}
	lines := []string{l.workMessage(), ""}
	for _, each := range slices.Backward(commits) {
		lines = append(lines, "* "+each.Subject)
	}
	return strings.TrimSpace(strings.Join(lines, "\n")), err
}
