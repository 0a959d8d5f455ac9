// Package restore plans the way back to a saved state, and applies it.
//
// These ways back each give a [Restoration]:
//
//   - [Reverse] takes back one operation, for Undo.
//   - [Worktree] returns all of a worktree to a point.
//   - [Paths] returns some of its files to a point.
//   - [Recover] brings back only what a loss took.
//   - [RevertTurn] takes back what an agent did for one prompt.
//   - [Revive] makes a worktree again whose folder has gone.
//
// Planning only reads. Nothing changes until [Restoration.Apply].
//
// Two more need no repository that works: [PlanProject] makes a whole one again, and [Mend]
// gives one back what it has lost of itself.
package restore

import (
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// reflogReason is what `git reflog` shows for a restored ref.
const reflogReason = "belay: restore"

// FileChange replaces what is at one path.
type FileChange = manifest.Change

// Restoration is the changes that lead from the present to a saved state, or to
// a part of one.
type Restoration struct {
	// Head is what will be checked out.
	Head git.Head
	Refs []write.RefUpdate
	// Index holds the new entries of each path whose entries change.
	Index git.Index
	Files []FileChange
	// Stashes is what the stash list will be.
	Stashes []git.Stash
	// Returning are the stashes that join the list, and Dropped those that leave it.
	Returning, Dropped []git.Stash
	// Returns are the worktrees that come back.
	Returns []*snapshot.Linked
	// Removes are the folders of the worktrees that the caller must remove first.
	Removes []git.Path
	// Options are what the user may choose to bring back as well.
	Options []Option
	// HasPurged is set if some commits cannot return, since a purge has reached them, and
	// IsOnlyFiles if HEAD's are among those.
	HasPurged, IsOnlyFiles bool

	st    *storage.Storage
	saved snapshot.State
	now   snapshot.State
	// gitFiles change the git directory's record of an operation in progress.
	gitFiles []FileChange
	// configs are the branches whose config returns.
	configs []git.RefName
	// isApart is set if HEAD, the index and the operation in progress are no part of it.
	isApart bool
	// newBlobs are the content of files that no point has.
	newBlobs [][]byte
}

// IsEmpty reports whether the restoration would change nothing that a person
// could notice.
func (r *Restoration) IsEmpty() bool {
	movesRef := slices.ContainsFunc(r.Refs, func(update write.RefUpdate) bool { return !snapshot.IsPseudoRef(update.Name) })
	changesOperation := slices.ContainsFunc(r.gitFiles, func(change FileChange) bool { return !snapshot.IsLeftover(change.Path) })
	changesWorktree := r.Head != r.now.Head || len(r.Index) > 0 || len(r.Files) > 0
	changesLinked := len(r.Returns)+len(r.Removes) > 0
	return !movesRef && !changesOperation && !changesWorktree && !changesLinked && len(r.commandsAfterRefs()) == 0
}

// Conflicts lists the paths that will be in conflict again.
func (r *Restoration) Conflicts() []git.Path {
	var paths []git.Path
	for path, entries := range r.Index {
		if len(entries) > 0 && entries[0].Stage > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// EndsOperation reports whether no operation will be in progress, where one is.
func (r *Restoration) EndsOperation() bool { return r.saved.Operation == "" && len(r.gitFiles) > 0 }

// Abandons lists the set-aside files that will no longer be waiting after the
// restoration, and that it does not bring back either.
func (r *Restoration) Abandons(pending recovery.Pending) []git.Path {
	replacesPending := slices.ContainsFunc(r.gitFiles, func(change FileChange) bool { return change.Path == snapshot.PendingFile })
	if !replacesPending {
		return nil
	}
	var paths []git.Path
	for _, work := range pending.SetAside {
		for path, file := range work.Files {
			if file.Kind.HasContent() && string(file.Content) != r.saved.Files[path].Content {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// Scope is what applying the restoration may change.
func (r *Restoration) Scope() recovery.Scope {
	scope := recovery.Scope{
		Configs: r.configs,
		Apart:   r.isApart,
		Stashes: !slices.Equal(r.Stashes, r.now.Shared.Stashes),
	}
	for _, linked := range r.Returns {
		scope.Linked = append(scope.Linked, recovery.LinkedScope{Path: linked.Path})
	}
	for _, update := range r.Refs {
		scope.Refs = append(scope.Refs, update.Name)
	}

	// A folder is in scope through the paths inside it. Naming it would take in
	// all else that it holds.
	isAbove := git.PathSet{}
	for _, change := range r.Files {
		for folder := range change.Path.Ancestors() {
			isAbove[folder] = true
		}
	}
	for _, change := range r.Files {
		if !isAbove[change.Path] {
			scope.Paths = append(scope.Paths, change.Path)
		}
	}
	return scope
}

// Commands lists the git commands that move refs. Files and the index are
// written directly, so that no filter can alter them.
func (r *Restoration) Commands() []string {
	commands := []string{}
	for _, update := range r.Refs {
		commands = append(commands, update.String())
	}
	return append(commands, write.Describe(r.commandsAfterRefs()...)...)
}

// commandsAfterRefs change HEAD, the config and the stash list.
func (r *Restoration) commandsAfterRefs() []write.Command {
	var commands []write.Command
	if r.switchesHead() {
		commands = append(commands, write.SetHead(r.Head, reflogReason))
	}
	now := r.now.Shared
	for _, branch := range r.configs {
		commands = append(commands, write.BranchConfigCommands(branch, now.Configs[branch], r.saved.Shared.Configs[branch])...)
	}
	return append(commands, write.StashCommands(now.Stashes, r.Stashes)...)
}

func (r *Restoration) switchesHead() bool { return snapshot.NeedsSwitch(r.now.Head, r.Head) }
