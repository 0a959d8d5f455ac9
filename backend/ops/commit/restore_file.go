package commit

import (
	"context"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
)

// Reasons not to restore a file.
const (
	ErrNotInCommit fault.Code = "file_not_in_commit"
	ErrSameAlready fault.Code = "file_same_already"
)

const titleRestoreFile message.Key = "title.restore_file"

// RestoreFile makes one file as a commit has it, on disk and in the index.
var RestoreFile = ops.Declare(ops.Declaration{Action: "file_restore", InPlans: true}, prepareRestoreFile)

// RestoreFileArgs are those of [RestoreFile].
type RestoreFileArgs struct {
	Target string   `json:"target" help:"the commit or branch, such as HEAD~2"`
	Path   git.Path `json:"path" arg:"limits" help:"the file"`
}

func prepareRestoreFile(ctx context.Context, s *state.State, args RestoreFileArgs) (*ops.Prepared, error) {
	source, err := s.Resolve(ctx, args.Target)
	if err != nil {
		return nil, err
	}
	if args.Path == "" {
		return nil, ErrNoFiles
	}
	if err := s.CheckResolved(); err != nil {
		return nil, err
	}
	found, err := s.Scratch.TreeAt(ctx, source.ID, []git.Path{args.Path})
	if err != nil {
		return nil, err
	}
	if !found[args.Path].IsFile() {
		return nil, ErrNotInCommit.With("path", args.Path, "subject", source.Subject)
	}

	wanted := state.Base{Tree: git.Tree{args.Path: found[args.Path]}}
	inTheWay, err := s.InTheWay(wanted.Tree.Paths(), wanted.Tree)
	if err != nil {
		return nil, err
	}
	differing, err := s.Differing(ctx, inTheWay, wanted.Tree)
	if err != nil {
		return nil, err
	}
	if len(inTheWay) > 0 && len(differing) == 0 && s.Index.Staged(args.Path) == found[args.Path] {
		return nil, ErrSameAlready.With("path", args.Path, "subject", source.Subject)
	}
	paths := pathlist.Union(wanted.Tree.Paths(), inTheWay)
	files := wanted.At(paths)
	lostFiles, err := s.Differing(ctx, differing, s.Tree)
	if err != nil {
		return nil, err
	}
	lostStaged, err := s.LostFromIndex(ctx, files.Index(), git.NewPathSet(paths))
	if err != nil {
		return nil, err
	}

	p := ops.Begin(s)
	p.Preview.Title = titleRestoreFile.With("path", args.Path, "subject", source.Subject)
	p.Preview.Target = source.ID
	p.Preview.Overwrites = pathlist.Union(lostFiles, lostStaged)
	p.PinIfRelative(args.Target)
	addCheckOut(p, wanted, paths)
	return p, p.ShowReplacements(files, ops.Stored)
}
