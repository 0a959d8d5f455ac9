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
		Changed:  stat.Ctim.Nano(),
		Inode:    stat.Ino,
	}
}
