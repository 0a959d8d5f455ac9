package recovery

import (
	"io/fs"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/platform/disk"
)

// pendingVersion 2 adds [Pending.Plan]. A record of version 1 reads as one that has none.
const pendingVersion = 2

// Pending is what Belay has still to finish in a worktree. It lies in the git directory,
// and points save and restore it together with git's own record of an operation.
type Pending struct {
	Version int `json:"version"`
	// SetAside comes back in this order.
	SetAside []SetAside     `json:"setAside,omitempty"`
	Conflict *ApplyConflict `json:"landing,omitempty"`
	Plan     *PausedPlan    `json:"plan,omitempty"`
}

// Bundle is uncommitted work as three trees: what it was based on, what was
// staged, and what was on disk.
type Bundle struct {
	Base   git.Hash `json:"base"`
	Staged git.Hash `json:"staged"`
	Work   git.Hash `json:"work"`
}

// SetAside is uncommitted work that was moved out of an operation's way.
type SetAside struct {
	// For is the operation's title, and Branch the one that it ends on.
	For    message.Message `json:"for"`
	Branch git.RefName     `json:"branch,omitempty"`
	// Bundle is for a merge, where the operation has changed the same file.
	Bundle Bundle `json:"bundle"`
	// Index and Files are exact, for every path that needs no merge. Index has a key for
	// each path, even if nothing was staged there.
	Index git.Index                       `json:"index"`
	Files git.Map[git.Path, setAsideFile] `json:"files"`
}

type setAsideFile struct {
	Kind    disk.Kind   `json:"kind"`
	Perm    fs.FileMode `json:"perm"`
	Content git.RawText `json:"content,omitempty"`
}

// HasFile reports whether there was a file or a link at path.
func (work SetAside) HasFile(path git.Path) bool { return work.Files[path].Kind.HasContent() }

// ApplyConflict describes conflicts between uncommitted work and what it was applied to.
type ApplyConflict struct {
	Head git.Hash `json:"head"`
	// Stash is the stash that was applied, or empty for work that was set aside.
	Stash git.Hash `json:"stash,omitempty"`
	// Index is what each conflicted path is to have staged once it is resolved.
	Index git.Index `json:"index"`
}

// ConflictAt returns nil unless the given conflicts are those of [Pending.Conflict]. The
// user may have resolved them in a terminal, and met others since.
func (p Pending) ConflictAt(head git.Hash, stop git.Stop, conflicts []git.Path) *ApplyConflict {
	if p.Conflict == nil || p.Conflict.Head != head {
		return nil
	}
	if stop.Operation != "" || len(conflicts) == 0 {
		return nil
	}
	for _, path := range conflicts {
		if _, isKnown := p.Conflict.Index[path]; !isKnown {
			return nil
		}
	}
	return p.Conflict
}

// Paths lists all that is set aside.
func (p Pending) Paths() []git.Path {
	var paths []git.Path
	for _, work := range p.SetAside {
		paths = append(paths, work.Index.Paths()...)
	}
	return paths
}

func (p Pending) isEmpty() bool { return len(p.SetAside) == 0 && p.Conflict == nil && p.Plan == nil }
