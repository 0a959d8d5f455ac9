// Package storage is the folder in which a repository's recovery points are kept: where
// it is, its vault of objects, and its lock.
package storage

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/git"
	"belay/backend/git/vault"
)

// Storage is that folder, as seen from one worktree.
type Storage struct {
	// Repo is the worktree. It reads only the objects that the user's own git has.
	Repo *git.Repository
	// Vault may be read at any time, and written only under [Storage.Lock].
	Vault *vault.Vault
}

// Dir is the folder that holds all that Belay keeps about a repository.
func Dir(repo *git.Repository) string { return filepath.Join(repo.CommonDir(), "belay") }

// Of touches no file. The folder is made when it is first locked.
func Of(repo *git.Repository) *Storage {
	return &Storage{
		Repo:  repo,
		Vault: vault.At(filepath.Join(Dir(repo), "vault.git"), repo.ObjectFormat()),
	}
}

// RepoWithVault returns a view of the worktree that can also read the objects which
// only the vault still has.
func (s *Storage) RepoWithVault() *git.Repository { return s.Repo.Borrowing(s.Vault.ObjectDir()) }

// Lock creates the storage if need be, and keeps other writers out of it, also those of
// other processes. It is not reentrant.
func (s *Storage) Lock(ctx context.Context) (unlock func(), err error) {
	// The folder's permissions guard all that is inside it. Those of the files cannot:
	// many are hard links, which share their permissions with the repository's own.
	dir := Dir(s.Repo)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	_ = os.Chmod(dir, 0o700) // a file system without permissions refuses

	lock := flock.New(filepath.Join(dir, "store.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	unlock = func() { _ = lock.Close() }
	if err := s.Vault.Create(ctx); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// PutBytes stores one blob. The caller holds the lock.
func (s *Storage) PutBytes(ctx context.Context, content []byte) (git.Hash, error) {
	ids, err := s.PutAll(ctx, [][]byte{content})
	if err != nil {
		return "", err
	}
	return ids[0], nil
}

// PutAll stores blobs in one go, and returns their ids in the same order. The caller
// holds the lock.
func (s *Storage) PutAll(ctx context.Context, contents [][]byte) ([]git.Hash, error) {
	var sources []vault.Source
	for _, content := range contents {
		sources = append(sources, vault.Bytes(content))
	}
	return s.Vault.Put(ctx, sources)
}
