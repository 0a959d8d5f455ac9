package app

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/settings"
	"belay/backend/workspace"
)

// Repositories opens repositories, and lists the recent ones.
type Repositories struct {
	window  *window
	list    settings.File[settings.Repositories]
	preload preload
}

// Repository is the one that is open.
type Repository struct {
	ID   string   `json:"id"`
	Name string   `json:"name"`
	Path git.Path `json:"path"`
	// ResumesChat is set if the assistant still has what was said here before.
	ResumesChat bool `json:"resumesChat"`
}

// Open makes the worktree that holds path the open repository.
func (r *Repositories) Open(call Call, path git.Path) (Repository, error) {
	ctx, done := r.window.calls.start(call.ID)
	defer done()
	return r.open(ctx, string(path))
}

func (r *Repositories) open(ctx context.Context, path string) (Repository, error) {
	s, err := r.window.open(ctx, path)
	if err != nil {
		return Repository{}, err
	}
	opened := describe(s)
	remember := func(list *settings.Repositories) {
		list.Remember(opened.Path)
		list.Find(opened.Path).Main = s.Repo.MainFolder()
	}
	if err := r.edit(remember); err != nil {
		slog.Warn("cannot update the recent repositories", "error", err)
	}
	return opened, nil
}

func describe(s *session) Repository {
	return Repository{ID: s.id, Name: s.Name(), Path: git.Path(s.Repo.Root()), ResumesChat: s.resumesChat}
}

// ChooseFolder shows the system's dialog. The path is empty if it is dismissed.
func (r *Repositories) ChooseFolder(title string) (git.Path, error) {
	path, err := runtime.OpenDirectoryDialog(*r.window.wails.Load(), runtime.OpenDialogOptions{Title: title})
	return git.Path(path), err
}

// ChooseFile is [Repositories.ChooseFolder] for a file that exists.
func (r *Repositories) ChooseFile(title string) (git.Path, error) {
	path, err := runtime.OpenFileDialog(*r.window.wails.Load(), runtime.OpenDialogOptions{Title: title})
	return git.Path(path), err
}

// Known is an entry of the list.
type Known struct {
	Path git.Path `json:"path"`
	// Name, if set, is shown in place of its folder's.
	Name      string `json:"name,omitempty"`
	Protected bool   `json:"protected"`
	Missing   bool   `json:"missing"`
	// Failing is set if it is to be protected, and its points are not being saved.
	Failing bool `json:"failing"`
}

// Recent lists the repositories opened before, the latest first.
func (r *Repositories) Recent() ([]Known, error) {
	list, err := r.list.Load()
	known := make([]Known, len(list.Recent))
	for i, repository := range list.Recent {
		_, statErr := os.Lstat(filepath.Join(string(repository.Path), ".git"))
		known[i] = Known{
			Path:      repository.Path,
			Name:      repository.Name,
			Protected: repository.IsProtected(),
			Missing:   statErr != nil,
			Failing:   repository.IsProtected() && !r.window.isSaving(repository.Path),
		}
	}
	return known, err
}

func (r *Repositories) edit(change func(*settings.Repositories)) error {
	list, err := r.list.Update(change)
	if err == nil {
		r.window.protectOthers(list)
	}
	return err
}

// Protect says whether a repository's points are saved while another is open.
func (r *Repositories) Protect(path git.Path, on bool) error {
	return r.edit(func(list *settings.Repositories) { list.Find(path).Protected = &on })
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
	ctx, done := r.window.calls.start(call.ID)
	defer done()
	repo, err := git.Open(ctx, string(to))
	if err != nil {
		return err
	}
	return r.edit(func(list *settings.Repositories) { list.Relocate(from, git.Path(repo.Root())) })
}

// Cloned is a new repository that can be opened.
type Cloned struct {
	Path git.Path `json:"path"`
	// Problem says what it lacks, if anything.
	Problem *fault.Error `json:"problem,omitempty"`
}

// Clone fails only if it leaves nothing to open.
func (r *Repositories) Clone(call Call, url, parent, name string) (Cloned, error) {
	ctx, done := r.window.calls.start(call.ID)
	defer done()
	dir, err := workspace.Clone(ctx, url, parent, name, r.window.options())
	if err != nil && !errors.Is(err, workspace.ErrCloneIncomplete) {
		return Cloned{}, err
	}
	return Cloned{Path: git.Path(dir), Problem: fault.From(err)}, nil
}

// Init returns the new repository's folder.
func (r *Repositories) Init(call Call, folder string) (git.Path, error) {
	ctx, done := r.window.calls.start(call.ID)
	defer done()
	dir, err := workspace.Init(ctx, folder)
	return git.Path(dir), err
}
