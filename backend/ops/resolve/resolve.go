// Package resolve holds the operations on one conflicted file.
package resolve

import (
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/recovery"
	"belay/backend/view/conflict"
)

// ErrNoResolution refuses a request that does not say what to take.
const ErrNoResolution fault.Code = "no_resolution"

const (
	titleResolve       message.Key = "title.resolve"
	noteMarkersLeft    message.Key = "note.markers_left"
	noteFolderReplaced message.Key = "note.folder_replaced"
)

// Resolve settles the conflict in one file.
var Resolve = ops.Declare(ops.Declaration{Action: "resolve", AtStop: true}, prepareResolve)

// Args are those of [Resolve].
type Args struct {
	Path       git.Path   `json:"path" arg:"limits,operand" help:"the file"`
	Resolution Resolution `json:"resolution" help:"what it is to become"`
}

// Resolution settles one conflict.
type Resolution struct {
	Take Take `json:"take"`
	// Text is the result, with line feeds for line endings. Encoding is the one
	// that the user chose, if any, and Seen the file that the text was made from.
	Text     string   `json:"text,omitempty"`
	Encoding string   `json:"encoding,omitempty"`
	Seen     git.Hash `json:"seen,omitempty"`
}

// Take says what a conflicted file is to become.
type Take string

// The choices. Taking a side that has no such file deletes it.
const (
	TakeOurs   Take = "ours"
	TakeTheirs Take = "theirs"
	TakeFile   Take = "file"
	TakeText   Take = "text"
)

func prepareResolve(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	if args.Resolution.Take == "" {
		return nil, ErrNoResolution
	}
	file, err := conflict.Read(ctx, s.Repo, args.Path, args.Resolution.Encoding)
	if err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	p.Preview.Title = titleResolve.With("path", args.Path)
	p.Scope.Paths = []git.Path{args.Path}
	stage := git.Selection{Files: []git.Path{args.Path}}

	switch args.Resolution.Take {
	case TakeOurs:
		stage, err = takeSide(ctx, s, p, args.Path, conflict.OursStage)
	case TakeTheirs:
		stage, err = takeSide(ctx, s, p, args.Path, conflict.TheirsStage)
	case TakeText:
		var content []byte
		content, err = file.Bytes(args.Resolution.Text, args.Resolution.Seen)
		p.Run = func(_ context.Context, w *write.Writer) error { return w.ReplaceFile(args.Path, content) }
	case TakeFile:
		if file.HasBlocks() {
			p.Preview.Warn(noteMarkersLeft.With("path", args.Path))
		}
	default:
		err = ErrNoResolution
	}
	if err != nil {
		return nil, err
	}

	p.Inputs = p.Scope.Paths
	unsettled := pathlist.Without(s.Conflicts(), pathlist.Union(stage.Files, stage.Entries.Paths()))
	staging := func(ctx context.Context, w *write.Writer) error { return w.Stage(ctx, stage) }
	if applied := s.ApplyConflict(); applied != nil {
		staging = leaveUncommitted(s, applied, unsettled)
	}
	p.Run = ops.InOrder(p.Run, staging)
	if s.Stop.Operation == "" && len(unsettled) == 0 {
		if err := p.ThenBringBack(ctx, s.Pending.SetAside); err != nil {
			return nil, err
		}
	}
	return p, p.JoinStop()
}

func takeSide(ctx context.Context, s *state.State, p *ops.Prepared, path git.Path, stage int) (git.Selection, error) {
	taken := s.Index.AtStage(path, stage)
	files := git.Tree{path: taken}
	clash, err := conflict.Clash(ctx, s.Repo, path)
	if err != nil {
		return git.Selection{}, err
	}
	if clash != "" {
		p.Preview.Title = titleResolve.With("path", clash)
	}
	var folder git.Tree
	if clash != "" && taken.ID != "" {
		// On its own side the file has the name that the folder now has.
		files = git.Tree{path: {}, clash: taken}
		if folder, err = clearFolder(s, p, clash, files); err != nil {
			return git.Selection{}, err
		}
	}

	inTheWay, err := s.InTheWay(files.Paths(), files)
	if err != nil {
		return git.Selection{}, err
	}
	lost, err := s.Differing(ctx, pathlist.Without(inTheWay, []git.Path{path}), folder)
	p.Scope.Paths = pathlist.Union(files.Paths(), inTheWay)
	p.Preview.Overwrites = pathlist.Union(lost)
	p.Preview.Commands = []string{write.PutFilesCommand}
	p.Run = func(ctx context.Context, w *write.Writer) error { return w.PutFiles(ctx, files) }
	return git.Selection{Entries: files.Index()}, err
}

// clearFolder adds the removal of a folder's tracked files to edits, and shows the
// result. It returns those files as they are staged.
func clearFolder(s *state.State, p *ops.Prepared, folder git.Path, edits git.Tree) (git.Tree, error) {
	staged := git.Tree{}
	for path := range s.Index {
		if strings.HasPrefix(string(path), string(folder)+"/") {
			staged[path] = s.Index.Staged(path)
			edits[path] = git.Object{}
		}
	}
	p.Preview.Warn(noteFolderReplaced.With("path", folder))
	return staged, p.ShowReplacements(edits, ops.Stored)
}

// leaveUncommitted stages only what was staged before the work was put away, for
// each conflict but the unsettled ones.
func leaveUncommitted(s *state.State, applied *recovery.ApplyConflict, unsettled []git.Path) ops.Run {
	return func(ctx context.Context, w *write.Writer) error {
		wanted := git.Index{}
		for _, path := range pathlist.Without(s.Conflicts(), unsettled) {
			wanted[path] = applied.Index[path]
		}
		if err := s.ImportObjects(ctx, w, setaside.BlobsOf(wanted)...); err != nil {
			return err
		}
		if err := w.SetIndexEntries(ctx, wanted); err != nil || len(unsettled) > 0 {
			return err
		}
		pending := s.Pending
		pending.Conflict = nil
		return s.Points.Pending.Write(pending)
	}
}
