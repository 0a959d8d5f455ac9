package ops

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
)

const titleStash message.Key = "title.stash"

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
