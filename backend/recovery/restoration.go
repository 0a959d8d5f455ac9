package recovery

import (
	"slices"

	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/git/write"
)

// reflogReason is what `git reflog` shows for a restored ref.
const reflogReason = "belay: restore"

// Restoration is the changes that lead from the present to a saved state, or to
// a part of one. Planning it only reads.
type Restoration struct {
	// Head is what will be checked out.
	Head git.Head
	Refs []write.RefUpdate
	// Index holds the new entries of each path whose entries change.
	Index git.Index
	Files []FileChange
	// Stashes is what the stash list will be, Returning what joins it and Dropped
	// what leaves it.
	Stashes, Returning, Dropped []git.Stash
	// Returns is a worktree that comes back. Removes is the folder of one that the
	// caller must remove first.
	Returns *Linked
	Removes git.Path
	// Options are what the user may choose to bring back as well.
	Options []Option

	store      *Store
	saved, now state
	gitFiles   []FileChange
	configs    []git.RefName
	apart      bool
	// made is the content of files that no point has.
	made []vault.Source
}

func (s *Store) newRestoration(saved, now state) *Restoration {
	return &Restoration{Head: now.Head, Index: git.Index{}, Stashes: now.shared.Stashes, store: s, saved: saved, now: now}
}

func (r *Restoration) planRefs(names []git.RefName) {
	for _, name := range names {
		update := write.RefUpdate{Name: name, From: r.now.shared.Refs[name], To: r.saved.shared.Refs[name]}
		if update.From != update.To {
			r.Refs = append(r.Refs, update)
		}
	}
	if r.Head.Branch == "" {
		return
	}
	r.Head.Commit = r.now.shared.Refs[r.Head.Branch]
	if slices.Contains(names, r.Head.Branch) {
		r.Head.Commit = r.saved.shared.Refs[r.Head.Branch]
	}
}

func (r *Restoration) planIndex(paths []git.Path) {
	for _, path := range paths {
		if !slices.Equal(r.saved.index[path], r.now.index[path]) {
			r.Index[path] = r.saved.index[path]
		}
	}
}

func (r *Restoration) planConfig(branches []git.RefName) {
	for _, branch := range branches {
		if !slices.Equal(r.saved.shared.Branches[branch], r.now.shared.Branches[branch]) {
			r.configs = append(r.configs, branch)
		}
	}
}

// planStashes puts each stash that returns above the one that it was above.
func (r *Restoration) planStashes(returning, leaving []git.Stash) {
	r.Stashes = lacking(r.now.shared.Stashes, leaving)
	r.Dropped = lacking(r.now.shared.Stashes, r.Stashes)
	r.Returning = lacking(returning, r.Stashes)
	position := len(r.Stashes)
	for _, stash := range slices.Backward(r.saved.shared.Stashes) {
		if i := slices.Index(r.Stashes, stash); i >= 0 {
			position = i
		} else if slices.Contains(r.Returning, stash) {
			r.Stashes = slices.Insert(r.Stashes, position, stash)
		}
	}
}

// lacking returns the stashes of list that other does not have.
func lacking(list, other []git.Stash) []git.Stash {
	return slices.DeleteFunc(slices.Clone(list), func(stash git.Stash) bool { return slices.Contains(other, stash) })
}

func (r *Restoration) setsHead() bool { return switches(r.now.Head, r.Head) }

// Conflicts lists the paths that will be in conflict again.
func (r *Restoration) Conflicts() (paths []git.Path) {
	for path, entries := range r.Index {
		if len(entries) > 0 && entries[0].Stage > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// EndsOperation reports whether no operation will be in progress, where one is.
func (r *Restoration) EndsOperation() bool { return r.saved.Operation == "" && len(r.gitFiles) > 0 }

// IsEmpty reports whether the restoration would change nothing that a person
// could notice.
func (r *Restoration) IsEmpty() bool {
	movesRef := slices.ContainsFunc(r.Refs, func(u write.RefUpdate) bool { return u.Name.Kind() != "" })
	return !movesRef && r.Head == r.now.Head && len(r.Index)+len(r.Files)+len(r.sharedCommands()) == 0 &&
		r.Returns == nil && r.Removes == "" &&
		!slices.ContainsFunc(r.gitFiles, func(c FileChange) bool { return !isLeftover(string(c.Path)) })
}

// sharedCommands change HEAD, the config and the stash list.
func (r *Restoration) sharedCommands() (commands []write.Command) {
	if r.setsHead() {
		commands = append(commands, write.SetHead(r.Head, reflogReason))
	}
	for _, branch := range r.configs {
		commands = append(commands, write.BranchConfigCommands(branch, r.now.shared.Branches[branch], r.saved.shared.Branches[branch])...)
	}
	return append(commands, write.StashCommands(r.now.shared.Stashes, r.Stashes)...)
}

// Scope is what applying the restoration may change.
func (r *Restoration) Scope() Scope {
	scope := Scope{Configs: r.configs, Apart: r.apart, Stashes: !slices.Equal(r.Stashes, r.now.shared.Stashes)}
	if r.Returns != nil {
		scope.Linked.Path = r.Returns.Path
	}
	for _, update := range r.Refs {
		scope.Refs = append(scope.Refs, update.Name)
	}
	// A folder is in scope through the paths inside it. Naming it would take in
	// all else that it holds.
	above := git.PathSet{}
	for _, change := range r.Files {
		for folder := range change.Path.Ancestors() {
			above[folder] = true
		}
	}
	for _, change := range r.Files {
		if !above[change.Path] {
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
	return append(commands, write.Describe(r.sharedCommands()...)...)
}
