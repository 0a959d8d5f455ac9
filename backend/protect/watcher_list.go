package protect

import (
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/watch"
)

// haveWorktreesChanged starts no git, so that a saver with nothing to do costs nothing.
func (w *watcher) haveWorktreesChanged() bool {
	repo := w.anchor.Worktree()
	linked := map[string]string{}
	for _, id := range repo.LinkedIDs() {
		linked[id] = repo.LinkedFolder(id)
	}
	haveChanged := w.linked == nil || w.listErr != nil || !maps.Equal(linked, w.linked)
	w.linked = linked
	for _, tree := range w.worktrees {
		haveChanged = haveChanged || !tree.Missing && !tree.folder.IsInPlace()
	}
	return haveChanged
}

// list starts on each new worktree, and records the loss of each that has gone.
func (w *watcher) list(ctx context.Context) error {
	listed, err := w.listThroughAny(ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(listed, func(tree git.Worktree) bool { return !tree.Missing }); i >= 0 {
		w.anchor = w.anchor.For(w.anchor.Worktree().Sibling(listed[i]))
	}
	for id, tree := range w.worktrees {
		if !slices.ContainsFunc(listed, tree.isStill) {
			tree.stop()
			delete(w.worktrees, id)
			w.noticeVanished(id)
		}
	}
	for _, tree := range listed {
		if w.worktrees[tree.ID()] != nil {
			continue
		}
		w.worktrees[tree.ID()] = w.follow(ctx, tree)
		if tree.Missing {
			w.noticeVanished(tree.ID())
		}
	}
	return nil
}

// listThroughAny asks another worktree if the anchor has gone.
func (w *watcher) listThroughAny(ctx context.Context) ([]git.Worktree, error) {
	listed, err := w.anchor.Worktree().Worktrees(ctx)
	for _, tree := range w.worktrees {
		if err != nil && !tree.Missing && tree.folder.IsInPlace() {
			listed, err = tree.store.Worktree().Worktrees(ctx)
		}
	}
	return listed, err
}

func (w *watcher) noticeVanished(id string) {
	anchor := w.anchor
	w.followUps.add("vanished "+id, func(ctx context.Context) error { return anchor.NoticeVanished(ctx, id) })
}

// isStill compares the folders too: one that was deleted and made again has lost
// its watches.
func (tree *worktree) isStill(listed git.Worktree) bool {
	return listed.GitDir == tree.GitDir && listed.Path == tree.Path && listed.Missing == tree.Missing &&
		(listed.Missing || tree.folder.IsInPlace())
}

func (w *watcher) follow(ctx context.Context, listed git.Worktree) *worktree {
	store := w.anchor.For(w.anchor.Worktree().Sibling(listed))
	ctx, stop := context.WithCancel(ctx)
	tree := &worktree{Worktree: listed, store: store, stop: stop}
	if listed.Missing {
		return tree
	}
	tree.folder = disk.Identify(string(listed.Path))
	w.background.Go(func() {
		watch.Run(ctx, store.Watched(), func(change watch.Change) {
			select {
			case w.events <- event{tree, change}:
			case <-ctx.Done():
			}
		})
	})
	return tree
}
