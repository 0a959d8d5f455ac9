package ops

import "cmp"

// Named are the arguments of an operation on one existing branch, tag or remote.
type Named struct {
	Target string `json:"target" help:"the one to act on"`
	Name   string `json:"name" help:"the same as target"`
}

// Which returns the name, from whichever argument has it.
func (n Named) Which() string { return cmp.Or(n.Target, n.Name) }

// Overridden implements [Overriding].
func (n Named) Overridden() []string {
	if n.Target != "" {
		return []string{"name"}
	}
	return nil
}
