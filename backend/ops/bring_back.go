package ops

import (
	"context"
	"errors"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
)

// Reasons why work that was set aside does not come back.
const (
	ErrNothingSetAside fault.Code = "nothing_set_aside"
	ErrStillSetAside   fault.Code = "still_set_aside"
)

const (
	titleBringBack message.Key = "title.bring_back"
	noteComesBack  message.Key = "note.comes_back"
)

// BringBack returns work that was set aside for an operation that then ended
// outside Belay.
type BringBack struct{}

// Prepare implements [Operation].
func (BringBack) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if len(site.Pending.SetAside) == 0 {
		return nil, ErrNothingSetAside
	}
	if err := site.checkIdle(); err != nil {
		return nil, err
	}
	layer := site.Pending.SetAside[0]
	l, err := site.planLanding(ctx, layer.Bundle)
	if err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title = about(titleBringBack, layer.Index.Paths())
	if err := site.describeLanding(ctx, p, l); err != nil {
		return nil, err
	}
	p.Scope.Paths = sorted(p.Scope.Paths, layer.Index.Paths())
	p.Run = func(ctx context.Context, w *write.Writer) error { return l.putBack(context.WithoutCancel(ctx), w) }
	if entry, err := site.Points.Journal.Unfinished(""); err == nil && entry.Outcome == recovery.Stopped {
		p.Continues = entry.Root()
	}
	return p, site.thenBringBack(ctx, p, site.Pending.SetAside[1:])
}

func (s *Site) describeLanding(ctx context.Context, p *Prepared, l *landing) error {
	l.describe(&p.Preview)
	p.Preview.Overwrites, p.Preview.Commands = sorted(l.lost), []string{write.PutFilesCommand}
	p.Scope.Paths, p.Inputs = l.paths(), l.paths()
	return s.showChanges(ctx, p, l.from, l.work.Tree)
}

// thenBringBack makes an operation return the set-aside work once it has ended,
// whether or not it succeeded.
func (s *Site) thenBringBack(ctx context.Context, p *Prepared, layers []recovery.SetAside) error {
	if len(layers) == 0 {
		return nil
	}
	result := p.Preview.ResultTree
	for i, layer := range layers {
		p.Scope.Paths = sorted(p.Scope.Paths, layer.Index.Paths())
		if result == "" {
			continue
		}
		if isNew := i == len(layers)-1 && len(p.Preview.SetAside) > 0; !isNew {
			p.Preview.Note(about(noteComesBack, layer.Index.Paths()))
		}
		merged, err := s.mergeBundle(ctx, layer.Bundle, result, result)
		if err != nil {
			return err
		}
		merged.describe(&p.Preview)
		written, err := s.scratch.ChangedEntries(ctx, result, merged.work.Tree)
		if err != nil {
			return err
		}
		p.Scope.Paths = sorted(p.Scope.Paths, written.Paths())
	}

	operation := p.Run
	p.Run = func(ctx context.Context, w *write.Writer) error {
		err := operation(ctx, w)
		if WasCutShort(err) {
			return err // the files may be half written
		}
		return errors.Join(err, s.bringBackAll(context.WithoutCancel(ctx), w))
	}
	return nil
}

// bringBackAll goes on until nothing is left, or there is a stop.
func (s *Site) bringBackAll(ctx context.Context, w *write.Writer) error {
	for {
		now, err := s.again(ctx)
		if err != nil || len(now.Pending.SetAside) == 0 || now.checkIdle() != nil {
			return err
		}
		l, err := now.planLanding(ctx, now.Pending.SetAside[0].Bundle)
		if err == nil && len(l.lost) > 0 {
			return ErrStillSetAside.With("path", l.lost[0])
		}
		if err == nil {
			err = l.putBack(ctx, w)
		}
		if err != nil {
			return err
		}
	}
}

// putBack lands the first work that is set aside. What the merge left as it was
// comes back byte for byte, with its permissions and its flags in the index. The
// record goes last, so a crash on the way loses nothing.
func (l *landing) putBack(ctx context.Context, w *write.Writer) error {
	s := l.site
	pending, layer := s.Pending, s.Pending.SetAside[0]
	mergedFiles, err := s.scratch.ChangedEntries(ctx, layer.Bundle.Work, l.work.Tree)
	if err != nil {
		return err
	}
	mergedEntries, err := s.scratch.ChangedEntries(ctx, layer.Bundle.Staged, l.staged.Tree)
	if err != nil {
		return err
	}
	for path, saved := range layer.Index {
		now, isMerged := mergedEntries[path]
		switch {
		case l.staged.Conflicts[path] != nil:
		case !isMerged:
			l.index[path] = saved
		case layer.Index.IsHidden(path) && now.IsFile():
			l.index[path] = []git.IndexEntry{{Object: now, AssumeUnchanged: saved[0].AssumeUnchanged, SkipWorktree: saved[0].SkipWorktree}}
		}
	}
	exact := where(without(layer.Index.Paths(), sorted(mergedFiles.Paths(), l.work.Conflicts.Paths())), layer.HasFile)

	if err := l.apply(ctx, w, &pending, exact); err != nil {
		return err
	}
	if err := s.Points.Pending.PutBack(ctx, layer, exact); err != nil {
		return err
	}
	pending.SetAside = pending.SetAside[1:]
	return s.Points.Pending.Write(pending)
}
