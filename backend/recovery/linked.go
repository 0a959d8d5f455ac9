package recovery

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/platform/disk"
)

// ErrFolderTaken refuses to make a worktree or a clone where something else is.
const ErrFolderTaken fault.Code = "folder_taken"

// LinkedScope is a worktree that an operation makes or removes.
type LinkedScope struct {
	// Path is absolute.
	Path git.Path `json:"path"`
	// Unsaved are ignored paths in it that are too large to save.
	Unsaved []git.Path `json:"unsaved,omitempty"`
}

// Linked is the whole of another worktree, ignored files included.
type Linked struct {
	Path git.Path `json:"path"`
	// Name is that of its git directory.
	Name  git.Path   `json:"name"`
	Head  git.Head   `json:"head"`
	Index savedIndex `json:"index,omitzero"`
	// GitFiles and Files are the pages of manifests of its git directory and its
	// folder. It has no Files if the folder was missing.
	GitFiles []git.Hash `json:"gitFiles,omitempty"`
	Files    []git.Hash `json:"files,omitempty"`
}

// findLinked returns nil if there is no such worktree. It saves nothing.
func (s *Store) findLinked(ctx context.Context, path git.Path) (*Linked, error) {
	if path == "" {
		return nil, nil
	}
	worktrees, err := s.repo.Worktrees(ctx)
	for _, w := range worktrees {
		if w.Path == path {
			return &Linked{Path: path, Name: git.Path(filepath.Base(w.GitDir)), Head: w.Head}, nil
		}
	}
	return nil, err
}

func (s *Store) gitDirOf(linked *Linked) string {
	return filepath.Join(s.repo.CommonDir(), "worktrees", string(linked.Name))
}

func (s *Store) captureLinked(ctx context.Context, scope LinkedScope) (*Linked, error) {
	linked, err := s.findLinked(ctx, scope.Path)
	if linked == nil {
		return nil, err
	}
	if linked.Index, err = s.saveIndex(ctx, s.repo.AtGitDir(s.gitDirOf(linked))); err != nil {
		return nil, err
	}
	if linked.GitFiles, err = s.saveAll(ctx, s.gitDirOf(linked), []git.Path{"index"}); err != nil {
		return nil, err
	}
	linked.Files, err = s.saveAll(ctx, string(scope.Path), scope.Unsaved)
	return linked, err
}

func (s *Store) saveAll(ctx context.Context, root string, except []git.Path) ([]git.Hash, error) {
	listing, err := disk.ScanAll(root, git.NewPathSet(except))
	if err != nil {
		return nil, err
	}
	files := manifestOf(listing)
	if err := s.saveContent(ctx, root, files); err != nil {
		return nil, err
	}
	return s.putManifest(ctx, files)
}

// CheckVacant fails unless path is free for a worktree or a clone.
func CheckVacant(path string) error {
	if children, err := os.ReadDir(path); len(children) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ErrFolderTaken.With("path", path)
	}
	return nil
}

// planReturn adds bringing back a worktree, and its branch if that has gone.
func (r *Restoration) planReturn(ctx context.Context, linked *Linked) error {
	if err := errors.Join(CheckVacant(string(linked.Path)), CheckVacant(r.store.gitDirOf(linked))); err != nil {
		return err
	}
	return r.planBranchOf(ctx, linked)
}

func (r *Restoration) planBranchOf(ctx context.Context, linked *Linked) error {
	r.Returns = linked
	branch := linked.Head.Branch
	if branch == "" {
		return nil
	}
	busy, err := r.store.repo.CheckedOutElsewhere(ctx)
	if busy[r.Head.Branch] = git.Path(r.store.repo.Root()); busy[branch] != "" && busy[branch] != linked.Path {
		return ErrCheckedOut.With("branch", branch.Short(), "path", busy[branch])
	}
	isPlanned := slices.ContainsFunc(r.Refs, func(u write.RefUpdate) bool { return u.Name == branch })
	if r.now.shared.Refs[branch] == "" && !isPlanned && linked.Head.Commit != "" {
		r.Refs = append(r.Refs, write.RefUpdate{Name: branch, To: linked.Head.Commit})
	}
	return err
}

func (s *Store) bringBack(ctx context.Context, w *write.Writer, linked *Linked) error {
	gitFiles, err := s.readManifest(ctx, linked.GitFiles)
	if err != nil {
		return err
	}
	files, err := s.readManifest(ctx, linked.Files)
	if err != nil {
		return err
	}
	if err := s.importObjects(ctx, w, []git.Hash{linked.Head.Commit}, gitFiles.blobs(), linked.Index); err != nil {
		return err
	}
	if err := errors.Join(s.writeAll(ctx, s.gitDirOf(linked), gitFiles), s.writeAll(ctx, string(linked.Path), files)); err != nil {
		return err
	}
	index := filepath.Join(s.gitDirOf(linked), "index")
	if _, err := os.Stat(index); err == nil {
		return nil // only the folder had gone
	}
	return s.extractIndex(ctx, linked.Index, index)
}

func (s *Store) writeAll(ctx context.Context, root string, files manifest) error {
	if len(files) == 0 {
		return nil
	}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return err
	}
	maps.DeleteFunc(files, func(_ git.Path, file File) bool { return file.Kind == disk.Opaque })
	changes, err := s.planFiles(root, files, slices.Collect(maps.Keys(files)))
	if err != nil {
		return err
	}
	return s.applyFiles(ctx, root, changes)
}
