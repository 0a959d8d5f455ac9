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
	written   git.Tree
	// stoppedAt is the subject of the first commit that conflicts.
	stoppedAt string
	conflicts []git.Path
	fates     map[git.Hash]plan.Fate
	// made counts the new commits.
	made  int
	trees map[git.Hash]git.Hash
}

func (s *Site) startReplay(tip, tree git.Hash) *replay {
	return &replay{site: s, tip: tip, tree: tree, written: git.Tree{}, fates: map[git.Hash]plan.Fate{}, trees: map[git.Hash]git.Hash{}}
}

// goTo moves to an existing commit.
func (r *replay) goTo(ctx context.Context, commit git.Commit) error {
	r.tip = commit.ID
	return r.write(ctx, commit.Tree)
}

func (r *replay) write(ctx context.Context, tree git.Hash) error {
	changed, err := r.site.scratch.ChangedEntries(ctx, r.tree, tree)
	maps.DeleteFunc(changed, func(path git.Path, object git.Object) bool { return !object.IsFile() && r.written[path].IsFile() })
	maps.Copy(r.written, changed)
	r.tree = tree
	return err
}

// commit adds the result of a merge.
func (r *replay) commit(ctx context.Context, merged git.Merged, text string, otherParents ...git.Hash) (err error) {
	if r.tip, err = r.site.scratch.CommitTree(merged.Tree, text, append([]git.Hash{r.tip}, otherParents...)...); err != nil {
		return err
	}
	r.made++
	if err := r.write(ctx, merged.Tree); err != nil {
		return err
	}
	conflicts := merged.ConflictedPaths()
	for _, path := range conflicts {
		if _, isWritten := r.written[path]; !isWritten {
			r.written[path] = git.Object{} // its entry changes, though its file does not
		}
	}
	if len(conflicts) > 0 && r.conflicts == nil {
		r.stoppedAt, r.conflicts, r.fates[r.tip] = subjectOf(text), conflicts, plan.Conflicting
	}
	return nil
}

// pick applies or reverts the change from parent to commit. It makes no commit
// if that changes nothing, unless the commit was empty to begin with.
func (r *replay) pick(ctx context.Context, commit git.Commit, parent git.Hash, revert bool) (err error) {
	r.trees[commit.ID] = commit.Tree
	if r.trees[parent] == "" {
		if r.trees[parent], err = r.site.scratch.TreeOf(ctx, parent); err != nil {
			return err
		}
	}
	from, to, text := r.trees[parent], commit.Tree, commit.Message()
	if revert {
		from, to, text = to, from, `Revert "`+commit.Subject+`"`
	}
	merged, err := r.site.scratch.MergeTrees(ctx, from, r.tree, to)
	if err != nil || merged.Tree == r.tree && len(merged.Conflicts) == 0 && from != to {
		return err
	}
	return r.commit(ctx, merged, text)
}

func (r *replay) journey(command write.Command, needs cleanliness) journey {
	return journey{
		command: command, needs: needs, from: r.site.headFloor(), branch: r.site.Head.Branch,
		written: r.written, result: r.tree, stops: r.conflicts != nil,
	}
}

func (r *replay) describe(preview *plan.Preview) {
	if r.conflicts != nil {
		preview.Conflicts = r.conflicts
		preview.Warn(about(noteStopsAt, r.conflicts, "subject", r.stoppedAt))
	}
}
