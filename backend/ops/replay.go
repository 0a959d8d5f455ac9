package ops

import (
	"context"
	"maps"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

const noteStopsAt message.Key = "note.stops_at"

// replay predicts a series of merges, picks or reverts, in the scratch area. It
// goes on past a conflict, to find the paths that the later steps will write.
type replay struct {
	site      *Site
	tip, tree git.Hash
	// last describes the commit at tip, which a fixup would amend.
	last    draft
	written git.Tree
	fates   map[git.Hash]plan.Fate
	// drafts has each new commit, by its stand-in.
	drafts map[git.Hash]draft
	// halt is the first place at which git will stop, if any.
	halt  *halt
	trees map[git.Hash]git.Hash
}

// draft is a commit that git is yet to make.
type draft struct {
	parents []git.Hash
	message string
	// isComposed is set if git writes the message, which then only begins like this one.
	isComposed bool
	// original is the commit whose author it keeps. It is zero for one of the user's own.
	original git.Commit
}

func draftOf(commit git.Commit) draft {
	return draft{parents: commit.Parents, message: commit.Message(), original: commit}
}

// halt is a place at which git hands over to the user.
type halt struct {
	// head is the commit that will be checked out, and at the one that git is busy with.
	head, at  git.Hash
	subject   string
	conflicts []git.Path
	// pause says why, if there are no conflicts.
	pause   message.Key
	isFixup bool
}

func (s *Site) startReplay(tip, tree git.Hash) *replay {
	return &replay{
		site:    s,
		tip:     tip,
		tree:    tree,
		written: git.Tree{},
		fates:   map[git.Hash]plan.Fate{},
		drafts:  map[git.Hash]draft{},
		trees:   map[git.Hash]git.Hash{},
	}
}

// goTo moves to an existing commit.
func (r *replay) goTo(ctx context.Context, commit git.Commit) error {
	r.tip = commit.ID
	r.last = draftOf(commit)
	r.trees[commit.ID] = commit.Tree
	return r.write(ctx, commit.Tree)
}

func (r *replay) write(ctx context.Context, tree git.Hash) error {
	changed, err := r.site.scratch.ChangedEntries(ctx, r.tree, tree)
	maps.DeleteFunc(changed, func(path git.Path, object git.Object) bool { return !object.IsFile() && r.written[path].IsFile() })
	maps.Copy(r.written, changed)
	r.tree = tree
	return err
}

// commit makes the result of a merge the tip. applied is the commit that it brings in.
func (r *replay) commit(ctx context.Context, merged git.Merged, next draft, applied git.Commit) error {
	id, err := r.site.scratch.CommitTree(merged.Tree, next.message, next.parents...)
	if err != nil {
		return err
	}
	if err := r.write(ctx, merged.Tree); err != nil {
		return err
	}
	conflicts := merged.ConflictedPaths()
	for _, path := range conflicts {
		if _, isWritten := r.written[path]; !isWritten {
			r.written[path] = git.Object{} // its entry changes, though its file does not
		}
	}
	if len(conflicts) > 0 && r.halt == nil {
		r.halt = &halt{head: r.tip, at: applied.ID, subject: applied.Subject, conflicts: conflicts}
		r.fates[id] = plan.Conflicting
	}
	r.tip = id
	r.last = next
	r.drafts[id] = next
	r.trees[id] = merged.Tree
	return nil
}

// pause notes that git will stop at a commit, though nothing conflicts.
func (r *replay) pause(why message.Key, at git.Commit) {
	if r.halt == nil {
		r.halt = &halt{head: r.tip, at: at.ID, subject: at.Subject, pause: why}
	}
}

// change is the difference that a commit makes, merged into the tip.
type change struct {
	git.Merged
	// isEmptied is set if the commit had changes, and the tip has them all already.
	isEmptied bool
}

// changeOf takes the difference from parent to commit, or with revert its opposite.
func (r *replay) changeOf(ctx context.Context, commit git.Commit, parent git.Hash, revert bool) (change, error) {
	r.trees[commit.ID] = commit.Tree
	from, err := r.treeOf(ctx, parent)
	if err != nil {
		return change{}, err
	}
	to := commit.Tree
	if revert {
		from, to = to, from
	}
	merged, err := r.site.scratch.MergeTrees(ctx, from, r.tree, to)
	isEmptied := merged.Tree == r.tree && len(merged.Conflicts) == 0 && from != to
	return change{merged, isEmptied}, err
}

func (r *replay) treeOf(ctx context.Context, commit git.Hash) (tree git.Hash, err error) {
	if r.trees[commit] == "" {
		r.trees[commit], err = r.site.scratch.TreeOf(ctx, commit)
	}
	return r.trees[commit], err
}

// copyOf is the commit that picking or reverting another makes on the tip.
func (r *replay) copyOf(commit git.Commit, revert bool) draft {
	parents := []git.Hash{r.tip}
	if revert {
		return draft{parents: parents, message: `Revert "` + commit.Subject + `"`, isComposed: true}
	}
	return draft{parents: parents, message: commit.Message(), original: commit}
}

func (r *replay) journey(command write.Command, needs cleanliness) journey {
	return journey{
		commands: []write.Command{command},
		run:      running(command),
		needs:    needs,
		from:     r.site.headFloor(),
		branch:   r.site.Head.Branch,
		written:  r.written,
		result:   r.tree,
		stops:    r.halt != nil,
		forecast: r.forecast(),
	}
}

func (r *replay) forecast() *forecast {
	if r.halt == nil {
		return &forecast{head: r.tip, drafts: r.drafts}
	}
	// Below the first commit of a rebase from the root, git puts a placeholder.
	return &forecast{head: r.halt.head, drafts: r.drafts, isUnknown: r.halt.head == "", isAtFixup: r.halt.isFixup}
}

func (r *replay) describe(preview *plan.Preview) {
	switch {
	case r.halt == nil:
	case r.halt.pause != "":
		preview.Note(r.halt.pause.With("subject", r.halt.subject))
	default:
		preview.Conflicts = r.halt.conflicts
		preview.Warn(about(noteStopsAt, r.halt.conflicts, "subject", r.halt.subject))
	}
}
