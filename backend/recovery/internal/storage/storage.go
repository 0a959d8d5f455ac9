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
	"belay/backend/platform/sharing/alter"
)

// Storage is that folder, as seen from one worktree.
type Storage struct {
	// Repo is the worktree. It reads only the objects that the user's own git has.
	Repo *git.Repository
	// Vault may be read at any time, and written only under [Storage.Lock].
	Vault *vault.Vault
	// Rules returns the user's as they are now.
	Rules func() Rules
}

// Dir is the folder that holds all that Belay keeps about a repository.
func Dir(repo *git.Repository) string { return filepath.Join(repo.CommonDir(), "belay") }

// Of touches no file. The folder is made when it is first locked.
func Of(repo *git.Repository) *Storage {
	return &Storage{
		Repo:  repo,
		Vault: vault.At(filepath.Join(Dir(repo), "vault.git"), repo.ObjectFormat()),
		Rules: DefaultRules,
	}
}

// RepoWithVault returns a view of the worktree that can also read the objects which
// only the vault still has.
func (s *Storage) RepoWithVault() *git.Repository { return s.Repo.Borrowing(s.Vault.ObjectDir()) }

// Lock creates the storage if need be, and keeps other writers out of it, also those of
// other processes. It is not reentrant.
func (s *Storage) Lock(ctx context.Context) (unlock func(), err error) {
	if unlock, err = s.LockJob(ctx, "store"); err != nil {
		return nil, err
	}
	if err := s.Vault.Create(ctx); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// LockJob lets one process at a time do a job that must not hold up a save. It is
// taken before [Storage.Lock].
func (s *Storage) LockJob(ctx context.Context, job string) (unlock func(), err error) {
	// Any folder that was made now would be in the way of cloning the project afresh.
	if !git.IsGitDir(s.Repo.CommonDir()) {
		return nil, git.ErrFolderMissing.With("path", s.Repo.CommonDir())
	}
	// The folder's permissions guard all that is inside it. Those of the files cannot:
	// many are hard links, which share their permissions with the repository's own.
	dir := Dir(s.Repo)
	if err := alter.MakeFolder(dir); err != nil {
		return nil, err
	}
	_ = os.Chmod(dir, 0o700) // a file system without permissions refuses
	return LockFile(ctx, filepath.Join(dir, job+".lock"))
}

// LockFile waits for a lock that the system releases if the process dies.
func LockFile(ctx context.Context, file string) (unlock func(), err error) {
	lock := flock.New(file)
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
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
