package storage

import (
	"context"
	"math"

	"belay/backend/git/vault"
	"belay/backend/platform/disk"
)

// Usage measures the vault against the repository's own objects.
func (s *Storage) Usage(ctx context.Context) (vault.Usage, error) {
	folders, err := s.Repo.ObjectFolders(ctx)
	if err != nil {
		return vault.Usage{}, err
	}
	return s.Vault.Usage(folders)
}

// Spare is how many more bytes Belay may write to a disk. It is negative once the disk
// has less free space than Belay leaves to the user.
type Spare struct {
	// ForBulk ends well before ForWork, so that bulk never takes the room of small edits.
	ForBulk, ForWork int64
}

// SpareAt sets no limit on a disk that does not tell its size, as some network drives do not.
func SpareAt(folder string) Spare {
	space, err := disk.SpaceAt(folder)
	if err != nil || space.Total == 0 {
		return Spare{ForBulk: math.MaxInt64, ForWork: math.MaxInt64}
	}
	return Spare{
		ForBulk: space.Free - min(2<<30, space.Total/4),
		ForWork: space.Free - min(256<<20, space.Total/10),
	}
}

// Spare is that of the storage's disk.
func (s *Storage) Spare() Spare { return SpareAt(s.Repo.CommonDir()) }

// RoomForBulk is how many more bytes of bulk files may be stored. The last quarter of
// the cap is kept for small ones.
func (s *Storage) RoomForBulk(ctx context.Context, limit int64) (int64, error) {
	usage, err := s.Usage(ctx)
	return min(limit/4*3-usage.Own, s.Spare().ForBulk), err
}
