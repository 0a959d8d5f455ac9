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
	if err := s.makeDir(); err != nil {
		return nil, err
	}
	lock := flock.New(s.lockFile("store"))
	unlock = func() { _ = lock.Close() }
	if isLocked, _ := lock.TryLock(); !isLocked {
		waiting := flock.New(s.lockFile("waiting"))
		_, _ = waiting.TryRLockContext(ctx, time.Millisecond) // it only asks the holder to hurry
		unlock, err = LockFile(ctx, lock.Path())
		_ = waiting.Close()
		if err != nil {
			return nil, err
		}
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
	if err := s.makeDir(); err != nil {
		return nil, err
	}
	return LockFile(ctx, s.lockFile(job))
}

func (s *Storage) lockFile(name string) string { return filepath.Join(Dir(s.Repo), name+".lock") }

// IsAwaited reports whether someone waits for [Storage.Lock].
func (s *Storage) IsAwaited() bool {
	waiting := flock.New(s.lockFile("waiting"), flock.SetFlag(os.O_RDONLY))
	defer waiting.Close()
	isFree, err := waiting.TryLock()
	return !isFree && err == nil
}

func (s *Storage) makeDir() error {
	// Any folder that was made now would be in the way of cloning the project afresh.
	if !git.IsGitDir(s.Repo.CommonDir()) {
		return git.ErrFolderMissing.With("path", s.Repo.CommonDir())
	}
	// The folder's permissions guard all that is inside it. Those of the files cannot:
	// many are hard links, which share their permissions with the repository's own.
	dir := Dir(s.Repo)
	if err := alter.MakeFolder(dir); err != nil {
		return err
	}
	_ = os.Chmod(dir, 0o700) // a file system without permissions refuses
	return nil
}

// RemoveRemains is for a save that has failed. If the repository was deleted under it, what it
// has written since is all that is left there, and is in the way of a new clone.
func (s *Storage) RemoveRemains() {
	children, _ := os.ReadDir(s.Repo.CommonDir()) // it may have gone
	_, err := os.Stat(filepath.Join(Dir(s.Repo), "points"))
	if len(children) == 1 && children[0].Name() == filepath.Base(Dir(s.Repo)) && err != nil {
		_ = os.RemoveAll(Dir(s.Repo))
		_ = os.Remove(s.Repo.CommonDir())
	}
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
