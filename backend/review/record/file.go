// Package record stores what people and agents have said and seen in reviews. It lies beside the
// recovery points, in no ref, so nothing of it is ever pushed.
package record

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
)

// version is written into each file. docs/review.md has the format.
const version = 1

const lockRetry = 5 * time.Millisecond

// A file that fails in one of these ways is left as it is.
const (
	ErrUnreadable  fault.Code = "review_unreadable"
	ErrNewerFormat fault.Code = "review_newer_format"
)

// Item is what a [File] lists.
type Item interface {
	// blobs are those that must be kept for it.
	blobs() []git.Hash
	// hasExpired says whether it is of no more use.
	hasExpired(now time.Time) bool
}

// File is a list, with a folder of the blobs that its items name. It is safe for concurrent use,
// by several processes too.
type File[T Item] struct {
	layout git.Layout
	name   string
}

type content[T Item] struct {
	Version int `json:"version"`
	Items   []T `json:"items"`
}

// Dir is the folder that holds all that is kept of a repository's reviews.
func Dir(layout git.Layout) string { return filepath.Join(layout.CommonDir(), "belay", "review") }

// MakeFolder makes one inside [Dir], which only the user can enter.
func MakeFolder(layout git.Layout, name string) (string, error) {
	// Any folder that was made now would be in the way of cloning the project afresh.
	if !git.IsGitDir(layout.CommonDir()) {
		return "", git.ErrFolderMissing.With("path", layout.CommonDir())
	}
	folder := filepath.Join(Dir(layout), name)
	return folder, os.MkdirAll(folder, 0o700)
}

func (f File[T]) path() string { return f.ObjectDir() + ".json" }

// ObjectDir holds the blobs, as git would. It may not exist yet.
func (f File[T]) ObjectDir() string { return filepath.Join(Dir(f.layout), f.name) }

// Read takes no lock, since the file is replaced whole.
func (f File[T]) Read() ([]T, error) {
	text, err := sharing.ReadFile(f.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var stored content[T]
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	switch {
	case stored.Version > version:
		return nil, ErrNewerFormat.With("path", f.path())
	case err != nil:
		return nil, ErrUnreadable.With("path", f.path()).Detailed(err.Error())
	}
	now := time.Now()
	return slices.DeleteFunc(stored.Items, func(item T) bool { return item.hasExpired(now) }), nil
}

// Update stores the list that change returns, and drops the blobs that it no longer names.
func (f File[T]) Update(ctx context.Context, change func([]T) ([]T, error)) error {
	if _, err := MakeFolder(f.layout, f.name); err != nil {
		return err
	}
	lock := flock.New(f.path() + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer lock.Close()

	items, err := f.Read()
	if err != nil {
		return err
	}
	if items, err = change(items); err != nil {
		return err
	}
	text, err := json.Marshal(content[T]{Version: version, Items: items})
	if err != nil {
		return err
	}
	if err := alter.WriteFile(f.path(), append(text, '\n'), 0o600); err != nil {
		return err
	}
	f.dropUnnamed(items)
	return nil
}

// Keep stores a blob for an item that is being added, during [File.Update].
func (f File[T]) Keep(content []byte) (git.Hash, error) {
	id, compressed := f.layout.ObjectFormat().Loose("blob", content)
	file := id.FileIn(f.ObjectDir())
	if _, err := os.Stat(file); err == nil {
		return id, nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return id, alter.WriteFile(file, compressed, 0o600)
}

func (f File[T]) dropUnnamed(items []T) {
	isNamed := map[git.Hash]bool{}
	for _, item := range items {
		for _, id := range item.blobs() {
			isNamed[id] = true
		}
	}
	files, _ := fs.Glob(os.DirFS(f.ObjectDir()), "*/*") // the pattern is well formed
	for _, file := range files {
		if !isNamed[git.Hash(strings.Replace(file, "/", "", 1))] {
			_ = alter.Remove(filepath.Join(f.ObjectDir(), file)) // the next update tries again
		}
	}
}
