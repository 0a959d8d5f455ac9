package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"belay/backend/disk"
	"belay/backend/fault"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/recovery"
)

// Reasons to refuse a new repository's folder.
const (
	ErrNotAbsolute  fault.Code = "folder_not_absolute"
	ErrIsRepository fault.Code = "already_a_repository"
)

// Clone and Init overwrite nothing, so they need no preview and have no undo.

// Clone copies a repository into a new folder inside parent, and returns that folder.
// With no name, the folder is named as git would name it.
func Clone(ctx context.Context, url, parent, name string, options Options) (string, error) {
	url = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(url), "git clone "))
	if url == "" {
		return "", ops.ErrNeedsURL
	}
	parent, err := typedFolder(parent)
	if err != nil {
		return "", err
	}
	if local, err := typedFolder(url); err == nil {
		url = local
	}
	dir := filepath.Join(parent, cmp.Or(strings.TrimSpace(name), lastName.FindStringSubmatch(url)[1]))
	if err := recovery.CheckVacant(dir); err != nil {
		return "", err
	}
	return dir, (&Network{options: options}).connect(ctx, func(c write.Connection) error { return write.Clone(ctx, url, dir, c) })
}

var lastName = regexp.MustCompile(`([^/\\:]*?)(?:[/\\]?\.git)?[/\\]*$`)

// Init makes a folder, which need not exist, a repository. Its files stay as they are.
func Init(ctx context.Context, typed string) (string, error) {
	dir, err := typedFolder(typed)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return "", ErrIsRepository.With("path", dir)
	}
	return dir, write.Init(ctx, dir)
}

func typedFolder(typed string) (string, error) {
	path, err := disk.TypedPath(typed)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		return "", ErrNotAbsolute.With("path", typed)
	}
	return filepath.Clean(path), nil
}
