package git

import (
	"context"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"belay/backend/git/internal/run"
)

// Files lists the paths that are tracked, or untracked and not ignored. A
// submodule or a nested repository is listed as one path.
func (r *WorktreeReader) Files(ctx context.Context) ([]Path, error) {
	paths, err := listPaths(ctx, r.git, run.Command{
		Name:  "ls-files",
		Flags: []string{"--cached", "--others", "--exclude-standard", "--deduplicate"},
	})
	for i, path := range paths {
		paths[i] = Path(strings.TrimSuffix(string(path), "/"))
	}
	return paths, err
}

// FilesByKind is [WorktreeReader.Files] in two lists.
func (r *WorktreeReader) FilesByKind(ctx context.Context) (tracked, untracked []Path, err error) {
	records, err := listPaths(ctx, r.git, run.Command{
		Name:  "ls-files",
		Flags: []string{"-t", "--cached", "--others", "--exclude-standard"},
	})
	for _, record := range records {
		tag, path, _ := strings.Cut(strings.TrimSuffix(string(record), "/"), " ")
		if tag == "?" {
			untracked = append(untracked, Path(path))
		} else {
			tracked = append(tracked, Path(path))
		}
	}
	return slices.Compact(tracked), untracked, err // a conflicted path is listed once for each side
}

// TrackedFiles does not look at the disk.
func (r *WorktreeReader) TrackedFiles(ctx context.Context) ([]Path, error) {
	return listPaths(ctx, r.git, run.Command{Name: "ls-files", Flags: []string{"--cached", "--deduplicate"}})
}

// UntrackedFolders lists the outermost folders that hold no tracked file, ignored or not.
func (r *WorktreeReader) UntrackedFolders(ctx context.Context) ([]Path, error) {
	entries, err := listPaths(ctx, r.git, run.Command{Name: "ls-files", Flags: []string{"--others", "--directory"}})
	var folders []Path
	for _, entry := range entries {
		if folder, isFolder := strings.CutSuffix(string(entry), "/"); isFolder {
			folders = append(folders, Path(folder))
		}
	}
	return folders, err
}

// TouchedFiles lists the tracked files whose size or times differ from the
// index. Git rewrites these on a hard reset even when their content is the same.
func (r *WorktreeReader) TouchedFiles(ctx context.Context) ([]Path, error) {
	return listPaths(ctx, r.git, listTouched)
}

var listTouched = run.Command{Name: "diff-files", Flags: []string{"--name-only", "--ignore-submodules=all"}}

// UntouchedLFSFiles lists the files whose content Git LFS already holds.
func (r *WorktreeReader) UntouchedLFSFiles(ctx context.Context) ([]Path, error) {
	if !exists(r.layout.commonDir + "/lfs") {
		return nil, nil
	}
	managed, err := listPaths(ctx, r.git, run.Command{Name: "ls-files", Operands: []string{":(attr:filter=lfs)"}})
	if err != nil {
		return nil, err
	}
	touched, err := r.TouchedFiles(ctx)
	isTouched := NewPathSet(touched)
	return slices.DeleteFunc(managed, func(path Path) bool { return isTouched[path] }), err
}

// Inventory is all that git says of a worktree's paths.
type Inventory struct {
	Status Porcelain
	// Files are the paths that are tracked, or untracked and not ignored, in order.
	Files []Path
}

// Inventory walks the worktree once, where asking for each of its parts would do so
// three times.
func (r *WorktreeReader) Inventory(ctx context.Context) (all Inventory, err error) {
	withIgnored := statusCommand
	withIgnored.Flags = append([]string{"--ignored=matching"}, withIgnored.Flags...)
	var reads errgroup.Group
	reads.Go(func() (err error) {
		all.Status, err = readPorcelain(ctx, r.git, withIgnored)
		return err
	})
	reads.Go(func() (err error) {
		all.Files, err = listPaths(ctx, r.git, run.Command{Name: "ls-files"})
		return err
	})
	if err := reads.Wait(); err != nil {
		return Inventory{}, err
	}
	for _, entry := range all.Status.Entries {
		if entry.IsUntracked() {
			all.Files = append(all.Files, Path(strings.TrimSuffix(string(entry.Path), "/")))
		}
	}
	slices.Sort(all.Files)
	all.Files = slices.Compact(all.Files) // a conflicted path is listed once for each side
	return all, nil
}

// FilesMatching returns the paths whose file on disk is the version that tree
// gives it. Git judges, so filters and line endings count as they do in status,
// but no flag in the real index can hide an edit.
func (r *WorktreeReader) FilesMatching(ctx context.Context, tree Tree, paths []Path) (PathSet, error) {
	entries := Index{}
	matching := PathSet{}
	for _, path := range paths {
		if tree[path].IsFile() {
			entries.Set(path, tree[path])
			matching[path] = true
		}
	}
	if len(entries) == 0 {
		return matching, nil
	}
	draft, dir, err := newTempDraft(r.layout, r.git)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := draft.SetEntries(ctx, entries); err != nil {
		return nil, err
	}
	if err := draft.Refresh(ctx); err != nil {
		return nil, err
	}
	differing, err := listPaths(ctx, draft.git, listTouched)
	for _, path := range differing {
		delete(matching, path)
	}
	return matching, err
}
