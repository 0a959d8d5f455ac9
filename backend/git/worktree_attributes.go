package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/git/internal/run"
)

// StoredAs returns the blob that git would make of each file under dir, which
// stands in for the worktree. Filters and line endings count as they do in `git add`.
func (r *WorktreeReader) StoredAs(ctx context.Context, dir string, files []Path) ([]Hash, error) {
	if len(files) == 0 {
		return nil, nil
	}
	quoted := make([]string, len(files))
	for i, file := range files {
		quoted[i] = run.Quote(string(file))
	}
	inDir := r.git.In(dir).WithEnv("GIT_DIR="+r.layout.gitDir, "GIT_WORK_TREE="+dir)
	out, err := inDir.Run(ctx, run.Command{
		Name:  "hash-object",
		Flags: []string{"--stdin-paths"},
		Stdin: run.Records(quoted, '\n'),
	})
	return convert[Hash](out.Records("\n")), err
}

// CheckedOutBytes returns a version of a file as a checkout would write it. It
// fails with [ErrOutputTooLarge] past limit.
func (r *WorktreeReader) CheckedOutBytes(ctx context.Context, path Path, object Object, limit int) ([]byte, error) {
	command := run.Command{
		Name:      "cat-file",
		Flags:     []string{"--filters", "--path=" + string(path)},
		Operands:  []string{string(object.ID)},
		MaxOutput: limit,
	}
	if object.Mode == LinkMode {
		command.Flags = []string{"-p"}
	}
	out, err := r.git.Run(ctx, command)
	return out.Stdout, err
}

// Attribute returns the value that .gitattributes gives a path, or "".
func (r *WorktreeReader) Attribute(ctx context.Context, path Path, name string) (string, error) {
	values, err := r.Attributes(ctx, []Path{path}, name)
	return values[path], err
}

// Attributes returns one attribute's value for each of the paths that has one.
func (r *WorktreeReader) Attributes(ctx context.Context, paths []Path, name string) (map[Path]string, error) {
	values, err := r.checkAttribute(ctx, paths, name)
	maps.DeleteFunc(values, func(_ Path, value string) bool { return value == "set" || value == "unset" })
	return values, err
}

// Switches says of each path for which an attribute is on or off, whether it is on.
func (r *WorktreeReader) Switches(ctx context.Context, paths []Path, name string) (map[Path]bool, error) {
	values, err := r.checkAttribute(ctx, paths, name)
	isOn := map[Path]bool{}
	for path, value := range values {
		isOn[path] = value != "unset" && value != "false"
	}
	return isOn, err
}

func (r *WorktreeReader) checkAttribute(ctx context.Context, paths []Path, name string) (map[Path]string, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "check-attr",
		Flags:    []string{"-z", "--stdin"},
		Operands: []string{name},
		Stdin:    run.Records(paths, 0),
	})
	values := map[Path]string{}
	for fields := range slices.Chunk(out.Records("\x00"), 3) { // path, name, value
		if len(fields) == 3 && fields[2] != "unspecified" {
			values[Path(fields[0])] = fields[2]
		}
	}
	return values, err
}

// PrivateAttributes returns the attributes that the repository keeps outside its files.
func (r *WorktreeReader) PrivateAttributes() []byte {
	attributes, _ := os.ReadFile(filepath.Join(r.layout.commonDir, "info", "attributes")) // there need be none
	return attributes
}
