// Package worktrees describes a repository's worktrees side by side, and predicts
// which of them will conflict. It only reads.
package worktrees

import (
	"context"
	"sync"

	"belay/backend/fault"
	"belay/backend/git"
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
	// Merged is set if merging its commits would add nothing to the main branch.
	Merged bool `json:"merged"`
	// Active is when it was last edited or committed in, in seconds since the Unix epoch.
	Active int64 `json:"active"`
	// Base is where it left the main branch, and Files is all that it has changed since.
	Base      git.Hash     `json:"base"`
	Files     []git.Change `json:"files"`
	Conflicts []Conflict   `json:"conflicts"`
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
	mu     sync.Mutex
	merges map[[2]git.Hash]git.Merged
}

// Survey starts no custom merge driver.
func (s *Surveyor) Survey(ctx context.Context, repo *git.Repository) (Survey, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listed, err := repo.Worktrees(ctx)
	if err != nil {
		return Survey{}, err
	}
	main, err := mainBranch(ctx, repo, listed)
	if err != nil {
		return Survey{}, err
	}
	scratch, err := repo.NewScratch()
	if err != nil {
		return Survey{}, err
	}
	defer scratch.Close()
	if err := scratch.SkipMergeDrivers(ctx); err != nil {
		return Survey{}, err
	}

	round := round{
		scratch: scratch,
		main:    main,
		known:   s.merges,
		merges:  map[[2]git.Hash]git.Merged{},
	}
	states := make([]State, len(listed))
	for i, w := range listed {
		states[i] = State{
			Worktree:  w,
			ID:        w.ID(),
			Files:     []git.Change{},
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

// mainBranch is the one that origin calls its default, or else has a usual name, or
// else the main worktree's.
func mainBranch(ctx context.Context, repo *git.Repository, listed []git.Worktree) (git.Ref, error) {
	refs, err := repo.Refs(ctx)
	names := []git.RefName{repo.DefaultBranch(ctx), git.BranchRef("main"), git.BranchRef("master"), git.BranchRef("trunk")}
	for _, w := range listed {
		names = append(names, w.Branch)
	}
	for _, name := range names {
		if ref := refs.Find(name); ref.Name != "" {
			return ref, nil
		}
	}
	return git.Ref{}, err
}
