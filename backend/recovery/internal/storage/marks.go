package storage

import (
	"os"
	"path/filepath"
	"time"
)

// Event is something whose last time the storage remembers.
type Event string

// The events.
const (
	Tidied Event = "tidied"
	// Inspected means that every object was read, to find damage.
	Inspected Event = "inspected"
	// HistoryPurged means that some commits which only the store has now lack a file.
	HistoryPurged Event = "history-purged"
	// Crowded means that a file has found no room.
	Crowded Event = "crowded"
)

// Mark notes that an event has just happened.
func (s *Storage) Mark(event Event) error {
	return os.WriteFile(filepath.Join(s.Vault.Dir(), string(event)), nil, 0o600)
}

// LastTime is zero if an event has never happened.
func (s *Storage) LastTime(event Event) time.Time {
	info, err := os.Stat(filepath.Join(s.Vault.Dir(), string(event)))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Unmark forgets an event.
func (s *Storage) Unmark(event Event) { _ = os.Remove(filepath.Join(s.Vault.Dir(), string(event))) }
