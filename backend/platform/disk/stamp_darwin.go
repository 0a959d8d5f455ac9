package disk

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) Stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return Stamp{
		Size:     info.Size(),
		Modified: info.ModTime().UnixNano(),
		Changed:  stat.Ctimespec.Nano(),
		Inode:    stat.Ino,
	}
}
