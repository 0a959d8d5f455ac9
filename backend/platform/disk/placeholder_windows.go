package disk

import (
	"io/fs"
	"syscall"
)

// isPlaceholder matches a file that a service such as OneDrive manages. It reads as any
// other, but Go calls it irregular, as it does a junction.
func isPlaceholder(info fs.FileInfo) bool {
	attributes := info.Sys().(*syscall.Win32FileAttributeData).FileAttributes
	return info.Mode().Type() == fs.ModeIrregular && attributes&syscall.FILE_ATTRIBUTE_DIRECTORY == 0
}
