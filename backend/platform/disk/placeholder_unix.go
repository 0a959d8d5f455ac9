//go:build unix

package disk

import "io/fs"

// isPlaceholder is false, since here a synced file is a regular one.
func isPlaceholder(fs.FileInfo) bool { return false }
