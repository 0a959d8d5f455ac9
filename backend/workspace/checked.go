package workspace

import (
	"sync/atomic"

	"belay/backend/git"
)

// Checked mirrors the check boxes of the window's list of changes, for agents to
// read. A change is checked until the user unchecks it.
type Checked struct{ unchecked atomic.Pointer[git.PathSet] }

// SetUnchecked replaces the set of paths that the user has unchecked.
func (c *Checked) SetUnchecked(paths []git.Path) {
	set := git.NewPathSet(paths)
	c.unchecked.Store(&set)
}

func (c *Checked) has(path git.Path) bool {
	unchecked := c.unchecked.Load()
	return unchecked == nil || !(*unchecked)[path]
}
