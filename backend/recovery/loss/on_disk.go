package loss

import (
	"belay/backend/git"
	"belay/backend/platform/disk"
)

// onDisk returns a function that says what is now at one of the paths in which two snapshots
// differ. A file that a snapshot no longer lists may be there all the same, and merely be
// ignored. But a path has no file if it leads to that of another, whose name the disk takes
// for the same.
func onDisk(root string, changed []git.Path) func(git.Path) disk.Kind {
	aliases := disk.Aliases(root, changed)
	return func(path git.Path) disk.Kind {
		if aliases[path] != "" {
			return ""
		}
		entry, _ := disk.Stat(root, path) // what cannot be seen is taken for gone
		return entry.Kind
	}
}
