package app

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/settings"
	"belay/backend/workspace"
)

// Repositories opens repositories, and lists the recent ones.
type Repositories struct {
	desk *desk
	list settings.File[settings.Repositories]
	// launch opens the repository named on the command line, or else the last one, once.
	launch func() error
}

// Repository is the one that is open.
type Repository struct {
	ID   string   `json:"id"`
	Name string   `json:"name"`
	Path git.Path `json:"path"`
}

// Launch is what the frontend starts with.
type Launch struct {
	Repository *Repository `json:"repository,omitempty"`
	// Error is why the repository on the command line is not open.
	Error *fault.Error `json:"error,omitempty"`
}

func newRepositories(d *desk, list settings.File[settings.Repositories], path string) *Repositories {
	r := &Repositories{desk: d, list: list}
	r.launch = sync.OnceValue(func() error {
		if path != "" {
			_, err := r.open(context.Background(), path)
			return err
		}
		if known, _ := list.Load(); len(known.Recent) > 0 {
			_, _ = r.open(context.Background(), string(known.Recent[0].Path)) // the list shows one that is missing
		}
		return nil
	})
	if known, err := list.Load(); err == nil {
		d.guards.follow(known, d.home.Settings())
	}
	// Git works while the window is still starting.
	go func() {
		if err := r.launch(); err == nil && d.current.Load() != nil {
			_, _ = d.current.Load().History.Page(context.Background(), 0) // the frontend's own request reports errors
		}
	}()
	return r
}

// Launch returns the open repository, if there is one.
func (r *Repositories) Launch() Launch {
	err := r.launch()
	if s := r.desk.current.Load(); s != nil {
		return Launch{Repository: new(describe(s))}
	}
	return Launch{Error: fault.From(err)}
}

// Open makes the worktree that holds path the open repository.
func (r *Repositories) Open(call Call, path git.Path) (Repository, error) {
	ctx, done := r.desk.calls.start(call.ID)
	defer done()
	return r.open(ctx, string(path))
}

func (r *Repositories) open(ctx context.Context, path string) (Repository, error) {
	s, err := r.desk.open(ctx, path)
	if err != nil {
		return Repository{}, err
	}
	opened := describe(s)
	if _, err := r.list.Update(func(list *settings.Repositories) { list.Remember(opened.Path) }); err != nil {
		slog.Warn("cannot update the recent repositories", "error", err)
	}
	return opened, nil
}

func describe(s *session) Repository {
	return Repository{ID: s.id, Name: s.Name(), Path: git.Path(s.Repo.Root())}
}

// ChooseFolder shows the system's dialog. The path is empty if it is dismissed.
func (r *Repositories) ChooseFolder(title string) (git.Path, error) {
	path, err := runtime.OpenDirectoryDialog(*r.desk.window.Load(), runtime.OpenDialogOptions{Title: title})
	return git.Path(path), err
}

// Known is an entry of the list.
type Known struct {
	settings.Repository
	Missing bool `json:"missing"`
	// Failing is set if it is marked as protected, and its points are not being saved.
	Failing bool `json:"failing"`
}

// Recent lists the repositories opened before, the latest first.
func (r *Repositories) Recent() ([]Known, error) {
	list, err := r.list.Load()
	known := make([]Known, len(list.Recent))
	for i, repository := range list.Recent {
		_, absent := os.Lstat(filepath.Join(string(repository.Path), ".git"))
		known[i] = Known{repository, absent != nil, repository.Protected && !r.desk.guards.isWorking(repository.Path)}
	}
	return known, err
}

func (r *Repositories) edit(change func(*settings.Repositories)) error {
	list, err := r.list.Update(change)
	if err == nil {
		r.desk.guards.follow(list, r.desk.home.Settings())
	}
	return err
}

// Protect says whether a repository's points are saved while another is open.
func (r *Repositories) Protect(path git.Path, on bool) error {
	return r.edit(func(list *settings.Repositories) { list.Find(path).Protected = on })
}

// Forget takes a repository off the list. Its folder stays as it is.
func (r *Repositories) Forget(path git.Path) error {
	return r.edit(func(list *settings.Repositories) { list.Forget(path) })
}

// Rename changes only what the list calls a repository.
func (r *Repositories) Rename(path git.Path, name string) error {
	return r.edit(func(list *settings.Repositories) { list.Find(path).Name = strings.TrimSpace(name) })
}

// Relocate says where a repository has moved to.
func (r *Repositories) Relocate(call Call, from, to git.Path) error {
	ctx, done := r.desk.calls.start(call.ID)
	defer done()
	repo, err := git.Open(ctx, string(to))
	if err != nil {
		return err
	}
	return r.edit(func(list *settings.Repositories) { list.Relocate(from, git.Path(repo.Root())) })
}

// Clone returns the new repository's folder.
func (r *Repositories) Clone(call Call, url, parent, name string) (git.Path, error) {
	ctx, done := r.desk.calls.start(call.ID)
	defer done()
	dir, err := workspace.Clone(ctx, url, parent, name, r.desk.options())
	return git.Path(dir), err
}

// Init returns the new repository's folder.
func (r *Repositories) Init(call Call, folder string) (git.Path, error) {
	ctx, done := r.desk.calls.start(call.ID)
	defer done()
	dir, err := workspace.Init(ctx, folder)
	return git.Path(dir), err
}
