// Package recovery saves the state of a worktree and brings it back.
//
// A [Point] is a [Snapshot] with a name and a time. The journal adds an [Entry]
// for each operation, with the snapshot after it, and a [Restoration] is the
// set of changes that leads back to an earlier one.
package recovery

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/git"
	"belay/backend/git/vault"
)

// Store holds the recovery points of one repository, as seen from one of its
// worktrees. It is safe for concurrent use, by several processes too.
type Store struct {
	repo    *git.Repository
	dir     string
	vault   *vault.Vault
	points  records[Point]
	journal records[Entry]
}

// Dir is the folder that holds all that Belay keeps about a repository.
func Dir(repo *git.Repository) string { return filepath.Join(repo.CommonDir(), "belay") }

// NewStore writes nothing until the first point is saved.
func NewStore(repo *git.Repository) *Store {
	dir := Dir(repo)
	return &Store{
		repo:    repo,
		dir:     dir,
		vault:   vault.At(filepath.Join(dir, "vault.git"), repo.ObjectFormat()),
		points:  records[Point]{dir: filepath.Join(dir, "points"), version: pointVersion, migrate: (*Point).migrate},
		journal: records[Entry]{dir: filepath.Join(dir, "journal"), version: journalVersion, migrate: (*Entry).migrate},
	}
}

// Repository returns a view that can also read what only the store still has.
func (s *Store) Repository() *git.Repository { return s.repo.Borrowing(s.vault.ObjectDir()) }

// lock creates the store if need be, and keeps other writers out of it.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	// The folder guards all inside it. The files cannot: many are hard links,
	// whose permissions are those of the repository's own.
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	_ = os.Chmod(s.dir, 0o700) // a file system without permissions refuses

	lock := flock.New(filepath.Join(s.dir, "store.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	unlock = func() { _ = lock.Close() }
	if err := s.vault.Create(ctx); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// ObjectDir is the folder of the objects that the store holds.
func (s *Store) ObjectDir() string { return s.vault.ObjectDir() }
