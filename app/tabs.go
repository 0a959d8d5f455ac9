package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/workspace"
)

// tabs has each open repository, as the worktree of it that was shown last. It is safe for concurrent use.
type tabs struct {
	mu   sync.Mutex
	open []*workspace.Workspace
}

// all has the one that was opened first at the start.
func (t *tabs) all() []*workspace.Workspace {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.open)
}

// find returns nil if the repository with a common git directory is not open.
func (t *tabs) find(commonDir string) *workspace.Workspace {
	for _, space := range t.all() {
		if space.Repo.CommonDir() == commonDir {
			return space
		}
	}
	return nil
}

// at returns nil if no tab has the worktree in a folder.
func (t *tabs) at(folder git.Path) *workspace.Workspace {
	for _, space := range t.all() {
		if space.Repo.Root() == string(folder) {
			return space
		}
	}
	return nil
}

func (t *tabs) put(space *workspace.Workspace) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.open, sameRepository(space)); i >= 0 {
		t.open[i] = space
	} else {
		t.open = append(t.open, space)
	}
}

func (t *tabs) remove(space *workspace.Workspace) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = slices.DeleteFunc(t.open, sameRepository(space))
}

func sameRepository(space *workspace.Workspace) func(*workspace.Workspace) bool {
	return func(other *workspace.Workspace) bool { return other.Plans == space.Plans }
}

// Tab is an open repository.
type Tab struct {
	Path git.Path `json:"path"`
	// Waiting counts the agents' plans that wait for the user there.
	Waiting int `json:"waiting"`
}

// Tabs lists the open repositories, in the order in which they were opened.
func (r *Repositories) Tabs() []Tab {
	r.window.mendHiddenTabs()
	list := []Tab{}
	for _, space := range r.window.tabs.all() {
		tab := Tab{Path: git.Path(space.Repo.Root())}
		for _, proposed := range space.Plans.List() {
			if proposed.Status == plan.AwaitingApproval && proposed.Origin != plan.FromUser {
				tab.Waiting++
			}
		}
		list = append(list, tab)
	}
	return list
}

// mendHiddenTabs moves each tab off a worktree that has gone. The tab on show has [window.leaveIfGone].
func (w *window) mendHiddenTabs() {
	w.opening.Lock()
	defer w.opening.Unlock()
	for _, space := range w.tabs.all() {
		if space == w.workspace() || !hasGone(space.Repo) {
			continue
		}
		if repo, err := git.OpenProject(context.Background(), successorOf(space.Repo)); err == nil {
			w.tabs.put(space.Member(repo))
		}
	}
}

// recheckHiddenTab ends the plans and ids that a change in a repository has outdated. The tab on
// show has [window.announce].
func (w *window) recheckHiddenTab(commonDir string) {
	if space := w.tabs.find(commonDir); space != nil && space != w.workspace() {
		space.WithdrawOutdated(context.Background())
		w.directory.Notice(context.Background())
	}
}

func hasGone(repo *git.Repository) bool {
	_, err := os.Lstat(filepath.Join(repo.Root(), ".git"))
	return err != nil || !git.IsGitDir(repo.CommonDir())
}

// successorOf is where git has moved a worktree, or else its repository.
func successorOf(repo *git.Repository) string {
	return cmp.Or(repo.LinkedFolder(repo.WorktreeID()), repo.CommonDir())
}

// Reopen opens repositories behind the one that is shown. It passes over those that have gone.
func (r *Repositories) Reopen(paths []git.Path) {
	w := r.window
	for _, path := range paths {
		repo, err := git.Open(context.Background(), string(path))
		if err != nil || repo.Root() != string(path) {
			continue
		}
		w.opening.Lock()
		if w.tabs.find(repo.CommonDir()) == nil {
			w.tabs.put(w.workspaceOf(repo))
		}
		w.opening.Unlock()
	}
}

// Close ends the plans of the repository in a tab, and agents' ids for it. It stays protected.
func (r *Repositories) Close(path git.Path) {
	if space := r.window.tabs.at(path); space != nil {
		r.window.closeRepository(space)
	}
	if list, err := r.list.Load(); err == nil {
		r.window.protectOthers(list)
	}
}
