// Package take applies a part of what a review shows to a worktree, forwards or backwards.
package take

import (
	"cmp"
	"context"
	"io"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/recovery"
	"belay/backend/review"
	"belay/backend/view/compare"
	"belay/backend/view/diff"
)

// Reasons to refuse some changes.
const (
	ErrNotAFile fault.Code = "take_not_a_file"
	ErrGone     fault.Code = "take_gone"
	ErrMovedOn  fault.Code = "revert_moved_on"
)

const (
	titleTake   message.Key = "title.take"
	titleRevert message.Key = "title.revert_changes"
)

// Take makes changes that a review shows in this worktree's files too, and Revert takes them back.
// Both merge with what the files hold now, and stage nothing.
var (
	Take   = ops.Declare(ops.Declaration{Action: "changes_take"}, prepareTake)
	Revert = ops.Declare(ops.Declaration{Action: "changes_revert"}, prepareRevert)
)

// Args are those of [Take] and [Revert].
type Args struct {
	Parts []Part `json:"parts" arg:"limits,user" help:"each file, with the two versions that were compared"`
}

// Part is one file's change, or some lines of it.
type Part struct {
	Path         git.Path   `json:"path"`
	OriginalPath git.Path   `json:"originalPath,omitempty"`
	Old          git.Object `json:"old"`
	New          git.Object `json:"new"`
	// Removed are numbers in the old version, and Added in the new. With neither, all of it is meant.
	Removed []int `json:"removed,omitempty"`
	Added   []int `json:"added,omitempty"`
}

func (p Part) oldPath() git.Path { return cmp.Or(p.OriginalPath, p.Path) }

// edit is some files before and after.
type edit struct{ before, after git.Tree }

func prepareTake(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	application, err := planEdit(ctx, s, args.Parts, func(e edit, part Part, script *diff.Script) error {
		e.before[part.oldPath()] = part.Old
		if script == nil {
			e.after[part.Path] = part.New
			return nil
		}
		id, err := s.Scratch.Blob(script.Apply(part.Removed, part.Added))
		e.after[part.oldPath()] = git.Object{Mode: cmp.Or(part.Old.Mode, part.New.Mode), ID: id}
		return err
	})
	if err != nil {
		return nil, err
	}
	p, err := begin(ctx, s, application, titleTake, args.Parts)
	if err != nil {
		return nil, err
	}
	undone, err := undoneEdits(ctx, s, application)
	p.Preview.Overwrites = pathlist.Union(p.Preview.Overwrites, undone)
	return p, err
}

func prepareRevert(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	application, err := planEdit(ctx, s, args.Parts, func(e edit, part Part, script *diff.Script) error {
		e.before[part.Path] = part.New
		if script == nil {
			e.after[part.oldPath()] = part.Old
			return nil
		}
		id, err := s.Scratch.Blob(script.Revert(part.Removed, part.Added))
		e.after[part.Path] = git.Object{Mode: cmp.Or(part.New.Mode, part.Old.Mode), ID: id}
		return err
	})
	if err != nil {
		return nil, err
	}
	// An agent that is at work there must not come upon conflict markers.
	if conflicts := application.Work.ConflictedPaths(); len(conflicts) > 0 {
		return nil, ErrMovedOn.With("path", conflicts[0])
	}
	p, err := begin(ctx, s, application, titleRevert, args.Parts)
	if err != nil {
		return nil, err
	}
	uncommitted, err := uncommittedAmong(ctx, s, application.Paths())
	p.Preview.Overwrites = pathlist.Union(p.Preview.Overwrites, uncommitted)
	return p, err
}

// planEdit has add put each part into an edit. The script is nil for a whole file.
func planEdit(ctx context.Context, s *state.State, parts []Part, add func(edit, Part, *diff.Script) error) (*setaside.Application, error) {
	if err := s.CheckResolved(); err != nil {
		return nil, err
	}
	if err := gather(ctx, s, parts); err != nil {
		return nil, err
	}
	e := edit{before: git.Tree{}, after: git.Tree{}}
	for _, part := range parts {
		var script *diff.Script
		if len(part.Removed)+len(part.Added) > 0 {
			lines, err := compare.Versions{Old: part.Old, New: part.New}.Script(ctx, s.Scratch, part.Path)
			if err != nil {
				return nil, err
			}
			script = &lines
		}
		if err := add(e, part, script); err != nil {
			return nil, err
		}
	}
	before, err := s.Scratch.EditTree(ctx, "", git.Selection{Entries: e.before.Index()})
	if err != nil {
		return nil, err
	}
	after, err := s.Scratch.EditTree(ctx, "", git.Selection{Entries: e.after.Index()})
	if err != nil {
		return nil, err
	}
	return setaside.Plan(ctx, s, recovery.Bundle{Base: before, Staged: before, Work: after})
}

// gather copies the versions that only a review has into the scratch area.
func gather(ctx context.Context, s *state.State, parts []Part) error {
	var ids []git.Hash
	for _, part := range parts {
		for _, version := range []git.Object{part.Old, part.New} {
			if version.ID == "" {
				continue
			}
			if !version.IsFile() || version.Mode == "" || !part.Path.IsInWorktree() || !part.oldPath().IsInWorktree() {
				return ErrNotAFile.With("path", part.Path)
			}
			ids = append(ids, version.ID)
		}
	}
	stored, err := s.Repo.Sizes(ctx, ids)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(ids, func(id git.Hash) bool {
		_, isStored := stored[id]
		return isStored
	})
	err = review.Objects(s.Repo, s.Points).EachBlob(ctx, missing, func(_ int, blob io.Reader) error {
		content, err := io.ReadAll(blob)
		if err == nil {
			_, err = s.Scratch.Blob(content)
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		return ErrGone.With().Detailed(err.Error())
	}
	return err
}

func begin(ctx context.Context, s *state.State, application *setaside.Application, title message.Key, parts []Part) (*ops.Prepared, error) {
	if len(application.Paths()) == 0 {
		return nil, ops.ErrNothingToDo
	}
	paths := make([]git.Path, len(parts))
	for i, part := range parts {
		paths[i] = part.Path
	}
	p := ops.Begin(s)
	p.Preview.Title = pathlist.Sentence(title, paths)
	p.Also = application.Work.Tree
	p.Run = func(ctx context.Context, w *write.Writer) error {
		return application.ApplyStash(context.WithoutCancel(ctx), w, "")
	}
	return p, p.DescribeApplication(ctx, application)
}
