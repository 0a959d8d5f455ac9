package conflict

import (
	"context"
	"os"
	"strings"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// Clash returns the name that a conflicted file has on its own side, if the other
// side has a folder of that name. Git then leaves the name to the folder, and puts
// the file at NAME~SIDE. For any other path it returns "".
func Clash(ctx context.Context, repo *git.Repository, path git.Path) (git.Path, error) {
	start := strings.LastIndex(string(path), "/") + 1
	if !strings.Contains(string(path[start:]), "~") {
		return "", nil
	}
	sides, err := sideCommits(ctx, repo)
	if err != nil {
		return "", err
	}
	isReal, err := anyHas(ctx, repo, sides, path)
	if isReal || err != nil {
		return "", err
	}
	// Both the name and the side may have a tilde of their own.
	for end := len(path) - 1; end > start; end-- {
		if path[end] != '~' {
			continue
		}
		name := path[:end]
		isTaken, err := isFolder(ctx, repo, sides, name)
		if err != nil {
			return "", err
		}
		if isTaken {
			return name, nil
		}
	}
	return "", nil
}

// isFolder also looks on disk, for a side that is uncommitted work.
func isFolder(ctx context.Context, repo *git.Repository, sides []git.Hash, name git.Path) (bool, error) {
	if info, err := os.Lstat(disk.Join(repo.Root(), name)); err == nil && info.IsDir() {
		return true, nil
	}
	return anyHas(ctx, repo, sides, name+"/")
}

// sideCommits lists those of the two sides that are commits.
func sideCommits(ctx context.Context, repo *git.Repository) ([]git.Hash, error) {
	stop, err := repo.Stop(ctx)
	switch {
	case stop.Applying == "":
		return []git.Hash{"HEAD"}, err
	case stop.Operation == git.Reverting:
		return []git.Hash{"HEAD", stop.Applying + "^"}, err
	}
	return []git.Hash{"HEAD", stop.Applying}, err
}

func anyHas(ctx context.Context, repo *git.Repository, commits []git.Hash, path git.Path) (bool, error) {
	for _, commit := range commits {
		id, err := repo.ObjectAt(ctx, commit, path)
		if id != "" || err != nil {
			return id != "", err
		}
	}
	return false, nil
}
