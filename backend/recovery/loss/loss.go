// Package loss finds the work that has disappeared since a snapshot, and describes it.
//
// A file is lost if its content was uncommitted, git or a deletion has wiped it, and no
// commit, stash, index or other file has that work. A branch is lost if nothing reaches its
// commits any more and no other commit has made their change. A stash is if it was dropped,
// and its edits show nowhere.
//
// [InWorktree], [InRefs] and [OfVanished] look for what was lost outside Belay, and
// [During] for what one of its operations lost. They record nothing: the store chooses
// the [Baseline], and keeps what they find.
package loss

import (
	"maps"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/recovery/internal/snapshot"
)

// Baseline is an earlier state, in which the work was still there.
type Baseline struct {
	// Worktree is empty for the main one.
	Worktree string
	Time     time.Time
	Snapshot snapshot.Snapshot
}

// Loss is work that disappeared outside Belay, or unasked while an operation ran.
type Loss struct {
	// Files had uncommitted content.
	Files []git.Path `json:"files,omitempty"`
	// Staged are those of the files whose lost content was in the index.
	Staged []git.Path `json:"staged,omitempty"`
	// Companions are the rest of the change. They would be no loss by themselves: deletions,
	// renames and modes that were taken back, and ignored files that a tool may have made.
	Companions []git.Path `json:"companions,omitempty"`
	Branches   []Branch   `json:"branches,omitempty"`
	Stashes    []Stash    `json:"stashes,omitempty"`
	// ResetTo is the earlier commit that HEAD's branch went back to, if that lost no commit.
	ResetTo git.Hash `json:"resetTo,omitempty"`
	// Folder is set if the whole worktree went.
	Folder bool `json:"folder,omitempty"`
	// Move is the reflog's account of HEAD's last move, if HEAD moved meanwhile.
	Move git.RawText `json:"move,omitempty"`
	// During is the title of the operation that was running, if one was.
	During *message.Message `json:"during,omitempty"`
	// RevertedTo has the blob that took a file's place, where that was not HEAD's.
	RevertedTo git.Map[git.Path, git.Hash] `json:"revertedTo,omitempty" ts_type:"Record<string, string>"`
	// Dismissed is set once the user has been told, or has brought it back.
	Dismissed bool `json:"dismissed,omitempty"`
}

// Branch had commits that no ref reaches any more.
type Branch struct {
	// Name is empty for a detached HEAD.
	Name git.RefName `json:"name"`
	Tip  git.Hash    `json:"tip"`
	// Commits is how many were lost.
	Commits int `json:"commits"`
	// MovedTo is empty if it was deleted.
	MovedTo git.Hash `json:"movedTo,omitempty"`
}

// Stash was dropped and not applied.
type Stash struct {
	ID      git.Hash    `json:"id"`
	Message git.RawText `json:"message"`
}

// IsEmpty reports whether nothing was lost.
func (l *Loss) IsEmpty() bool {
	return len(l.Files) == 0 && len(l.Branches) == 0 && len(l.Stashes) == 0
}

// Paths are all that bringing it back writes.
func (l *Loss) Paths() []git.Path { return slices.Concat(l.Files, l.Companions) }

// IsShared reports whether any worktree can bring it back. Files return only to their
// own, unless that has gone with them.
func (l *Loss) IsShared() bool { return l.Folder || len(l.Files) == 0 }

// ForgetFiles takes out the files that can no longer be brought back. If that leaves
// nothing, the loss is dismissed.
func (l *Loss) ForgetFiles(isGone func(git.Path) bool) {
	l.Files = slices.DeleteFunc(l.Files, isGone)
	l.Staged = slices.DeleteFunc(l.Staged, isGone)
	l.Companions = slices.DeleteFunc(l.Companions, isGone)
	maps.DeleteFunc(l.RevertedTo, func(path git.Path, _ git.Hash) bool { return isGone(path) })
	if l.IsEmpty() {
		l.Dismissed = true
	}
}
