package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/ops/sync"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// Reasons to refuse a new repository's folder.
const (
	ErrNotAbsolute  fault.Code = "folder_not_absolute"
	ErrIsRepository fault.Code = "already_a_repository"
)

// ErrCloneIncomplete means that the repository is there to open, but that a submodule
// or its checkout failed.
const ErrCloneIncomplete fault.Code = "clone_incomplete"

// Clone and Init overwrite nothing, so they need no preview and have no undo.

// Clone copies a repository into a new folder inside parent, and returns that folder.
// With no name, the folder is named as git would name it. It also returns the folder
// with [ErrCloneIncomplete].
func Clone(ctx context.Context, url, parent, name string, options Options) (string, error) {
	url = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(url), "git clone "))
	if url == "" {
		return "", sync.ErrNeedsURL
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
	err = options.connect(ctx, func(c write.Connection) error {
		if err := write.Clone(ctx, url, dir, c); err != nil {
			return err
		}
		return cloneSubmodules(ctx, dir, c)
	})
	switch {
	case err == nil:
		return dir, nil
	case !hasCommits(context.WithoutCancel(ctx), dir):
		return "", err
	}
	cause := fault.From(err)
	incomplete := ErrCloneIncomplete.With().Detailed(cause.Detail)
	incomplete.Message = incomplete.Message.About(cause.Message)
	return dir, incomplete
}

// cloneSubmodules goes on past one that fails, and returns the first failure.
func cloneSubmodules(ctx context.Context, dir string, c write.Connection) error {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return err
	}
	paths, err := repo.Submodules(ctx)
	writer := write.New(repo, nil)
	for _, path := range paths {
		err = cmp.Or(err, writer.CloneSubmodule(ctx, path, c))
	}
	return err
}

// hasCommits reports whether a clone got as far as its checkout.
func hasCommits(ctx context.Context, dir string) bool {
	if !isRepository(dir) {
		return false
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return false
	}
	head, err := repo.Head(ctx)
	return err == nil && head.Commit != ""
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

var lastName = regexp.MustCompile(`([^/\\:]*?)(?:[/\\]?\.git)?[/\\]*$`)

// Init makes a folder, which need not exist, a repository. Its files stay as they are.
func Init(ctx context.Context, typed string) (string, error) {
	dir, err := typedFolder(typed)
	if err != nil {
		return "", err
	}
	if isRepository(dir) {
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
