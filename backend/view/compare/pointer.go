package compare

import (
	"context"
	"path/filepath"
	"regexp"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/view/diff"
)

// Submodule is how one has moved.
type Submodule struct {
	Folder git.Path `json:"folder"`
	// Added and Removed have the newest first, and stop at [shownCommits].
	Added   []git.Commit `json:"added"`
	Removed []git.Commit `json:"removed"`
}

const shownCommits = 200

// pointed adds what a pointer stands for, as far as this computer has it.
func (c comparison) pointed(ctx context.Context, plain Result) (Result, error) {
	pointer := plain.Diff.Pointer
	name := string(c.File.Path)
	if pointer.Kind == "submodule" {
		plain.Submodule = c.submodule(ctx, git.Hash(pointer.Old), git.Hash(pointer.New))
		return plain, nil
	}
	if !diff.IsImage(name) {
		return plain, nil
	}
	versions, err := c.versions(ctx, c.image)
	if err != nil {
		return plain, err
	}
	for i, version := range versions {
		match := lfsObject.FindSubmatch(version)
		if match == nil {
			continue // the file on disk is the image itself
		}
		id := string(match[1])
		versions[i], err = onDisk(filepath.Join(c.repo.CommonDir(), "lfs", "objects"), git.Path(id[:2]+"/"+id[2:4]+"/"+id), c.image)
		if err != nil || versions[i] == nil { // it may not have been downloaded
			return plain, err
		}
	}
	plain.Images = &Images{Old: diff.ImageURL(name, versions[0]), New: diff.ImageURL(name, versions[1])}
	return plain, nil
}

var lfsObject = regexp.MustCompile(`\Aversion .*\noid sha256:([0-9a-f]{64})\n`)

func (c comparison) submodule(ctx context.Context, before, after git.Hash) *Submodule {
	folder := disk.Join(c.repo.Root(), c.File.Path)
	inner, err := git.Open(ctx, folder)
	if err != nil || inner.CommonDir() == c.repo.CommonDir() {
		return nil
	}
	moved := &Submodule{Folder: git.Path(folder), Added: []git.Commit{}, Removed: []git.Commit{}}
	// Of a commit that has not been fetched there, nothing can be said.
	if found, _ := inner.ExistingObjects(ctx, []string{string(before), string(after)}); before == "" || after == "" || len(found) < 2 {
		return moved
	}
	added, addedErr := inner.Log(ctx, git.LogRequest{From: after, Not: before, Limit: shownCommits})
	removed, removedErr := inner.Log(ctx, git.LogRequest{From: before, Not: after, Limit: shownCommits})
	if addedErr == nil && removedErr == nil {
		moved.Added = added
		moved.Removed = removed
	}
	return moved
}
