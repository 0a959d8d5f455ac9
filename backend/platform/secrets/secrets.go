// Package secrets keeps API keys in the system's keyring, one for each address.
package secrets

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"belay/backend/fault"
)

// ErrNotRemoved means that the keyring refused to delete a key.
const ErrNotRemoved fault.Code = "key_not_removed"

const (
	service = "Belay"
	// A locked keyring waits on its password prompt for ever.
	promptTimeout = time.Minute
)

// Key is an API key and where it is kept.
type Key struct {
	// Secret is empty if there is none.
	Secret string
	// MemoryOnly is set if there is no keyring to use, so that a key lasts only
	// until Belay quits.
	MemoryOnly bool
}

// Store is safe for concurrent use. The zero value is ready to use.
type Store struct {
	// known maps an address to its [Key], so that a prompt appears at most once.
	known sync.Map
}

// Get returns the key saved for address. It fails only if ctx is done.
func (s *Store) Get(ctx context.Context, address string) (Key, error) {
	if key, ok := s.known.Load(address); ok {
		return key.(Key), nil
	}
	secret, err := withDeadline(ctx, func() (string, error) { return keyring.Get(service, address) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return Key{MemoryOnly: true}, ctx.Err() // not remembered: it may be unlocked next time
	}
	key, _ := s.known.LoadOrStore(address, Key{Secret: secret})
	return key.(Key), nil
}

// Set saves a key for address.
func (s *Store) Set(ctx context.Context, address, secret string) Key {
	_, err := withDeadline(ctx, func() (string, error) { return "", keyring.Set(service, address, secret) })
	key := Key{Secret: secret, MemoryOnly: err != nil}
	s.known.Store(address, key)
	return key
}

// Remove deletes the key for address. It fails if the keyring may still have it, since
// the key would then be back at the next start.
func (s *Store) Remove(ctx context.Context, address string) error {
	key, err := s.Get(ctx, address)
	if err != nil {
		return err
	}
	_, err = withDeadline(ctx, func() (string, error) { return "", keyring.Delete(service, address) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) && !key.MemoryOnly {
		return ErrNotRemoved.With().Detailed(err.Error())
	}
	s.known.Delete(address)
	return nil
}

// withDeadline stops waiting for a call that cannot itself be cancelled.
func withDeadline(ctx context.Context, call func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, promptTimeout)
	defer cancel()
	type answer struct {
		secret string
		err    error
	}
	done := make(chan answer, 1)
	go func() {
		secret, err := call()
		done <- answer{secret: secret, err: err}
	}()
	select {
	case got := <-done:
		return got.secret, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
