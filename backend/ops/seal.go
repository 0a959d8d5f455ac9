package ops

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

const noteDriverSkipped message.Key = "note.driver_skipped"

// seal completes the preview, and digests all that a person approves: the place, the
// preview, and the exact content of the inputs.
func (p *Prepared) seal(ctx context.Context) error {
	s := p.state
	if len(p.Steps) == 0 {
		if s.Scratch.SkippedMergeDriver() {
			p.Preview.Warn(noteDriverSkipped.With())
		}
		if err := p.showRefUpdates(ctx); err != nil {
			return err
		}
	}
	p.Preview.Switches = p.Head.Branch != s.Head.Branch
	if p.Preview.Dropped+p.Preview.Rewritten+len(p.Preview.Overwrites) > 0 {
		p.Preview.Destructive = true
	}

	// A point has each file under one name, and undoing it must find that in scope.
	p.Scope.Paths = append(slices.Clip(p.Scope.Paths), s.Spellings(p.Scope.Paths)...)

	files, err := disk.Scan(s.Repo.Root(), p.Inputs, nil)
	if err != nil {
		return err
	}
	p.basis = Basis{repo: s.Repo, head: s.Head, refs: s.Refs, indexTime: s.IndexTime, paths: p.Inputs, files: files}
	p.basis.isPartial = p.Elsewhere != nil || slices.ContainsFunc(p.parts, func(part *Prepared) bool { return part.basis.isPartial })

	// The graphs follow from the ids, except for labels of unrelated branches,
	// which someone in another worktree may move at any time.
	preview := p.Preview
	preview.Before = nil
	preview.After = nil
	preview.Steps = nil
	facts := []any{s.Head, s.Stop, s.MergeHeads, s.Pending, p.Undoes, p.Also, p.Elsewhere, preview}
	for _, part := range p.parts {
		facts = append(facts, part.Preview.Fingerprint)
	}
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode(facts); err != nil {
		return err
	}
	// A plan's inputs are those of its steps, whose digests have them already.
	if len(p.Steps) == 0 {
		if err := p.digestInputs(digest); err != nil {
			return err
		}
	}
	p.Preview.Fingerprint = hex.EncodeToString(digest.Sum(nil))
	return nil
}

func (p *Prepared) digestInputs(digest io.Writer) (err error) {
	s := p.state
	for _, path := range pathlist.Union(p.Inputs) {
		entry := p.basis.files[path]
		var content git.Hash
		if entry.Kind == disk.File {
			if content, err = disk.Hash(s.Repo.Root(), path, s.Repo.ObjectFormat()); err != nil {
				return err
			}
		}
		fmt.Fprintf(digest, "%q %v %s %o %q %s\n", path, s.Index[path], entry.Kind, entry.Perm, entry.Target, content)
	}
	return nil
}

// CheckInputs fails if an input was written after it was prepared. Saving a
// point takes time, and an edit made meanwhile may not be in it.
func (p *Prepared) CheckInputs() error {
	now, err := disk.Scan(p.state.Repo.Root(), p.Inputs, nil)
	if err != nil {
		return err
	}
	for _, path := range p.Inputs {
		if now[path] != p.basis.files[path] {
			return recovery.ErrChangedMeanwhile.With("path", path)
		}
	}
	return nil
}

// Basis is a quick look at what an operation was prepared from. While it holds,
// preparing the operation again is not worth the time.
type Basis struct {
	repo      *git.Repository
	head      git.Head
	refs      git.Refs
	indexTime time.Time
	paths     []git.Path
	files     disk.Listing
	// isPartial is set if it also rests on another worktree, of which no quick look tells.
	isPartial bool
}

// Basis outlasts the operation's Close.
func (p *Prepared) Basis() Basis { return p.basis }

// Holds reports whether HEAD, the refs, the index and the operation's inputs are as they were.
func (b Basis) Holds(ctx context.Context) bool {
	head, headErr := b.repo.Head(ctx)
	refs, refsErr := b.repo.Refs(ctx)
	files, filesErr := disk.Scan(b.repo.Root(), b.paths, nil)
	if b.isPartial || headErr != nil || refsErr != nil || filesErr != nil {
		return false
	}
	return head == b.head && slices.Equal(refs, b.refs) && maps.Equal(files, b.files) && state.IndexTime(b.repo).Equal(b.indexTime)
}
