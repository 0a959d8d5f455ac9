package ops

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/platform/disk"
	"belay/backend/view/conflict"
)

// ErrNotResolved refuses a file whose conflict git has no record of at this stop.
const ErrNotResolved fault.Code = "not_resolved"

const titleUnresolve message.Key = "title.unresolve"

// Unresolve puts a resolved file back in conflict, in the index and on disk.
type Unresolve struct {
	Path git.Path
}

// Prepare implements [Operation].
func (op Unresolve) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	var landed git.Index
	if landing := site.landingInProgress(); landing != nil {
		landed = landing.Index
	}
	resolved, err := conflict.Resolved(ctx, site.Repo, landed)
	if err != nil {
		return nil, err
	}
	if resolved[op.Path] == nil {
		return nil, ErrNotResolved.With("path", op.Path)
	}
	stages := git.Index{op.Path: resolved[op.Path]}
	file, err := op.mergeAgain(ctx, site, stages)
	if err != nil {
		return nil, err
	}

	p := site.begin()
	p.Preview.Title = titleUnresolve.With("path", op.Path)
	p.Preview.Conflicts = file.Paths()
	p.Preview.Commands = []string{write.PutFilesCommand}
	if p.Preview.Overwrites, err = op.lostWork(ctx, site, stages, file); err != nil {
		return nil, err
	}
	p.Inputs = sorted(file.Paths(), p.Preview.Overwrites)
	p.Scope.Paths = p.Inputs
	listing, err := disk.Scan(site.Repo.Root(), file.Paths(), nil)
	if err != nil {
		return nil, err
	}
	site.showReplacements(p, listing, file, false)
	p.Run = func(ctx context.Context, w *write.Writer) error {
		if err := site.importObjects(ctx, w, blobsOf(file.Index())...); err != nil {
			return err
		}
		if err := w.PutFiles(ctx, file); err != nil {
			return err
		}
		return w.SetIndexEntries(ctx, stages)
	}
	return p, site.asStep(p)
}

// side is the file at one stage, as a tree of its own.
func (op Unresolve) side(stages git.Index, stage int) git.Tree {
	return git.Tree{op.Path: stages.AtStage(op.Path, stage)}
}

// mergeAgain returns the file as a merge leaves it on disk. `git checkout --merge`
// would refuse one that a side lacks, and forget a change of mode.
func (op Unresolve) mergeAgain(ctx context.Context, site *Site, stages git.Index) (git.Tree, error) {
	var trees []git.Hash
	for _, stage := range []int{conflict.BaseStage, conflict.OursStage, conflict.TheirsStage} {
		tree, err := site.scratch.EditTree(ctx, "", git.Selection{Entries: op.side(stages, stage).Index()})
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	merged, err := site.scratch.MergeTrees(ctx, trees[0], trees[1], trees[2])
	if err != nil {
		return nil, err
	}
	files, err := site.scratch.Tree(ctx, merged.Tree)
	return git.Tree{op.Path: files[op.Path]}, err
}

// lostWork lists what writing the file destroys, on disk or in the index, that
// taking a side again would not bring back.
func (op Unresolve) lostWork(ctx context.Context, site *Site, stages git.Index, file git.Tree) ([]git.Path, error) {
	ours, theirs := op.side(stages, conflict.OursStage), op.side(stages, conflict.TheirsStage)
	victims, err := site.inTheWay(file.Paths(), file)
	if err != nil {
		return nil, err
	}
	lost, err := site.uncommitted(ctx, victims, ours, theirs)
	staged := site.Index.Staged(op.Path).ID
	if staged != "" && staged != ours[op.Path].ID && staged != theirs[op.Path].ID {
		lost = append(lost, op.Path)
	}
	return sorted(lost), err
}
