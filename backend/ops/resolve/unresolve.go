package resolve

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/view/conflict"
)

// ErrNotResolved refuses a file whose conflict git has no record of at this stop.
const ErrNotResolved fault.Code = "not_resolved"

const titleUnresolve message.Key = "title.unresolve"

// Unresolve puts a resolved file back in conflict, in the index and on disk.
var Unresolve = ops.Declare(ops.Declaration{Action: "unresolve", AtStop: true}, prepareUnresolve)

// UnresolveArgs are those of [Unresolve].
type UnresolveArgs struct {
	Path git.Path `json:"path" arg:"limits,operand" help:"the file"`
}

func prepareUnresolve(ctx context.Context, s *state.State, args UnresolveArgs) (*ops.Prepared, error) {
	var applied git.Index
	if known := s.ApplyConflict(); known != nil {
		applied = known.Index
	}
	resolved, err := conflict.Resolved(ctx, s.Repo, applied)
	if err != nil {
		return nil, err
	}
	if resolved[args.Path] == nil {
		return nil, ErrNotResolved.With("path", args.Path)
	}
	stages := git.Index{args.Path: resolved[args.Path]}
	file, err := args.mergeAgain(ctx, s, stages)
	if err != nil {
		return nil, err
	}

	p := ops.Begin(s)
	p.Preview.Title = titleUnresolve.With("path", args.Path)
	p.Preview.Conflicts = file.Paths()
	p.Preview.Commands = []string{write.PutFilesCommand}
	if p.Preview.Overwrites, err = args.lostWork(ctx, s, stages, file); err != nil {
		return nil, err
	}
	p.Inputs = pathlist.Union(file.Paths(), p.Preview.Overwrites)
	p.Scope.Paths = p.Inputs
	if err := p.ShowReplacements(file, ops.Stored); err != nil {
		return nil, err
	}
	p.Run = func(ctx context.Context, w *write.Writer) error {
		if err := s.ImportObjects(ctx, w, setaside.BlobsOf(file.Index())...); err != nil {
			return err
		}
		if err := w.PutFiles(ctx, file); err != nil {
			return err
		}
		return w.SetIndexEntries(ctx, stages)
	}
	return p, p.JoinStop()
}

// side is the file at one stage, as a tree of its own.
func (args UnresolveArgs) side(stages git.Index, stage int) git.Tree {
	return git.Tree{args.Path: stages.AtStage(args.Path, stage)}
}

// mergeAgain returns the file as a merge leaves it on disk. `git checkout --merge`
// would refuse one that a side lacks, and forget a change of mode.
func (args UnresolveArgs) mergeAgain(ctx context.Context, s *state.State, stages git.Index) (git.Tree, error) {
	var trees []git.Hash
	for _, stage := range []int{conflict.BaseStage, conflict.OursStage, conflict.TheirsStage} {
		tree, err := s.Scratch.EditTree(ctx, "", git.Selection{Entries: args.side(stages, stage).Index()})
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	merged, err := s.Scratch.MergeTrees(ctx, trees[0], trees[1], trees[2])
	if err != nil {
		return nil, err
	}
	files, err := s.Scratch.Tree(ctx, merged.Tree)
	return git.Tree{args.Path: files[args.Path]}, err
}

// lostWork lists what writing the file destroys, on disk or in the index, that
// taking a side again would not bring back.
func (args UnresolveArgs) lostWork(ctx context.Context, s *state.State, stages git.Index, file git.Tree) ([]git.Path, error) {
	ours := args.side(stages, conflict.OursStage)
	theirs := args.side(stages, conflict.TheirsStage)
	inTheWay, err := s.InTheWay(file.Paths(), file)
	if err != nil {
		return nil, err
	}
	lost, err := s.Differing(ctx, inTheWay, ours, theirs)
	staged := s.Index.Staged(args.Path).ID
	if staged != "" && staged != ours[args.Path].ID && staged != theirs[args.Path].ID {
		lost = append(lost, args.Path)
	}
	return pathlist.Union(lost), err
}
