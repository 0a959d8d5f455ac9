package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/git/internal/run"
)

// IgnoredEntries lists the outermost ignored files and folders. A folder's name
// ends in a slash.
func (r *WorktreeReader) IgnoredEntries(ctx context.Context) ([]Path, error) {
	return listPaths(ctx, r.git, run.Command{
		Name:  "ls-files",
		Flags: []string{"--others", "--ignored", "--exclude-standard", "--directory"},
	})
}

// IgnoredFiles lists the ignored files that are not inside an ignored folder.
func (r *WorktreeReader) IgnoredFiles(ctx context.Context) ([]Path, error) {
	entries, err := r.IgnoredEntries(ctx)
	files := []Path{}
	for _, path := range entries {
		if !strings.HasSuffix(string(path), "/") {
			files = append(files, path)
		}
	}
	return files, err
}

// IgnoredFolders lists the outermost folders that hold nothing but ignored files.
func (r *WorktreeReader) IgnoredFolders(ctx context.Context) ([]Path, error) {
	entries, err := r.IgnoredEntries(ctx)
	if err != nil {
		return nil, err
	}
	var folders []Path
	for _, path := range entries {
		if strings.HasSuffix(string(path), "/") {
			folders = append(folders, path)
		}
	}
	// Git also lists a folder that is not ignored when all that it now holds is.
	folders, err = r.Ignored(ctx, folders)
	for i, folder := range folders {
		folders[i] = folder[:len(folder)-len("/")]
	}
	return folders, err
}

// Ignored keeps the paths that an ignore rule matches, whether tracked or not.
func (r *WorktreeReader) Ignored(ctx context.Context, paths []Path) ([]Path, error) {
	return checkIgnore(ctx, r.git, paths)
}

func checkIgnore(ctx context.Context, git run.Runner, paths []Path, config ...string) ([]Path, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	queries := make([]Path, len(paths))
	for i, path := range paths {
		queries[i] = "./" + path // keeps a leading colon literal
	}
	matched, err := listPaths(ctx, git, run.Command{
		Name:   "check-ignore",
		Config: config,
		Flags:  []string{"--no-index", "--stdin"},
		Stdin:  run.Records(queries, 0),
		Accept: []int{1},
	})
	for i, query := range matched {
		matched[i] = query[len("./"):]
	}
	return matched, err
}

// IgnoredUnder keeps the paths that would be ignored if the .gitignore files were those
// in the folder dir, and core.excludesFile were the file excludes.
func (r *WorktreeReader) IgnoredUnder(ctx context.Context, dir, excludes string, paths []Path) ([]Path, error) {
	return checkIgnore(ctx, r.git.WithEnv("GIT_WORK_TREE="+dir), paths, "core.excludesFile="+excludes)
}

// IgnoreFiles has the content of some .gitignore files, by path.
type IgnoreFiles map[Path]string

// IgnoredBy keeps the paths that would be ignored if the .gitignore files had the given
// content. The user's other rules still count.
func (r *WorktreeReader) IgnoredBy(ctx context.Context, files IgnoreFiles, paths []Path) ([]Path, error) {
	dir, err := os.MkdirTemp("", "belay-ignore-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	root, err := os.OpenRoot(dir) // a commit can name a path that leads outside
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for file, rules := range files {
		if err := root.MkdirAll(filepath.Dir(string(file)), 0o700); err != nil {
			return nil, err
		}
		if err := root.WriteFile(string(file), []byte(rules), 0o600); err != nil {
			return nil, err
		}
	}
	return checkIgnore(ctx, r.git.WithEnv("GIT_WORK_TREE="+dir), paths)
}

// Excludes returns the repository's private ignore rules.
func (r *WorktreeReader) Excludes() []byte {
	rules, _ := os.ReadFile(filepath.Join(r.layout.commonDir, "info", "exclude")) // there need be none
	return rules
}
