package disk

import (
	"io/fs"
	"syscall"
)

// stampOf has the time of creation for that of a change. It tells a file from one that it has
// replaced, which an archive may have given the same size and time.
func stampOf(info fs.FileInfo) Stamp {
	created := info.Sys().(*syscall.Win32FileAttributeData).CreationTime
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: created.Nanoseconds()}
}
