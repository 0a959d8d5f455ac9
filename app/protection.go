package app

import (
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/protect"
	"belay/backend/workspace"
)

// saverHost is the window as a [protect.Host].
type saverHost struct{ window *window }

func (h saverHost) AwaitStartup(ctx context.Context) { h.window.awaitFirstFrame(ctx) }

func (h saverHost) OpenSaver(ctx context.Context, path git.Path) (*protect.Saver, func(), error) {
	space, err := workspace.Open(ctx, string(path), workspace.OptionsIn(h.window.home))
	if err != nil {
		return nil, nil, err
	}
	var saver *protect.Saver
	saver = space.Saver(h.window.home.Settings(), func() {
		h.window.tellOfProjects(saver)
		go h.window.recheckHiddenTab(space.Repo.CommonDir())
	})
	return saver, space.Close, nil
}

// tellOfProjects makes the frontend look for deleted projects, if a saver may have lost its own.
func (w *window) tellOfProjects(saver *protect.Saver) {
	if status := saver.Status(); status.Problem != nil || status.Worktrees == 0 {
		w.emit(eventProjects)
	}
}

// protectOthers runs a saver for each repository on the list but the open one, which has its own.
func (w *window) protectOthers(list settings.Repositories) {
	if open := w.workspace(); open != nil {
		list.Recent = slices.Clone(list.Recent)
		list.Forget(git.Path(open.Repo.Root()))
	}
	w.supervisor.Follow(list)
}

// isSaving reports whether the points of a repository on the list are being saved.
func (w *window) isSaving(path git.Path) bool {
	if s := w.current.Load(); s != nil && s.Repo.Root() == string(path) {
		return s.saver.Status().IsSaving()
	}
	return w.supervisor.IsSaving(path)
}

// ErrLeft says why the window no longer shows a worktree.
const ErrLeft fault.Code = "worktree_gone"

// leaveIfGone moves the window off a worktree that has been moved or removed: to where git has
// moved it, or else to the main one, or else to the start page.
func (w *window) leaveIfGone(s *session) (isGone bool) {
	repo := s.Repo
	if !hasGone(repo) {
		return false
	}
	if w.current.Load() != s {
		return true
	}
	launch := Launch{Error: ErrLeft.With("path", repo.Root())}
	if repo.WorktreeID() != "" && git.IsGitDir(repo.CommonDir()) {
		if next, err := w.open(context.Background(), successorOf(repo)); err == nil {
			launch.Repository = new(describe(next))
			_ = next.Points.NoticeVanished(context.Background(), repo.WorktreeID()) // its saver tries too
		}
	}
	if w.current.Load() == s {
		w.closeRepository(s.Workspace)
	}
	if list, err := w.home.Repositories().Load(); err == nil {
		w.protectOthers(list)
	}
	w.emit(eventLeft, s.id, launch)
	return true
}
