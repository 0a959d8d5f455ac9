package ops

import (
	"context"
	"io"
	"regexp"

	"belay/backend/git"
	"belay/backend/ops/state"
	"belay/backend/platform/disk"
)

// ShowChanges makes the preview's files those that differ between two commits or trees.
func (p *Prepared) ShowChanges(ctx context.Context, from, to git.Hash) (err error) {
	scratch := p.state.Scratch
	if to == "" {
		to = scratch.ObjectFormat().EmptyTree()
	}
	p.patch = func(ctx context.Context, file git.Change) ([]byte, error) {
		patch, err := scratch.Patch(ctx, git.PatchRequest{File: file, From: from, To: to, MaxBytes: git.MaxShownPatch})
		return standInLabel.ReplaceAll(patch, []byte("$1")), err
	}
	p.Preview.Files, err = scratch.ChangedFiles(ctx, from, to)
	return err
}

// standInLabel matches a predicted conflict marker, which names a commit that
// exists only in the scratch area.
var standInLabel = regexp.MustCompile(`(?m)^(\+[<|>]{7,}) [0-9a-f]{40,64}`)

// Form is the form in which a replacement holds its files.
type Form bool

// Raw bytes are as on disk. Stored ones have been through git's filters.
const (
	Raw    Form = true
	Stored Form = false
)

// ShowReplacements makes the preview's files those of next, compared with the worktree's.
// These are read only if their patch is asked for.
func (p *Prepared) ShowReplacements(next git.Tree, form Form) error {
	s := p.state
	now, err := s.Scan(next.Paths(), nil)
	if err != nil {
		return err
	}
	for _, path := range next.Paths() {
		had := now[path].Kind.HasContent()
		has := next[path].IsFile()
		switch {
		case had && has:
			p.Preview.Files = append(p.Preview.Files, git.FileChange{Path: path, Kind: git.Modified})
		case had:
			p.Preview.Files = append(p.Preview.Files, git.FileChange{Path: path, Kind: git.Deleted})
		case has:
			p.Preview.Files = append(p.Preview.Files, git.FileChange{Path: path, Kind: git.Added})
		}
	}
	p.patch = func(ctx context.Context, file git.Change) ([]byte, error) {
		inWorktree, err := selectFile(s, file.Path, now[file.Path], form)
		if err != nil {
			return nil, err
		}
		from, err := s.EditTree(ctx, "", inWorktree)
		if err != nil {
			return nil, err
		}
		to, err := s.EditTree(ctx, "", git.Selection{Entries: git.Tree{file.Path: next[file.Path]}.Index()})
		if err != nil {
			return nil, err
		}
		return s.Scratch.Patch(ctx, git.PatchRequest{File: file, From: from, To: to, MaxBytes: git.MaxShownPatch})
	}
	return nil
}

func selectFile(s *state.State, path git.Path, entry disk.Entry, form Form) (git.Selection, error) {
	switch {
	case !entry.Kind.HasContent():
		return git.Selection{}, nil
	case entry.Stamp.Size > git.MaxShownPatch:
		return git.Selection{}, git.ErrOutputTooLarge.With("command", "diff", "limit", git.MaxShownPatch)
	case form == Stored, entry.Kind == disk.Link:
		return git.Selection{Files: []git.Path{path}}, nil
	}
	file, _, err := disk.Open(s.Repo.Root(), path)
	if err != nil {
		return git.Selection{}, err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return git.Selection{}, err
	}
	id, err := s.Scratch.Blob(content)
	return git.Selection{Entries: git.Tree{path: {Mode: git.FileMode(entry.Perm), ID: id}}.Index()}, err
}

// Find returns the operation, or the one of its steps, whose preview has a fingerprint.
// It returns nil if there is none.
func (p *Prepared) Find(fingerprint string) *Prepared {
	if p.Preview.Fingerprint == fingerprint {
		return p
	}
	for _, part := range p.parts {
		if found := part.Find(fingerprint); found != nil {
			return found
		}
	}
	return nil
}

// Patch compares one of the preview's files before and after.
func (p *Prepared) Patch(ctx context.Context, file git.Change) ([]byte, error) {
	if p.patch == nil {
		return nil, git.ErrNotChanged.With("path", file.Path)
	}
	return p.patch(ctx, file)
}
