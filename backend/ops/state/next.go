package state

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"belay/backend/git"
)

// prediction is how a state differs from the repository, beyond what its own fields say.
type prediction struct {
	// present is the state that the first step was prepared on.
	present *State
	// files are those that a step has written. A zero object is one that it has removed.
	files git.Tree
	// stashes is nil unless a step has changed the list.
	stashes []git.Stash
	// sections are the branches' sections of the config that a step has replaced.
	sections map[git.RefName]git.Config
	// checkouts has the folder of each branch that a step has checked out in another
	// worktree, and an empty path for each that it has freed.
	checkouts map[git.RefName]git.Path
}

// Next is a state that is being changed as an operation would change the repository.
type Next struct{ *State }

// Next starts the state that follows this one, which stays as it is.
func (s *State) Next() Next {
	before := s.predicted
	if before == nil {
		before = &prediction{
			present:   s,
			files:     git.Tree{},
			sections:  map[git.RefName]git.Config{},
			checkouts: map[git.RefName]git.Path{},
		}
	}
	next := *s
	next.Index = maps.Clone(s.Index)
	next.Refs = slices.Clone(s.Refs)
	next.predicted = &prediction{
		present:   before.present,
		files:     maps.Clone(before.files),
		stashes:   before.stashes,
		sections:  maps.Clone(before.sections),
		checkouts: maps.Clone(before.checkouts),
	}
	return Next{&next}
}

// IsPredicted reports whether the state follows from an earlier step.
func (s *State) IsPredicted() bool { return s.predicted != nil }

// SetHead points HEAD at a branch or a commit. It moves no branch, and changes no file.
func (n Next) SetHead(ctx context.Context, head git.Head) (err error) {
	isMoved := head.Commit != n.Head.Commit
	n.Head = head
	if !isMoved {
		return nil
	}
	if n.TreeID, err = n.Scratch.TreeOf(ctx, head.Commit); err != nil {
		return err
	}
	n.Tree, err = n.Scratch.Tree(ctx, n.TreeID)
	return err
}

// SetRef makes or moves a branch, a remote branch or a tag. An empty id deletes it.
func (n Next) SetRef(ctx context.Context, name git.RefName, id git.Hash) (err error) {
	n.Refs = slices.DeleteFunc(n.Refs, func(ref git.Ref) bool { return ref.Name == name })
	if id == "" {
		return nil
	}
	ref := git.Ref{Name: name, ID: id, Commit: id}
	if name.Kind() == git.Tag {
		if ref.Commit, err = n.Scratch.Resolve(ctx, git.Revision(id)); err != nil {
			return err
		}
	}
	i, _ := slices.BinarySearchFunc(n.Refs, name, func(ref git.Ref, name git.RefName) int { return cmp.Compare(ref.Name, name) })
	n.Refs = slices.Insert(n.Refs, i, ref)
	return nil
}

// SetIndexEntries replaces all that the index holds for each path of edits.
func (n Next) SetIndexEntries(edits git.Index) {
	for path, entries := range edits {
		if len(entries) == 0 {
			delete(n.Index, path)
		} else {
			n.Index[path] = entries
		}
	}
}

// PutFiles writes files, and removes each path whose object is zero.
func (n Next) PutFiles(files git.Tree) { maps.Copy(n.predicted.files, files) }

// CheckOut makes paths as files has them, on disk and in the index. Like git, it
// writes no file outside a sparse checkout.
func (n Next) CheckOut(files git.Tree) {
	for path, object := range files {
		entries := n.Index[path]
		if len(entries) > 0 && entries[0].SkipWorktree && object.ID != "" {
			n.Index[path] = []git.IndexEntry{{Object: object, SkipWorktree: true}}
			continue
		}
		n.predicted.files[path] = object
		n.SetIndexEntries(git.Tree{path: object}.Index())
	}
}

// SetStashes replaces the stash list.
func (n Next) SetStashes(stashes []git.Stash) {
	n.predicted.stashes = append([]git.Stash{}, stashes...)
}

// SetBranchConfig replaces a branch's section of the config.
func (n Next) SetBranchConfig(branch git.RefName, section git.Config) {
	n.predicted.sections[branch] = section
}

// SetCheckedOut says which other worktree is on a branch. With an empty folder, none is.
func (n Next) SetCheckedOut(branch git.RefName, folder git.Path) {
	n.predicted.checkouts[branch] = folder
}

// EndStop concludes the operation in progress, if there is one.
func (n Next) EndStop() {
	n.Stop = git.Stop{}
	n.MergeHeads = nil
}
