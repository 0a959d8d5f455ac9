package ops

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/platform/disk"
)

// ErrOnlyRepositories refuses a choice of nothing but submodules and nested repositories.
const ErrOnlyRepositories fault.Code = "only_repositories"

const (
	titleDiscard  message.Key = "title.discard"
	noteLeftAlone message.Key = "note.left_alone"
)

// Discard makes files as they are in HEAD, on disk and in the index.
type Discard struct {
	Paths []git.Path
}

func newDiscard(r plan.Request) Operation {
	if len(r.Lines) > 0 {
		return DiscardLines{Lines: r.Lines, Paths: r.Paths}
	}
	return Discard{Paths: r.Paths}
}

// Prepare implements [Operation].
func (op Discard) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if len(op.Paths) == 0 {
		return nil, ErrNoFiles
	}
	p := site.begin()
	paths, err := site.chooseChanges(ctx, p, op.Paths)
	if err != nil {
		return nil, err
	}
	head := site.headFloor()
	listing, err := disk.Scan(site.Repo.Root(), paths, nil)
	if err != nil {
		return nil, err
	}
	present := where(paths, func(path git.Path) bool { return listing[path].Kind.HasContent() })
	lostFiles, err := site.uncommitted(ctx, present, site.Tree)
	if err != nil {
		return nil, err
	}
	lostStaged, err := site.lostFromIndex(ctx, head.under(paths).Index(), git.NewPathSet(paths))
	if err != nil {
		return nil, err
	}

	p.Preview.Title, p.Preview.Commands = about(titleDiscard, op.Paths), []string{write.PutFilesCommand}
	p.Preview.Overwrites = sorted(lostFiles, lostStaged)
	p.Preview.Untracked = where(lostFiles, func(path git.Path) bool { return len(site.Index[path]) == 0 && site.Tree[path].ID == "" })
	site.showReplacements(p, listing, head.under(paths), false)
	p.Scope.Paths, p.Inputs, p.Run = paths, paths, head.clearing(paths)
	return p, nil
}

// chooseChanges returns all that clearing the chosen changes touches. It notes
// and passes over the inside of other repositories, which no point holds.
func (s *Site) chooseChanges(ctx context.Context, p *Prepared, chosen []git.Path) ([]git.Path, error) {
	status, err := s.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	var paths, others []git.Path
	for _, path := range chosen {
		change, err := status.Find(path)
		switch {
		case err != nil:
			return nil, err
		case change.Kind == git.Conflicted:
			return nil, ErrUnresolved.With("path", path, "count", 1)
		case change.Kind == git.Nested, !change.Staged && s.Tree[path].Mode == git.SubmoduleMode:
			others = append(others, path)
		default:
			paths = append(paths, change.Paths()...)
		}
	}
	if len(others) > 0 && len(paths) == 0 {
		return nil, ErrOnlyRepositories.With("path", others[0])
	} else if len(others) > 0 {
		p.Preview.Note(about(noteLeftAlone, others))
	}
	return s.withCasualties(s.headFloor(), paths)
}
