package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// CheckedOutBytes returns a version of a file as a checkout would write it. It
// fails with [ErrOutputTooLarge] past limit.
func (r *Repository) CheckedOutBytes(ctx context.Context, path Path, object Object, limit int) ([]byte, error) {
	command := run.Command{
		Name: "cat-file", Flags: []string{"--filters", "--path=" + string(path)}, Operands: []string{string(object.ID)}, MaxOutput: limit,
	}
	if object.Mode == LinkMode {
		command.Flags = []string{"-p"}
	}
	out, err := r.git.Run(ctx, command)
	return out.Stdout, err
}

// Attribute returns the value that .gitattributes gives a path, or "".
func (r *Repository) Attribute(ctx context.Context, path Path, name string) (string, error) {
	values, err := r.Attributes(ctx, []Path{path}, name)
	return values[path], err
}

// Attributes returns one attribute's value for each of the paths that has one.
func (r *Repository) Attributes(ctx context.Context, paths []Path, name string) (map[Path]string, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name: "check-attr", Flags: []string{"-z", "--stdin"}, Operands: []string{name}, Stdin: run.Records(paths, 0),
	})
	values := map[Path]string{}
	for fields := range slices.Chunk(out.Records("\x00"), 3) { // path, name, value
		if len(fields) == 3 && !slices.Contains([]string{"unspecified", "unset", "set"}, fields[2]) {
			values[Path(fields[0])] = fields[2]
		}
	}
	return values, err
}

// PrivateAttributes returns the attributes that the repository keeps outside its files.
func (r *Repository) PrivateAttributes() []byte {
	attributes, _ := os.ReadFile(filepath.Join(r.commonDir, "info", "attributes")) // there need be none
	return attributes
}
