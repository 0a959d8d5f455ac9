package git

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// Files lists the paths that are tracked, or untracked and not ignored. A
// submodule or a nested repository is listed as one path.
func (r *Repository) Files(ctx context.Context) ([]Path, error) {
	paths, err := r.listPaths(ctx, run.Command{
		Name: "ls-files", Flags: []string{"--cached", "--others", "--exclude-standard", "--deduplicate"},
	})
	for i, path := range paths {
		paths[i] = Path(strings.TrimSuffix(string(path), "/"))
	}
	return paths, err
}

// TouchedFiles lists the tracked files whose size or times differ from the
// index. Git rewrites these on a hard reset even when their content is the same.
func (r *Repository) TouchedFiles(ctx context.Context) ([]Path, error) {
	return r.listPaths(ctx, run.Command{Name: "diff-files", Flags: []string{"--name-only", "--ignore-submodules=all"}})
}

// UntouchedLFSFiles lists the files whose content Git LFS already holds.
func (r *Repository) UntouchedLFSFiles(ctx context.Context) ([]Path, error) {
	if !exists(r.commonDir + "/lfs") {
		return nil, nil
	}
	managed, err := r.listPaths(ctx, run.Command{Name: "ls-files", Operands: []string{":(attr:filter=lfs)"}})
	if err != nil {
		return nil, err
	}
	touched, err := r.TouchedFiles(ctx)
	isTouched := NewPathSet(touched)
	return slices.DeleteFunc(managed, func(path Path) bool { return isTouched[path] }), err
}

func (r *Repository) listPaths(ctx context.Context, command run.Command) ([]Path, error) {
	command.Flags = append([]string{"-z"}, command.Flags...)
	out, err := r.git.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	return convert[Path](out.Records("\x00")), nil
}
