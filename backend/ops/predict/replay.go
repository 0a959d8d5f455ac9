// Package predict works out the commits that git will make, and where it will stop,
// without touching the repository. It also compares the real result with that.
package predict

import (
	"context"
	"maps"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/plan"
)

const noteStopsAt message.Key = "note.stops_at"

// Objects is a place to merge trees and to store stand-ins for commits.
type Objects interface {
	Commit(ctx context.Context, revision git.Revision) (git.Commit, error)
	TreeOf(ctx context.Context, commit git.Hash) (git.Hash, error)
	ChangedEntries(ctx context.Context, from, to git.Hash) (git.Tree, error)
	MergeTrees(ctx context.Context, base, ours, theirs git.Hash, config ...string) (git.Merged, error)
	CommitTree(tree git.Hash, message string, parents ...git.Hash) (git.Hash, error)
}

// Replay predicts a series of merges, picks or reverts. It goes on past a conflict, to
// find the paths that the later commits will write.
type Replay struct {
	// Tip is the newest commit so far, and Tree is what is checked out.
	Tip, Tree git.Hash
	// Last describes the commit at Tip, which a fixup would amend.
	Last Draft
	// Written has each path that any commit writes, with a file if any has one.
	Written git.Tree
	// Fates marks the commits that a picture must tell from the other new ones.
	Fates map[git.Hash]plan.Fate
	// Stop is the first place at which git will stop, if any.
	Stop *Stop

	objects Objects
	// drafts has each new commit, by its stand-in.
	drafts map[git.Hash]Draft
	trees  map[git.Hash]git.Hash
}

// Draft is a commit that git is yet to make.
type Draft struct {
	Parents []git.Hash
	Message string
	// IsComposed is set if git writes the message, which then only begins like this one.
	IsComposed bool
	// Original is the commit whose author it keeps. It is zero for one of the user's own.
	Original git.Commit
}

// DraftOf describes a commit that exists.
func DraftOf(commit git.Commit) Draft {
	return Draft{Parents: commit.Parents, Message: commit.Message(), Original: commit}
}

// Stop is a place at which git hands over to the user.
type Stop struct {
	// Head is the commit that will be checked out, and At the one that git is busy with.
	Head, At  git.Hash
	Subject   string
	Conflicts []git.Path
	// Pause says why, if there are no conflicts.
	Pause   message.Key
	isFixup bool
}

// NewReplay starts at a commit, with a tree checked out.
func NewReplay(objects Objects, tip, tree git.Hash) *Replay {
	return &Replay{
		Tip:     tip,
		Tree:    tree,
		Written: git.Tree{},
		Fates:   map[git.Hash]plan.Fate{},
		objects: objects,
		drafts:  map[git.Hash]Draft{},
		trees:   map[git.Hash]git.Hash{},
	}
}

// CheckOut moves to an existing commit.
func (r *Replay) CheckOut(ctx context.Context, commit git.Commit) error {
	r.Tip = commit.ID
	r.Last = DraftOf(commit)
	r.trees[commit.ID] = commit.Tree
	return r.write(ctx, commit.Tree)
}

func (r *Replay) write(ctx context.Context, tree git.Hash) error {
	changed, err := r.objects.ChangedEntries(ctx, r.Tree, tree)
	if err != nil {
		return err
	}
	maps.DeleteFunc(changed, func(path git.Path, object git.Object) bool { return !object.IsFile() && r.Written[path].IsFile() })
	maps.Copy(r.Written, changed)
	r.Tree = tree
	return nil
}

// Commit makes the result of a merge the tip. applied is the commit that it brings in.
func (r *Replay) Commit(ctx context.Context, merged git.Merged, next Draft, applied git.Commit) error {
	id, err := r.objects.CommitTree(merged.Tree, next.Message, next.Parents...)
	if err != nil {
		return err
	}
	if err := r.write(ctx, merged.Tree); err != nil {
		return err
	}
	conflicts := merged.ConflictedPaths()
	for _, path := range conflicts {
		if _, isWritten := r.Written[path]; !isWritten {
			r.Written[path] = git.Object{} // its entry changes, though its file does not
		}
	}
	if len(conflicts) > 0 && r.Stop == nil {
		r.Stop = &Stop{Head: r.Tip, At: applied.ID, Subject: applied.Subject, Conflicts: conflicts}
		r.Fates[id] = plan.Conflicting
	}
	r.Tip = id
	r.Last = next
	r.drafts[id] = next
	r.trees[id] = merged.Tree
	return nil
}

// Made counts the new commits.
func (r *Replay) Made() int { return len(r.drafts) }

// pause notes that git will stop at a commit, though nothing conflicts.
func (r *Replay) pause(why message.Key, at git.Commit) {
	if r.Stop == nil {
		r.Stop = &Stop{Head: r.Tip, At: at.ID, Subject: at.Subject, Pause: why}
	}
}

// Change is the difference that a commit makes, merged into the tip.
type Change struct {
	git.Merged
	// isEmptied is set if the commit had changes, and the tip has them all already.
	isEmptied bool
}

// ChangeOf takes the difference from parent to commit, or with revert its opposite.
func (r *Replay) ChangeOf(ctx context.Context, commit git.Commit, parent git.Hash, revert bool) (Change, error) {
	r.trees[commit.ID] = commit.Tree
	from, err := r.treeOf(ctx, parent)
	if err != nil {
		return Change{}, err
	}
	to := commit.Tree
	if revert {
		from, to = to, from
	}
	merged, err := r.objects.MergeTrees(ctx, from, r.Tree, to)
	isEmptied := merged.Tree == r.Tree && len(merged.Conflicts) == 0 && from != to
	return Change{Merged: merged, isEmptied: isEmptied}, err
}

func (r *Replay) treeOf(ctx context.Context, commit git.Hash) (tree git.Hash, err error) {
	if r.trees[commit] == "" {
		r.trees[commit], err = r.objects.TreeOf(ctx, commit)
	}
	return r.trees[commit], err
}

// CopyOf is the commit that picking or reverting another makes on the tip.
func (r *Replay) CopyOf(commit git.Commit, revert bool) Draft {
	parents := []git.Hash{r.Tip}
	if revert {
		return Draft{Parents: parents, Message: `Revert "` + commit.Subject + `"`, IsComposed: true}
	}
	return Draft{Parents: parents, Message: commit.Message(), Original: commit}
}

// WouldEmpty reports whether amending the tip to have this tree undoes all that it changed.
func (r *Replay) WouldEmpty(ctx context.Context, tree git.Hash) (bool, error) {
	below, err := r.treeOf(ctx, git.Commit{Parents: r.Last.Parents}.FirstParent())
	return tree == below && tree != r.Tree, err
}

// Forecast is the history that git will have made when it ends, or first stops.
func (r *Replay) Forecast() Forecast {
	if r.Stop == nil {
		return Forecast{Head: r.Tip, drafts: r.drafts}
	}
	return Forecast{
		Head: r.Stop.Head,
		// Below the first commit of a rebase from the root, git puts a placeholder.
		IsUnknown: r.Stop.Head == "",
		drafts:    r.drafts,
		isAtFixup: r.Stop.isFixup,
	}
}

// DescribeStop says in a preview where git will stop, if it will.
func (r *Replay) DescribeStop(preview *plan.Preview) {
	switch {
	case r.Stop == nil:
	case r.Stop.Pause != "":
		preview.Note(r.Stop.Pause.With("subject", r.Stop.Subject))
	default:
		preview.Conflicts = r.Stop.Conflicts
		preview.Warn(pathlist.Sentence(noteStopsAt, r.Stop.Conflicts, "subject", r.Stop.Subject))
	}
}

// SubjectOf returns the first line of a commit message.
func SubjectOf(message string) string {
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(subject)
}
