package disk

import (
	"io"
	"time"

	"belay/backend/git"
	"belay/backend/platform/sharing"
)

// Stamp is the metadata by which a changed file is told from an unchanged one.
type Stamp struct {
	Size int64
	// Modified can be set by any program, but Changed cannot. Both are in
	// nanoseconds since the Unix epoch. Inode is zero on Windows.
	Modified, Changed int64
	Inode             uint64
}

// SettledBy reports whether any write after the given moment must alter the
// stamp. One in the same tick of a coarse file-system clock would not.
func (s Stamp) SettledBy(moment time.Time) bool {
	const coarsestTick = 2 * time.Second // FAT
	return max(s.Modified, s.Changed) < moment.Add(-coarsestTick).UnixNano()
}

// FinelySettledBy is [Stamp.SettledBy] with less of a wait, where the stamp shows that the file
// system's clock is fine and that no program can set it.
func (s Stamp) FinelySettledBy(moment time.Time) bool {
	const kernelTick = 12 * time.Millisecond
	isFine := s.Inode != 0 && s.Changed%int64(time.Millisecond) != 0
	return s.SettledBy(moment) || isFine && max(s.Modified, s.Changed) < moment.Add(-kernelTick).UnixNano()
}

// Open returns a file's content and size.
func Open(root string, path git.Path) (io.ReadCloser, int64, error) {
	file, err := sharing.Open(Join(root, path))
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Hash returns the blob id of a file's raw bytes.
func Hash(root string, path git.Path, format git.ObjectFormat) (git.Hash, error) {
	content, size, err := Open(root, path)
	if err != nil {
		return "", err
	}
	defer content.Close()
	return format.HashBlob(content, size)
}
