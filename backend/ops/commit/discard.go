package commit

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// ErrOnlyRepositories refuses a choice of nothing but submodules and nested repositories.
const ErrOnlyRepositories fault.Code = "only_repositories"

const (
	titleDiscard  message.Key = "title.discard"
	noteLeftAlone message.Key = "note.left_alone"
)

const discardAction plan.Action = "discard"

// Discard makes files as they are in HEAD, on disk and in the index.
var Discard = ops.Declare(ops.Declaration{Action: discardAction, ForAgents: true, InPlans: true}, prepareDiscard)

// DiscardArgs are those of [Discard].
type DiscardArgs struct {
	Paths []git.Path  `json:"paths" arg:"limits,operand" help:"the files"`
	Lines []git.Lines `json:"lines" arg:"limits,user" help:"single lines of one file"`
}

func prepareDiscard(ctx context.Context, s *state.State, args DiscardArgs) (*ops.Prepared, error) {
	if len(args.Lines) > 0 {
		return prepareDiscardLines(ctx, s, args)
	}
	if len(args.Paths) == 0 {
		return nil, ErrNoFiles
	}
	p := ops.Begin(s)
	paths, err := ChooseChanges(ctx, s, &p.Preview, args.Paths)
	if err != nil {
		return nil, err
	}
	listing, err := s.Scan(paths, nil)
	if err != nil {
		return nil, err
	}
	present := pathlist.Where(paths, func(path git.Path) bool { return listing[path].Kind.HasContent() })
	lostFiles, err := s.Differing(ctx, present, s.Tree)
	if err != nil {
		return nil, err
	}
	committed := s.HeadBase().At(paths)
	lostStaged, err := s.LostFromIndex(ctx, committed.Index(), git.NewPathSet(paths))
	if err != nil {
		return nil, err
	}

	p.Preview.Title = pathlist.Sentence(titleDiscard, args.Paths)
	p.Preview.Overwrites = pathlist.Union(lostFiles, lostStaged)
	p.Preview.Untracked = pathlist.Where(lostFiles, func(path git.Path) bool { return !s.IsTracked(path) && s.Tree[path].ID == "" })
	AddDiscard(s, p, paths)
	return p, p.ShowReplacements(committed, ops.Stored)
}

// AddDiscard ends an operation by making paths as they are in HEAD.
func AddDiscard(s *state.State, p *ops.Prepared, paths []git.Path) {
	addCheckOut(p, s.HeadBase(), paths)
}

func addCheckOut(p *ops.Prepared, base state.Base, paths []git.Path) {
	p.Scope.Paths = paths
	p.Inputs = paths
	p.Preview.Commands = append(p.Preview.Commands, write.PutFilesCommand)
	p.Run = ops.InOrder(p.Run, func(ctx context.Context, w *write.Writer) error { return base.CheckOut(ctx, w, paths) })
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.PutFiles(base.At(paths))
		next.SetIndexEntries(base.At(paths).Index())
		return nil
	})
}

// ChooseChanges returns all that discarding the chosen changes touches. It notes
// and passes over the inside of other repositories, which no point holds.
func ChooseChanges(ctx context.Context, s *state.State, preview *plan.Preview, chosen []git.Path) ([]git.Path, error) {
	status, err := s.Status(ctx)
	if err != nil {
		return nil, err
	}
	var paths, repositories []git.Path
	for _, path := range chosen {
		change, err := status.Find(path)
		switch {
		case err != nil:
			return nil, err
		case change.Kind == git.Conflicted:
			return nil, state.ErrUnresolved.With("path", path, "count", 1)
		case change.CollidesWith != "":
			return nil, state.CheckOwnFile(change)
		case change.Kind == git.Nested, !change.Staged && s.Tree[path].Mode == git.SubmoduleMode:
			repositories = append(repositories, path)
		default:
			paths = append(paths, change.Paths()...)
		}
	}
	if len(repositories) > 0 && len(paths) == 0 {
		return nil, ErrOnlyRepositories.With("path", repositories[0])
	}
	if len(repositories) > 0 {
		preview.Note(pathlist.Sentence(noteLeftAlone, repositories))
	}
	return s.WithObstacles(s.HeadBase(), paths)
}
