// Package worktrees describes a repository's worktrees side by side, and predicts
// which of them will conflict. It only reads.
package worktrees

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/view/branches"
)

// Survey is all the worktrees, the main one first.
type Survey struct {
	// MainBranch is what each is compared with. It is empty if there is none.
	MainBranch git.RefName `json:"mainBranch"`
	Worktrees  []State     `json:"worktrees"`
}

// State is one worktree.
type State struct {
	git.Worktree
	// ID is the name by which a recovery point knows this worktree.
	ID          string `json:"id"`
	Uncommitted int    `json:"uncommitted"`
	// Ahead and Behind count commits against the main branch.
	Ahead  int `json:"ahead"`
	Behind int `json:"behind"`
	// Merged is set if it has made commits, and the main branch has their work.
	Merged bool `json:"merged"`
	// Active is when it was last edited or committed in, in seconds since the Unix epoch.
	Active int64 `json:"active"`
	// Base is where it left the main branch, and Files is all that it has changed since.
	Base      git.Hash       `json:"-"`
	Files     []git.FilePair `json:"-"`
	Conflicts []Conflict     `json:"conflicts"`
	// Problem is set if it could not be read.
	Problem *fault.Error `json:"problem,omitempty"`

	// tip is HEAD, or a stand-in for a commit of all that is uncommitted.
	tip git.Hash
}

// Conflict is what merging with another's work would stop on.
type Conflict struct {
	// Worktree is empty for the main branch, if no worktree has that.
	Worktree git.Path    `json:"worktree"`
	Branch   git.RefName `json:"branch"`
	Paths    []git.Path  `json:"paths"`
}

// Surveyor remembers the merges of its last survey, since an edit changes only those
// of one worktree. The zero value is ready, and it is safe for concurrent use.
type Surveyor struct {
	mu       sync.Mutex
	merges   map[[2]git.Hash]git.Merged
	branches branches.Surveyor
}

// Survey starts no custom merge driver.
func (s *Surveyor) Survey(ctx context.Context, repo *git.Repository) (Survey, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listed, err := repo.Worktrees(ctx)
	if err != nil {
		return Survey{}, err
	}
	standing, err := s.branchesOf(ctx, repo, listed)
	if err != nil {
		return Survey{}, err
	}
	main := cmp.Or(standing.Trunk.Local, standing.Trunk.Upstream)
	scratch, err := repo.NewScratch()
	if err != nil {
		return Survey{}, err
	}
	defer scratch.Close()
	if err := scratch.SkipMergeDrivers(ctx); err != nil {
		return Survey{}, err
	}

	round := round{
		scratch:  scratch,
		main:     main,
		standing: standing,
		known:    s.merges,
		merges:   map[[2]git.Hash]git.Merged{},
	}
	states := make([]State, len(listed))
	for i, w := range listed {
		states[i] = State{
			Worktree:  w,
			ID:        w.ID(),
			Conflicts: []Conflict{},
			tip:       w.Head.Commit,
		}
		states[i].Problem = fault.From(round.read(ctx, repo.Sibling(w), &states[i]))
	}
	if err := ctx.Err(); err != nil {
		return Survey{}, err // each state has it for its problem
	}
	if err := round.predict(ctx, states); err != nil {
		return Survey{}, err
	}
	s.merges = round.merges
	return Survey{MainBranch: main.Name, Worktrees: states}, nil
}

// branchesOf leaves out the branches that neither a worktree is on nor are the main one, since there
// can be thousands.
func (s *Surveyor) branchesOf(ctx context.Context, repo *git.Repository, listed []git.Worktree) (branches.Survey, error) {
	facts, err := branches.ReadFacts(ctx, repo)
	if err != nil {
		return branches.Survey{}, err
	}
	trunk := branches.TrunkOf(ctx, repo, facts, listed)
	facts.Refs = slices.DeleteFunc(facts.Refs, func(ref git.Ref) bool {
		isCheckedOut := slices.ContainsFunc(listed, func(w git.Worktree) bool { return w.Branch == ref.Name })
		return !isCheckedOut && ref != trunk.Local && ref != trunk.Upstream
	})
	return s.branches.Survey(ctx, repo, facts)
}
