package git

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"belay/backend/git/internal/run"
)

// StoredAs returns the blob that git would make of each file under dir, which
// stands in for the worktree. Filters and line endings count as they do in `git add`.
func (r *Repository) StoredAs(ctx context.Context, dir string, files []Path) ([]Hash, error) {
	if len(files) == 0 {
		return nil, nil
	}
	quoted := make([]string, len(files))
	for i, file := range files {
		quoted[i] = run.Quote(string(file))
	}
	out, err := r.git.In(dir).WithEnv("GIT_DIR="+r.gitDir, "GIT_WORK_TREE="+dir).Run(ctx, run.Command{
		Name: "hash-object", Flags: []string{"--stdin-paths"}, Stdin: run.Records(quoted, '\n'),
	})
	return convert[Hash](out.Records("\n")), err
}

// Version is one object at one path.
type Version struct {
	Path Path
	ID   Hash
}

// VersionsOf returns what the trees have at the paths. An empty name stands for the
// index. It finds nothing for a path that has a line break.
func (r *Repository) VersionsOf(ctx context.Context, paths []Path, trees ...string) (map[Version]bool, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path Path) bool { return strings.Contains(string(path), "\n") })
	var names []string
	for _, tree := range trees {
		for _, path := range paths {
			names = append(names, cmp.Or(tree, ":0")+":"+string(path))
		}
	}
	out, err := r.git.Run(ctx, run.Command{
		Name: "cat-file", Flags: []string{"--buffer", "--batch-check=%(objectname)"}, Stdin: run.Records(names, '\n'),
	})
	versions := map[Version]bool{}
	for i, line := range out.Records("\n") {
		if !strings.Contains(line, " ") { // "NAME missing"
			versions[Version{paths[i%len(paths)], Hash(line)}] = true
		}
	}
	return versions, err
}

// PathsTouched lists the paths that any commit of span changed, if it was made
// after the given time.
func (r *Repository) PathsTouched(ctx context.Context, span Range, after time.Time) ([]Path, error) {
	if span.isEmpty() {
		return nil, nil
	}
	flags := slices.Concat(logFlags, []string{"--format=", "--name-only", "--no-renames", "--root", "--diff-merges=first-parent", "--stdin"})
	if !after.IsZero() {
		flags = append(flags, "--max-age="+strconv.FormatInt(after.Unix()+1, 10))
	}
	return r.listPaths(ctx, run.Command{Name: "log", Flags: flags, Stdin: span.input()})
}

// LastMove is what the reflog says of HEAD's latest move, if it says anything.
func (r *Repository) LastMove(ctx context.Context) RawText {
	out, _ := r.git.Run(ctx, run.Command{ // a branch with no commits has no reflog
		Name: "log", Flags: slices.Concat(logFlags, []string{"--walk-reflogs", "--max-count=1", "--format=%gs"}),
	})
	return RawText(strings.TrimSuffix(string(out.Stdout), "\x00"))
}
