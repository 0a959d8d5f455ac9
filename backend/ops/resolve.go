package ops

import (
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/platform/disk"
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
type Resolve struct {
	Path       git.Path
	Resolution *plan.Resolution
}

// Prepare implements [Operation].
func (op Resolve) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if op.Resolution == nil {
		return nil, ErrNoResolution
	}
	file, err := conflict.Read(ctx, site.Repo, op.Path, op.Resolution.Encoding)
	if err != nil {
		return nil, err
	}
	p := site.begin()
	p.Preview.Title, p.Scope.Paths = titleResolve.With("path", op.Path), []git.Path{op.Path}
	stage := git.Selection{Files: []git.Path{op.Path}}

	switch op.Resolution.Take {
	case plan.TakeOurs:
		stage, err = op.takeSide(ctx, site, p, conflict.OursStage)
	case plan.TakeTheirs:
		stage, err = op.takeSide(ctx, site, p, conflict.TheirsStage)
	case plan.TakeText:
		var content []byte
		content, err = file.Bytes(op.Resolution.Text, op.Resolution.Seen)
		p.Run = func(_ context.Context, w *write.Writer) error { return w.ReplaceFile(op.Path, content) }
	case plan.TakeFile:
		if file.HasBlocks() {
			p.Preview.Warn(noteMarkersLeft.With("path", op.Path))
		}
	default:
		err = ErrNoResolution
	}
	if err != nil {
		return nil, err
	}

	p.Inputs = p.Scope.Paths
	unsettled := without(site.conflicts(), sorted(stage.Files, stage.Entries.Paths()))
	staging := func(ctx context.Context, w *write.Writer) error { return w.Stage(ctx, stage) }
	if landing := site.landingInProgress(); landing != nil {
		staging = leaveUncommitted(site, landing, unsettled)
	}
	p.Run = inOrder(p.Run, staging)
	if site.Stop.Operation == "" && len(unsettled) == 0 {
		if err := site.thenBringBack(ctx, p, site.Pending.SetAside); err != nil {
			return nil, err
		}
	}
	return p, site.asStep(p)
}

func (op Resolve) takeSide(ctx context.Context, site *Site, p *Prepared, stage int) (git.Selection, error) {
	taken := site.Index.AtStage(op.Path, stage)
	files := git.Tree{op.Path: taken}
	clash, err := conflict.Clash(ctx, site.Repo, op.Path)
	if err != nil {
		return git.Selection{}, err
	}
	if clash != "" {
		p.Preview.Title = titleResolve.With("path", clash)
	}
	var folder git.Tree
	if clash != "" && taken.ID != "" {
		// On its own side the file has the name that the folder now has.
		files = git.Tree{op.Path: {}, clash: taken}
		if folder, err = clearFolder(site, p, clash, files); err != nil {
			return git.Selection{}, err
		}
	}

	victims, err := site.inTheWay(files.Paths(), files)
	if err != nil {
		return git.Selection{}, err
	}
	lost, err := site.uncommitted(ctx, without(victims, []git.Path{op.Path}), folder)
	p.Scope.Paths = sorted(files.Paths(), victims)
	p.Preview.Overwrites = sorted(lost)
	p.Preview.Commands = []string{write.PutFilesCommand}
	p.Run = func(ctx context.Context, w *write.Writer) error { return w.PutFiles(ctx, files) }
	return git.Selection{Entries: files.Index()}, err
}

// clearFolder adds the removal of a folder's tracked files to edits, and shows the
// result. It returns those files as they are staged.
func clearFolder(site *Site, p *Prepared, folder git.Path, edits git.Tree) (git.Tree, error) {
	staged := git.Tree{}
	for path := range site.Index {
		if strings.HasPrefix(string(path), string(folder)+"/") {
			staged[path] = site.Index.Staged(path)
			edits[path] = git.Object{}
		}
	}
	listing, err := disk.Scan(site.Repo.Root(), edits.Paths(), nil)
	site.showReplacements(p, listing, edits, false)
	p.Preview.Warn(noteFolderReplaced.With("path", folder))
	return staged, err
}

// leaveUncommitted stages only what was staged before the work was put away, for
// each conflict but the unsettled ones.
func leaveUncommitted(site *Site, landing *recovery.ApplyConflict, unsettled []git.Path) step {
	return func(ctx context.Context, w *write.Writer) error {
		wanted := git.Index{}
		for _, path := range without(site.conflicts(), unsettled) {
			wanted[path] = landing.Index[path]
		}
		if err := site.importObjects(ctx, w, blobsOf(wanted)...); err != nil {
			return err
		}
		if err := w.SetIndexEntries(ctx, wanted); err != nil || len(unsettled) > 0 {
			return err
		}
		return site.Points.Pending.Write(recovery.Pending{SetAside: site.Pending.SetAside})
	}
}
