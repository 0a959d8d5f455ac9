package ops

import (
	"context"
	"time"

	"belay/backend/disk"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const (
	titleRestore      message.Key = "title.restore"
	titleRestorePaths message.Key = "title.restore_paths"

	noteDetaches        message.Key = "note.detaches"
	noteRefReturns      message.Key = "note.ref_returns"
	noteRefGoes         message.Key = "note.ref_goes"
	noteRefMoves        message.Key = "note.ref_moves"
	noteStashReturns    message.Key = "note.stash_returns"
	noteStashGoes       message.Key = "note.stash_goes"
	noteWorktreeReturns message.Key = "note.worktree_returns"
	noteIndexReturns    message.Key = "note.index_returns"
)

// Restore returns the worktree, or some of its files, to a recovery point.
type Restore struct {
	Point recovery.ID
	// Paths, if there are any, are all that is touched.
	Paths   []git.Path
	Choices map[git.Path]bool
}

// Prepare implements [Operation].
func (op Restore) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	point, err := site.Points.Point(op.Point)
	if err != nil {
		return nil, err
	}
	when := point.Time.Local().Format(time.DateTime)
	title := titleRestore.With("time", when)
	var r *recovery.Restoration
	if len(op.Paths) > 0 {
		title = about(titleRestorePaths, op.Paths, "time", when)
		r, err = site.Points.RestorePaths(ctx, point, op.Paths)
	} else {
		r, err = site.Points.Restore(ctx, point, op.Choices)
	}
	if err != nil {
		return nil, err
	}
	if r.IsEmpty() && len(r.Options) == 0 {
		return nil, ErrNothingToDo
	}
	p, err := site.prepareRestoration(ctx, r)
	p.Preview.Title = title
	if branch := point.Snapshot.Head.Branch; len(op.Paths) == 0 && r.Head.Branch != branch {
		p.Preview.Warn(noteDetaches.With("branch", branch.Short()))
	}
	for _, option := range r.Options {
		p.Preview.Options = append(p.Preview.Options, plan.Option(option))
	}
	return p, err
}

func (s *Site) prepareRestoration(ctx context.Context, r *recovery.Restoration) (*Prepared, error) {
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
	p.Preview.Target, p.Preview.Commands, p.Preview.Overwrites = r.Head.Commit, r.Commands(), sorted(lostFiles, lostStaged)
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
func (s *Site) showRestoredFiles(p *Prepared, changes []recovery.FileChange) (rewritten []git.Path, err error) {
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
func (s *Site) describeShared(preview *plan.Preview, r *recovery.Restoration) {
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
