package ops

import (
	"cmp"
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/platform/disk"
	"belay/backend/recovery/restore"
)

const (
	noteRefReturns      message.Key = "note.ref_returns"
	noteRefGoes         message.Key = "note.ref_goes"
	noteRefMoves        message.Key = "note.ref_moves"
	noteStashReturns    message.Key = "note.stash_returns"
	noteStashGoes       message.Key = "note.stash_goes"
	noteWorktreeReturns message.Key = "note.worktree_returns"
	noteIndexReturns    message.Key = "note.index_returns"
)

func (s *Site) prepareRestoration(ctx context.Context, r *restore.Restoration) (*Prepared, error) {
	for _, update := range r.Refs {
		if err := checkRoomFor(update.Name, s.Refs); err != nil && update.From == "" {
			return nil, err
		}
	}
	p, err := s.beginReturn(ctx, r)
	if err != nil {
		return nil, err
	}
	rewritten, err := s.showRestoredFiles(p, r.Files)
	if err != nil {
		return nil, err
	}
	lostFiles, err := s.uncommitted(ctx, rewritten, s.Tree)
	if err != nil {
		return nil, err
	}
	lostStaged, err := s.lostFromIndex(ctx, r.Index, git.NewPathSet(rewritten))
	if err != nil {
		return nil, err
	}
	p.Preview.Target, p.Preview.Commands = r.Head.Commit, r.Commands()
	p.Preview.Overwrites = sorted(lostFiles, lostStaged, r.Abandons(s.Pending))
	p.Preview.Conflicts = sorted(r.Conflicts())
	s.describeShared(&p.Preview, r)

	p.Scope, p.Run = r.Scope(), r.Apply
	p.Inputs = sorted(p.Scope.Paths, rewritten, r.Index.Paths())
	if r.Removes != "" {
		err = s.removingWorktree(ctx, p, r.Removes)
	}
	return p, err
}

// showRestoredFiles returns the files whose present content is replaced.
func (s *Site) showRestoredFiles(p *Prepared, changes []restore.FileChange) (rewritten []git.Path, err error) {
	next := git.Tree{}
	for _, change := range changes {
		if change.From.Kind.HasContent() && (change.From.Content != change.To.Content || change.From.Kind != change.To.Kind) {
			rewritten = append(rewritten, change.Path)
		}
		switch next[change.Path] = (git.Object{}); change.To.Kind {
		case disk.File:
			next[change.Path] = git.Object{Mode: git.FileMode(change.To.Perm), ID: git.Hash(change.To.Content)}
		case disk.Link:
			id, err := s.scratch.Blob([]byte(change.To.Content))
			if err != nil {
				return nil, err
			}
			next[change.Path] = git.Object{Mode: git.LinkMode, ID: id}
		case disk.Folder, disk.Opaque:
		}
	}
	listing, err := disk.Scan(s.Repo.Root(), next.Paths(), nil)
	s.showReplacements(p, listing, next, true)
	return rewritten, err
}

// describeShared says what happens that neither the graphs nor the files show.
func (s *Site) describeShared(preview *plan.Preview, r *restore.Restoration) {
	for _, update := range r.Refs {
		if kind := update.Name.Kind(); kind != "" && update.Name != r.Head.Branch {
			preview.Note(noteOn(update).With("kind", kind, "name", update.Name.Short(), "commit", update.To.Short()))
		}
	}
	for _, stash := range r.Returning {
		preview.Note(noteStashReturns.With("name", stash.Message))
	}
	for _, stash := range r.Dropped {
		preview.Note(noteStashGoes.With("name", stash.Message))
	}
	if r.Returns != nil {
		preview.Note(noteWorktreeReturns.With("path", r.Returns.Path))
	}
	if len(r.Index) > 0 && len(preview.Files) == 0 {
		preview.Note(noteIndexReturns.With())
	}
	if s.Stop.Operation != "" && r.EndsOperation() {
		preview.Note(noteEndsOperation.With("operation", s.Stop.Operation))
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

// orphanedBy is the commits that only the refs which a restoration moves, other
// than the current branch, now reach.
func (s *Site) orphanedBy(r *restore.Restoration) git.Range {
	moved, span := map[git.RefName]bool{}, git.Range{Exclude: []git.Hash{s.Head.Commit, r.Head.Commit}}
	for _, update := range r.Refs {
		if update.Name.Kind() != "" {
			moved[update.Name] = true
			span.Include, span.Exclude = append(span.Include, update.From), append(span.Exclude, update.To)
		}
	}
	span.Exclude = append(span.Exclude, s.Refs.Tips(func(name git.RefName) bool { return !moved[name] })...)
	return span
}

// beginReturn describes HEAD and the other refs going back.
func (s *Site) beginReturn(ctx context.Context, r *restore.Restoration) (p *Prepared, err error) {
	switch {
	case r.Head == s.Head:
		p = s.begin()
	case r.Head.Branch == s.Head.Branch:
		p, err = s.beginMoveBack(ctx, r.Head.Commit, r.Refs)
	default:
		p, err = s.beginSwitch(ctx, r.Head)
	}
	orphans := s.orphanedBy(r)
	if r.Head.Branch != s.Head.Branch && s.Head.Branch != "" {
		orphans.Exclude = orphans.Exclude[1:] // HEAD leaves its branch, which may move too
	}
	return p, cmp.Or(err, s.noteOrphans(ctx, &p.Preview, orphans))
}
