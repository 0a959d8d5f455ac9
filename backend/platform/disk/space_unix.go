//go:build !windows

package disk

import "golang.org/x/sys/unix"

// SpaceAt measures the disk that holds a folder.
func SpaceAt(folder string) (Space, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(folder, &stat)
	blockSize := uint64(stat.Bsize)
	return Space{Free: int64(stat.Bavail * blockSize), Total: int64(stat.Blocks * blockSize)}, err
}
