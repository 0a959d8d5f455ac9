package policy

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"belay/backend/git"
)

// CleanPath takes a path as a model typed it. The root itself is empty.
func CleanPath(typed git.Path) (git.Path, error) {
	clean := path.Clean(filepath.ToSlash(string(typed)))
	switch {
	case !filepath.IsLocal(clean), strings.Contains(clean, "\x00"):
		return "", ErrOutside.With("path", typed)
	case clean == ".":
		return "", nil
	}
	return git.Path(clean), nil
}

// readPlainFile follows no link. If one is swapped in meanwhile, the root still
// keeps the read inside the worktree.
func readPlainFile(dir string, file git.Path, limit int64) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, git.ErrFolderMissing.With("path", dir)
	}
	defer root.Close()
	for folder := range file.Ancestors() {
		if info, err := root.Lstat(string(folder)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return nil, ErrNotAFile.With("path", file)
		}
	}
	info, err := root.Lstat(string(file))
	switch {
	case err != nil:
		return nil, git.ErrFolderMissing.With("path", file)
	case !info.Mode().IsRegular():
		return nil, ErrNotAFile.With("path", file)
	case info.Size() > limit:
		return nil, ErrTooLarge.With("path", file, "limit", limit>>20)
	}
	content, err := root.ReadFile(string(file))
	if err != nil {
		return nil, git.ErrFolderMissing.With("path", file)
	}
	return content, nil
}

func sizeOnDisk(dir string, file git.Path) int64 {
	info, err := os.Lstat(filepath.Join(dir, string(file)))
	if err != nil {
		return 0
	}
	return info.Size()
}

func asText(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // it replaces what it cannot read
	return string(text)
}
