package ops

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

const noteDriverSkipped message.Key = "note.driver_skipped"

// Prepared is an operation pinned to the state that it was prepared in.
type Prepared struct {
	Preview plan.Preview
	// Scope is saved whole before the run, and bounds what an undo may touch.
	Scope recovery.Scope
	// Inputs are the paths that the run will read or write. A change to the
	// bytes or the index entry of one makes the plan stale.
	Inputs []git.Path
	// Undoes is the journal entry that the run takes back, and Continues the one
	// that it is a step of, if any.
	Undoes, Continues recovery.ID
	// Push, if set, is sent first, while the queue is free for others.
	Push *write.Push
	// Transfer, if set, is any other work with a server.
	Transfer func(context.Context, *write.Writer, write.Connection) error
	Run      step

	// ignored are those of a removed worktree's overwrites that git ignores.
	ignored []git.Path
	// forecast is what the result is compared with.
	forecast forecast
	// also is anything else whose change makes the plan stale.
	also any
	// patch compares one of the preview's files before and after.
	patch func(context.Context, git.Change) ([]byte, error)

	site   *Site
	inputs disk.Listing
}

type step = func(context.Context, *write.Writer) error

func running(commands ...write.Command) step {
	return func(ctx context.Context, w *write.Writer) error { return w.Run(ctx, commands...) }
}

// inOrder stops at the first step that fails.
func inOrder(steps ...step) step {
	return func(ctx context.Context, w *write.Writer) error {
		for _, next := range steps {
			if err := next(ctx, w); err != nil {
				return err
			}
		}
		return nil
	}
}

// seal digests all that a person approves: the place, the preview, and the exact
// content of the inputs.
func (p *Prepared) seal(s *Site) (err error) {
	p.site = s
	if s.scratch.SkippedMergeDriver() {
		p.Preview.Warn(noteDriverSkipped.With())
	}
	p.Preview.Destructive = p.Preview.Destructive || p.Preview.Dropped+p.Preview.Rewritten+len(p.Preview.Overwrites) > 0

	// The graphs follow from the ids, except for labels of unrelated branches,
	// which someone in another worktree may move at any time.
	preview := p.Preview
	preview.Before, preview.After = nil, nil
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode([]any{s.Head, s.Stop, s.Repo.MergeHeads(), s.Pending, p.Undoes, p.also, preview}); err != nil {
		return err
	}
	if p.inputs, err = disk.Scan(s.Repo.Root(), p.Inputs, nil); err != nil {
		return err
	}
	for _, path := range sorted(p.Inputs) {
		entry := p.inputs[path]
		var content git.Hash
		if entry.Kind == disk.File {
			if content, err = disk.Hash(s.Repo.Root(), path, s.Repo.ObjectFormat()); err != nil {
				return err
			}
		}
		digest.Write(fmt.Appendf(nil, "%q %v %s %o %q %s\n", path, s.Index[path], entry.Kind, entry.Perm, entry.Target, content))
	}
	p.Preview.Fingerprint = hex.EncodeToString(digest.Sum(nil))
	return nil
}

// Entry is what the journal is to say of the operation.
func (p *Prepared) Entry(by plan.Proposer) recovery.Entry {
	var pushes []write.Push
	if p.Push != nil {
		pushes = append(pushes, *p.Push)
	}
	return recovery.Entry{
		Action:    string(p.Preview.Action),
		Title:     p.Preview.Title,
		Origin:    string(by.Origin),
		Client:    by.Client,
		Undoes:    p.Undoes,
		Continues: p.Continues,
		Scope:     p.Scope,
		Pushes:    pushes,
	}
}

// CheckInputs fails if an input was written after it was prepared. Saving a
// point takes time, and an edit made meanwhile may not be in it.
func (p *Prepared) CheckInputs() error {
	now, err := disk.Scan(p.site.Repo.Root(), p.Inputs, nil)
	for _, path := range p.Inputs {
		if err == nil && now[path] != p.inputs[path] {
			return recovery.ErrChangedMeanwhile.With("path", path)
		}
	}
	return err
}

// Patch compares one of the preview's files before and after.
func (p *Prepared) Patch(ctx context.Context, file git.Change) ([]byte, error) {
	if p.patch == nil {
		return nil, git.ErrNotChanged.With("path", file.Path)
	}
	return p.patch(ctx, file)
}

// Close discards what was computed for the preview.
func (p *Prepared) Close() { p.site.scratch.Close() }
