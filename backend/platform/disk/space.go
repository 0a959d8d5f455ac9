package disk

// Space is the room on a disk, in bytes.
type Space struct {
	// Free is what this user may still write.
	Free, Total int64
}
