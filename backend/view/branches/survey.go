// Package branches says how each local branch stands: against its upstream, against the main
// branch, and in its stack. It only reads, and needs no set-up.
package branches

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"belay/backend/git"
)

// Branch is a local branch's place among the others.
type Branch struct {
	Name git.RefName `json:"name"`
	Tip  git.Hash    `json:"tip"`
	// Merged is set if its work is in the main branch, by a merge, a rebase or a squash.
	Merged bool `json:"merged"`
	// IsLongLived is set if its name says that it is meant to stay, merged or not.
	IsLongLived bool `json:"isLongLived"`
	// Parent is the branch below it in a stack, if any.
	Parent git.RefName `json:"parent"`
	// Base is the commit of that branch which it stands on. The parent may have moved on since.
	Base git.Hash `json:"base"`

	// isCopy is set if another at its commit has the better claim to that, as with a backup.
	isCopy bool
}

var longLived = regexp.MustCompile(`^(main|master|trunk|dev|develop|development|next|maint|stable|staging|production|releases?([/-].*)?)$`)

// IsLongLived reports whether a branch has a name that projects give to those which stay.
func IsLongLived(name git.RefName) bool { return longLived.MatchString(name.Short()) }

// Survey is all the local branches, in the order of their names.
type Survey struct {
	Trunk    git.Trunk
	Branches []Branch
}

// Find returns the zero branch if there is none of that name.
func (s Survey) Find(name git.RefName) Branch {
	if i := slices.IndexFunc(s.Branches, func(b Branch) bool { return b.Name == name }); i >= 0 {
		return s.Branches[i]
	}
	return Branch{}
}

// StackOf lists a branch with all that are below it, and all that stand on those, but
// for copies of them. Each comes after its parent.
func (s Survey) StackOf(name git.RefName) []Branch {
	lowest := s.Find(name)
	for lowest.Parent != "" {
		lowest = s.Find(lowest.Parent)
	}
	stack := []Branch{lowest}
	for i := 0; i < len(stack); i++ {
		for _, branch := range s.Branches {
			if branch.Parent != "" && branch.Parent == stack[i].Name && (!branch.isCopy || branch.Name == name) {
				stack = append(stack, branch)
			}
		}
	}
	return stack
}

// Facts are what a survey follows from. A preview may have them from a prediction.
type Facts struct {
	Refs    git.Refs
	Remotes git.Remotes
}

// ReadFacts reads them from a repository.
func ReadFacts(ctx context.Context, repo *git.Repository) (facts Facts, err error) {
	if facts.Refs, err = repo.Refs(ctx); err != nil {
		return Facts{}, err
	}
	facts.Remotes, err = repo.Remotes(ctx)
	return facts, err
}

// Surveyor remembers what commits change, which is most of a survey's work. The zero value is
// ready, and it is safe for concurrent use.
type Surveyor struct {
	mu     sync.Mutex
	deltas *git.Deltas
}

// Survey describes every local branch.
func (s *Surveyor) Survey(ctx context.Context, repo *git.Repository, facts Facts) (Survey, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.deltas == nil {
		s.deltas = git.NewDeltas()
	}

	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return Survey{}, err
	}
	survey := Survey{Trunk: TrunkOf(ctx, repo, facts, worktrees), Branches: []Branch{}}
	for _, ref := range facts.Refs {
		if ref.Name.Kind() == git.Branch {
			survey.Branches = append(survey.Branches, Branch{Name: ref.Name, Tip: ref.Commit, IsLongLived: IsLongLived(ref.Name)})
		}
	}
	if !survey.Trunk.Exists() {
		return survey, nil
	}

	r := round{Survey: survey, repo: repo, remotes: facts.Remotes, worktrees: worktrees, deltas: s.deltas}
	if err := r.read(ctx); err != nil {
		return Survey{}, err
	}
	r.findParents()
	return survey, r.findMerged(ctx)
}

// TrunkOf falls back on the main worktree's branch.
func TrunkOf(ctx context.Context, repo *git.Repository, facts Facts, worktrees []git.Worktree) git.Trunk {
	var checkedOut []git.RefName
	for _, w := range worktrees {
		checkedOut = append(checkedOut, w.Branch)
	}
	return repo.Trunk(ctx, facts.Refs, facts.Remotes, checkedOut...)
}

// round is one survey under way.
type round struct {
	Survey
	repo      *git.Repository
	remotes   git.Remotes
	worktrees []git.Worktree
	deltas    *git.Deltas

	// own has the commits that the main branch lacks.
	own Graph
	// moves has the reflogs of the branches that have some of those, or may be new.
	moves map[git.RefName][]git.Move
}

func (r *round) read(ctx context.Context) (err error) {
	span := git.Range{Exclude: r.Trunk.Tips()}
	for _, branch := range r.Branches {
		span.Include = append(span.Include, branch.Tip)
	}
	if r.own, err = ReadGraph(ctx, r.repo, span); err != nil {
		return err
	}
	var names []git.RefName
	for _, branch := range r.Branches {
		if r.own.Has(branch.Tip) || r.mayBeNew(branch) {
			names = append(names, branch.Name)
		}
	}
	r.moves, err = r.repo.Moves(ctx, names...)
	return err
}
