package git

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// WasFetchedSince reports whether another program has fetched from an address since a
// time. Belay's own fetches leave FETCH_HEAD alone, and one that fails empties it.
func (r *Repository) WasFetchedSince(address Address, since time.Time) bool {
	const file = "FETCH_HEAD"
	if info, err := os.Stat(filepath.Join(r.gitDir, file)); err != nil || !info.ModTime().After(since) {
		return false
	}
	for line := range strings.SplitSeq(r.readState(file), "\n") {
		if _, source, found := strings.Cut(line, "' of "); found && Address(source).place() == address.place() {
			return true
		}
	}
	return false
}
