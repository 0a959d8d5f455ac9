// Package snapshot is the whole state of a worktree at one moment: HEAD, refs, stashes,
// the index, the operation in progress and the files.
//
// [Capture] stores one, [Load] reads one back as a [State], and [Observe] reads the
// present as a State without storing anything.
package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/storage"
)

// Snapshot is a worktree's state as it is stored. Its bulky parts are blobs in the
// vault, so snapshots share whatever they have in common.
type Snapshot struct {
	Head      git.Head      `json:"head"`
	Operation git.Operation `json:"operation,omitempty"`
	// Shared is a blob that holds a [Shared] as JSON.
	Shared git.Hash `json:"refs"`
	// Index is absent if the worktree had no index file.
	Index IndexFile `json:"index,omitzero"`
	// GitFiles are the pages of a manifest of the git directory's record of an
	// operation in progress.
	GitFiles []git.Hash `json:"gitFiles,omitempty"`
	// Files are the pages of a manifest of the worktree.
	Files []git.Hash `json:"files,omitempty"`
	// Ignored are the pages of a manifest of its small ignored files.
	Ignored []git.Hash `json:"ignored,omitempty"`
	// Skipped names the first few files that were too large, could not be read, or gave way.
	Skipped []git.Path `json:"skipped,omitempty"`
	// Partial is set if some of those were only left for a later save.
	Partial bool `json:"partial,omitempty"`
	// IsCutShort is set if that can be at once. It is not stored.
	IsCutShort bool `json:"-"`
	// OnlyTracked is set if nothing is known of untracked files, as in a home folder.
	OnlyTracked bool `json:"onlyTracked,omitempty"`
	// Setup is the rest of the repository, which only making it again needs.
	Setup Setup `json:"setup,omitzero"`
	// Registration is absent for the main worktree.
	Registration *Registration `json:"roots,omitempty"`
	// Linked are those of the worktrees that the operation makes or removes which existed.
	Linked OneOrMore[*Linked] `json:"linked,omitempty"`
}

// AreSame reports whether nothing that a person could notice differs between two snapshots.
func AreSame(ctx context.Context, st *storage.Storage, a, b Snapshot) bool {
	return AreSameInRepository(a, b) && AreSameInWorktree(ctx, st, a, b)
}

// AreSameInRepository compares only what all worktrees share.
func AreSameInRepository(a, b Snapshot) bool {
	return a.Shared == b.Shared && a.Setup.Layout == b.Setup.Layout && slices.Equal(a.Setup.Files, b.Setup.Files)
}

// AreSameInWorktree leaves out the refs, stashes and config, which all worktrees share.
// Snapshots that cannot be read count as different.
func AreSameInWorktree(ctx context.Context, st *storage.Storage, a, b Snapshot) bool {
	switch {
	case a.Head != b.Head, !AreOfOneWorktree(a, b):
		return false
	case !slices.Equal(a.GitFiles, b.GitFiles), !slices.Equal(a.Files, b.Files), !slices.Equal(a.Ignored, b.Ignored):
		return false
	case a.Index.Blob == b.Index.Blob:
		return true
	}

	// Even `git status` rewrites the index, to refresh its file times.
	first, err := a.Index.Read(ctx, st)
	if err != nil {
		return false
	}
	second, err := b.Index.Read(ctx, st)
	return err == nil && len(first.Differences(second)) == 0
}

// Fingerprint is the same for two snapshots that are made of the same parts.
func (s Snapshot) Fingerprint() string {
	parts, _ := json.Marshal(s) // it holds only text, numbers and times
	sum := sha256.Sum256(parts)
	return string(sum[:])
}

// FirstFew sorts paths in place, and returns as many as a record lists by name.
func FirstFew(paths []git.Path) []git.Path {
	const few = 20
	slices.Sort(paths)
	return paths[:min(len(paths), few)]
}

// NeedsSwitch reports whether HEAD itself must be written to get from one to the other.
// If both are on the same branch, moving that branch is enough.
func NeedsSwitch(from, to git.Head) bool {
	if from.Branch == "" {
		return from != to
	}
	return from.Branch != to.Branch
}
