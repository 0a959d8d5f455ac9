package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
)

// ErrNoSuchStash means that the target is not in the stash list.
const ErrNoSuchStash fault.Code = "no_such_stash"

const (
	titleStash      message.Key = "title.stash"
	titleApplyStash message.Key = "title.apply_stash"
	titlePopStash   message.Key = "title.pop_stash"
	titleDropStash  message.Key = "title.drop_stash"
	noteStashStays  message.Key = "note.stash_stays"
)

// PushStash moves uncommitted changes into the stash list.
type PushStash struct {
	Message string
	// Paths are changed files, tracked or not. With none, all tracked ones are taken.
	Paths            []git.Path
	IncludeUntracked bool
}

// Prepare implements [Operation].
func (op PushStash) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	head, err := site.resolveForMove(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	p := site.begin()
	paths, err := op.choose(ctx, site, p)
	if err != nil {
		return nil, err
	}
	all, err := site.bundle(ctx, site.headFloor(), paths)
	if err != nil {
		return nil, err
	}
	if all.Work == all.Base && all.Staged == all.Base {
		return nil, ErrNothingToDo
	}
	stash, err := site.splitUntracked(ctx, all)
	if err != nil {
		return nil, err
	}
	branch := cmp.Or(site.Head.Branch.Short(), "(no branch)")
	stash.Parent, stash.Message = head.ID, fmt.Sprintf("WIP on %s: %s %s", branch, head.ID.Short(), head.Subject)
	if text := strings.Join(strings.Fields(op.Message), " "); text != "" {
		stash.Message = fmt.Sprintf("On %s: %s", branch, text)
	}

	p.Preview.Title, p.Preview.Commands = about(titleStash, paths), []string{stash.String(), write.PutFilesCommand}
	p.Scope, p.Inputs = recovery.Scope{Paths: paths, Stashes: true}, paths
	p.Run = inOrder(func(ctx context.Context, w *write.Writer) error {
		if err := site.importObjects(ctx, w, stash.Staged, stash.Work, cmp.Or(stash.Untracked, stash.Work)); err != nil {
			return err
		}
		return w.AddStash(ctx, stash)
	}, site.headFloor().clearing(paths))
	return p, cmp.Or(site.Repo.CheckIdentity(ctx), site.showChanges(ctx, p, all.Base, all.Work))
}

func (op PushStash) choose(ctx context.Context, site *Site, p *Prepared) ([]git.Path, error) {
	if len(op.Paths) > 0 {
		return site.chooseChanges(ctx, p, op.Paths)
	}
	w, err := site.readWork(ctx)
	if err != nil {
		return nil, err
	}
	if !op.IncludeUntracked {
		w.untracked = nil
	}
	return site.withCasualties(site.headFloor(), sorted(w.staged, w.unstaged, w.untracked))
}

// splitUntracked puts untracked files in a tree of their own, as git does.
func (s *Site) splitUntracked(ctx context.Context, all recovery.Bundle) (write.NewStash, error) {
	stash := write.NewStash{Staged: all.Staged, Work: all.Work}
	unstaged, err := s.scratch.ChangedEntries(ctx, all.Staged, all.Work)
	untracked, removals := git.Index{}, git.Index{}
	for path, object := range unstaged {
		if len(s.Index[path]) == 0 && s.Tree[path].ID == "" {
			untracked.Set(path, object)
			removals[path] = nil
		}
	}
	if err != nil || len(untracked) == 0 {
		return stash, err
	}
	if stash.Untracked, err = s.scratch.EditTree(ctx, "", git.Selection{Entries: untracked}); err != nil {
		return stash, err
	}
	stash.Work, err = s.scratch.EditTree(ctx, all.Work, git.Selection{Entries: removals})
	return stash, err
}

// ApplyStash merges a stash into the worktree, with its staged state. Unlike
// git's own, it also merges with uncommitted edits to the same files.
type ApplyStash struct {
	// Stash is the newest if it is empty.
	Stash git.Revision
	// Drop removes it from the list, unless it conflicts.
	Drop bool
}

// Prepare implements [Operation].
func (op ApplyStash) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if err := site.checkIdle(); err != nil {
		return nil, err
	}
	stash, drop, err := site.findStash(ctx, op.Stash)
	if err != nil {
		return nil, err
	}
	bundle, err := site.bundleOfStash(ctx, stash.ID)
	if err != nil {
		return nil, err
	}
	l, err := site.planLanding(ctx, bundle)
	if err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title, p.Preview.Target, l.stash = titleApplyStash.With("name", stash.Message), stash.ID, stash.ID
	if err := site.describeLanding(ctx, p, l); err != nil {
		return nil, err
	}
	p.Run = func(ctx context.Context, w *write.Writer) error {
		pending := site.Pending
		if err := l.apply(context.WithoutCancel(ctx), w, &pending, nil); err != nil {
			return err
		}
		return site.Points.SetPending(pending)
	}

	switch {
	case op.Drop && len(l.work.Conflicts)+len(l.staged.Conflicts) > 0:
		p.Preview.Note(noteStashStays.With())
	case op.Drop:
		p.Preview.Title.Key, p.Scope.Stashes = titlePopStash, true
		p.Preview.Commands, p.Run = append(p.Preview.Commands, write.Describe(drop...)...), inOrder(p.Run, site.dropping(stash))
	case len(l.paths()) == 0:
		return nil, ErrNothingToDo
	}
	return p, nil
}

func (s *Site) bundleOfStash(ctx context.Context, id git.Hash) (recovery.Bundle, error) {
	stash, err := s.Repo.Commit(ctx, git.Revision(id))
	if err != nil || len(stash.Parents) < 2 {
		return recovery.Bundle{}, cmp.Or[error](err, ErrNoSuchStash.With("name", id))
	}
	parents, err := s.Repo.Commits(ctx, stash.Parents...)
	if err != nil {
		return recovery.Bundle{}, err
	}
	b := recovery.Bundle{Base: parents[0].Tree, Staged: parents[1].Tree, Work: stash.Tree}
	if len(parents) == 2 {
		return b, nil
	}
	untracked, err := s.Repo.Tree(ctx, parents[2].Tree)
	if err != nil {
		return b, err
	}
	b.Work, err = s.scratch.EditTree(ctx, b.Work, git.Selection{Entries: untracked.Index()})
	return b, err
}

// DropStash removes a stash from the list.
type DropStash struct {
	Stash git.Revision
}

// Prepare implements [Operation].
func (op DropStash) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	stash, drop, err := site.findStash(ctx, op.Stash)
	if err != nil {
		return nil, err
	}
	bundle, err := site.bundleOfStash(ctx, stash.ID)
	if err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title, p.Preview.Target, p.Preview.Destructive = titleDropStash.With("name", stash.Message), stash.ID, true
	p.Preview.Commands, p.Run, p.Scope = write.Describe(drop...), site.dropping(stash), recovery.Scope{Stashes: true, Apart: true}
	return p, site.showChanges(ctx, p, bundle.Base, bundle.Work)
}

// findStash also returns the commands that would drop it now.
func (s *Site) findStash(ctx context.Context, rev git.Revision) (git.Stash, []write.Command, error) {
	stashes, err := s.Repo.Stashes(ctx)
	if err != nil {
		return git.Stash{}, nil, err
	}
	rev = cmp.Or(rev, "stash@{0}")
	id, _ := s.Repo.Resolve(ctx, rev) // with no id, there is no such stash
	i := slices.IndexFunc(stashes, func(stash git.Stash) bool { return stash.ID == id })
	if i < 0 {
		return git.Stash{}, nil, ErrNoSuchStash.With("name", rev)
	}
	return stashes[i], write.StashCommands(stashes, slices.Concat(stashes[:i], stashes[i+1:])), nil
}

// dropping looks for the stash again at the last moment. Any worktree can push
// one, and that moves the others down.
func (s *Site) dropping(stash git.Stash) step {
	return func(ctx context.Context, w *write.Writer) error {
		_, drop, err := s.findStash(ctx, git.Revision(stash.ID))
		if err != nil {
			return err
		}
		return w.Run(ctx, drop...)
	}
}
