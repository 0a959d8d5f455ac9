package undo

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/ops/worktree"
	"belay/backend/plan"
	"belay/backend/platform/disk"
	"belay/backend/recovery/restore"
)

// NoteEndsOperation says that the operation in progress is given up.
const NoteEndsOperation message.Key = "note.ends_operation"

const (
	noteRefReturns      message.Key = "note.ref_returns"
	noteRefGoes         message.Key = "note.ref_goes"
	noteRefMoves        message.Key = "note.ref_moves"
	noteStashReturns    message.Key = "note.stash_returns"
	noteStashGoes       message.Key = "note.stash_goes"
	noteWorktreeReturns message.Key = "note.worktree_returns"
	noteIndexReturns    message.Key = "note.index_returns"
	noteStayElsewhere   message.Key = "note.stay_elsewhere"
)

// prepareRestoration previews a way back. The caller gives it a title.
func prepareRestoration(ctx context.Context, s *state.State, r *restore.Restoration) (*ops.Prepared, error) {
	for _, update := range r.Refs {
		if update.From != "" {
			continue
		}
		if err := s.CheckRoomFor(update.Name, s.Refs); err != nil {
			return nil, err
		}
	}
	p, err := beginReturn(ctx, s, r)
	if err != nil {
		return nil, err
	}
	if err := describe.Orphans(ctx, s, &p.Preview, orphanedBy(s, r)); err != nil {
		return nil, err
	}
	rewritten, err := showFiles(s, p, r.Files)
	if err != nil {
		return nil, err
	}
	lostFiles, err := s.Differing(ctx, rewritten, s.Tree)
	if err != nil {
		return nil, err
	}
	lostStaged, err := s.LostFromIndex(ctx, r.Index, git.NewPathSet(rewritten))
	if err != nil {
		return nil, err
	}
	p.Preview.Target = r.Head.Commit
	p.Preview.Commands = r.Commands()
	p.Preview.Overwrites = pathlist.Union(lostFiles, lostStaged, r.Abandons(s.Pending))
	p.Preview.Conflicts = pathlist.Union(r.Conflicts())
	describeShared(s, &p.Preview, r)

	p.Restores = true
	p.Scope = r.Scope()
	p.Inputs = pathlist.Union(p.Scope.Paths, rewritten, r.Index.Paths())
	p.Run = r.Apply
	if err := expectRefs(ctx, s, p, r); err != nil {
		return nil, err
	}
	for _, folder := range r.Removes {
		if _, err := worktree.AddRemoval(ctx, s, p, folder); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// beginReturn describes HEAD going back.
func beginReturn(ctx context.Context, s *state.State, r *restore.Restoration) (*ops.Prepared, error) {
	switch {
	case r.Head == s.Head:
		return ops.Begin(s), nil
	case r.Head.Branch != s.Head.Branch:
		return ops.BeginSwitch(ctx, s, r.Head)
	}

	// A commit that only goes back to being another branch's, as after a merge, is not dropped.
	keepers := s.Refs.Tips(func(name git.RefName) bool {
		return name.Kind() == git.Branch && name != s.Head.Branch && !isUpdated(r, name)
	})
	p, err := ops.BeginMove(ctx, s, r.Head.Commit, keepers...)
	if err != nil {
		return nil, err
	}
	leaving, err := s.Scratch.Count(ctx, git.Between(r.Head.Commit, s.Head.Commit))
	if kept := leaving - p.Preview.Dropped; kept > 0 {
		p.Preview.Warn(noteStayElsewhere.With("count", kept, "branch", s.BranchName()))
	}
	return p, err
}

func isUpdated(r *restore.Restoration, name git.RefName) bool {
	return slices.ContainsFunc(r.Refs, func(update write.RefUpdate) bool { return update.Name == name })
}

// orphanedBy is the commits that only the refs which a restoration moves now reach, other
// than those that [beginReturn] has counted.
func orphanedBy(s *state.State, r *restore.Restoration) git.Range {
	orphans := git.Range{Exclude: []git.Hash{r.Head.Commit}}
	// If HEAD leaves a branch, that may move too, and is counted here.
	if r.Head.Branch == s.Head.Branch {
		orphans.Exclude = append(orphans.Exclude, s.Head.Commit)
	}
	moves := map[git.RefName]bool{}
	for _, update := range r.Refs {
		if update.Name.Kind() != "" {
			moves[update.Name] = true
			orphans.Include = append(orphans.Include, update.From)
			orphans.Exclude = append(orphans.Exclude, update.To)
		}
	}
	staying := s.Refs.Tips(func(name git.RefName) bool { return !moves[name] })
	orphans.Exclude = append(orphans.Exclude, staying...)
	return orphans
}

// expectRefs leaves out git's own notes, such as ORIG_HEAD.
func expectRefs(ctx context.Context, s *state.State, p *ops.Prepared, r *restore.Restoration) error {
	for _, update := range r.Refs {
		if update.Name.Kind() != "" {
			p.ExpectRefs(update)
		}
	}
	if !p.Scope.Stashes {
		return nil
	}
	stashes, err := s.Stashes(ctx)
	p.ExpectStashes(stashes, r.Stashes)
	return err
}

// showFiles returns the files whose present content is replaced.
func showFiles(s *state.State, p *ops.Prepared, changes []restore.FileChange) (rewritten []git.Path, _ error) {
	next := git.Tree{}
	for _, change := range changes {
		from, to := change.From, change.To
		if from.Kind.HasContent() && (from.Content != to.Content || from.Kind != to.Kind) {
			rewritten = append(rewritten, change.Path)
		}
		switch to.Kind {
		case disk.File:
			next[change.Path] = git.Object{Mode: git.FileMode(to.Perm), ID: git.Hash(to.Content)}
		case disk.Link:
			id, err := s.Scratch.Blob([]byte(to.Content))
			if err != nil {
				return nil, err
			}
			next[change.Path] = git.Object{Mode: git.LinkMode, ID: id}
		default:
			next[change.Path] = git.Object{}
		}
	}
	return rewritten, p.ShowReplacements(next, ops.Raw)
}

// describeShared says what happens that neither the graphs nor the files show.
func describeShared(s *state.State, preview *plan.Preview, r *restore.Restoration) {
	for _, update := range r.Refs {
		kind := update.Name.Kind()
		if kind != "" && update.Name != r.Head.Branch {
			preview.Note(noteOn(update).With("kind", kind, "name", update.Name.Short(), "commit", update.To.Short()))
		}
	}
	for _, stash := range r.Returning {
		preview.Note(noteStashReturns.With("name", stash.Message))
	}
	for _, stash := range r.Dropped {
		preview.Note(noteStashGoes.With("name", stash.Message))
	}
	for _, linked := range r.Returns {
		preview.Note(noteWorktreeReturns.With("path", linked.Path))
	}
	if len(r.Index) > 0 && len(preview.Files) == 0 {
		preview.Note(noteIndexReturns.With())
	}
	if s.Stop.Operation != "" && r.EndsOperation() {
		preview.Note(NoteEndsOperation.With("operation", s.Stop.Operation))
	}
}

func noteOn(update write.RefUpdate) message.Key {
	switch {
	case update.From == "":
		return noteRefReturns
	case update.To == "":
		return noteRefGoes
	}
	return noteRefMoves
}
