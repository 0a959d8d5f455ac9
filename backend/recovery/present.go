package recovery

import (
	"context"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
)

// present is what git offers now, read once for all that a comparison asks of it.
type present struct {
	*Store
	head      git.Head
	refs      git.Refs
	stashes   []git.Stash
	worktrees []git.Worktree
}

func (s *Store) readPresent(ctx context.Context) (present, error) {
	p := present{Store: s}
	var reads errgroup.Group
	reads.Go(func() (err error) { p.head, err = s.repo.Head(ctx); return err })
	reads.Go(func() (err error) { p.refs, err = s.repo.Refs(ctx); return err })
	reads.Go(func() (err error) { p.stashes, err = s.repo.Stashes(ctx); return err })
	reads.Go(func() (err error) { p.worktrees, err = s.repo.Worktrees(ctx); return err })
	err := reads.Wait()
	return p, err
}

// shownTips lists what each branch, tag and HEAD points at. A commit that only a stash
// was made on is as good as lost.
func (p present) shownTips() []git.Hash {
	shown := p.refs.Tips(git.AnyRef)
	for _, w := range p.worktrees {
		shown = append(shown, w.Head.Commit)
	}
	return shown
}

// countUnreached counts the commits of tip that are not shown.
func (p present) countUnreached(ctx context.Context, tip git.Hash) (int, error) {
	return p.Repository().Count(ctx, git.Range{Include: []git.Hash{tip}, Exclude: p.shownTips()})
}
