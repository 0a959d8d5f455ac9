package ops

import (
	"context"
	"io"
	"regexp"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/platform/disk"
	"belay/backend/platform/sensitive"
)

// showChanges makes the preview's files those that differ between two commits or
// trees.
func (s *Site) showChanges(ctx context.Context, p *Prepared, from, to git.Hash) (err error) {
	if to == "" {
		to = s.Repo.ObjectFormat().EmptyTree()
	}
	p.Preview.Files, err = s.scratch.ChangedFiles(ctx, from, to)
	p.patch = func(ctx context.Context, file git.Change) ([]byte, error) {
		patch, err := s.scratch.Patch(ctx, git.PatchRequest{File: file, From: from, To: to, MaxBytes: git.MaxShownPatch})
		return standInLabel.ReplaceAll(patch, []byte("$1")), err
	}
	return err
}

// standInLabel matches a predicted conflict marker, which names a commit that
// exists only in the scratch area.
var standInLabel = regexp.MustCompile(`(?m)^(\+[<|>]{7,}) [0-9a-f]{40,64}`)

// showReplacements is [Site.showChanges] from the files on disk, which are read
// only if their patch is asked for. With raw, no filter applies to them.
func (s *Site) showReplacements(p *Prepared, now disk.Listing, next git.Tree, raw bool) {
	for _, path := range next.Paths() {
		switch had, has := now[path].Kind.HasContent(), next[path].IsFile(); {
		case had && has:
			p.Preview.Files = append(p.Preview.Files, git.FileChange{Path: path, Kind: git.Modified})
		case had:
			p.Preview.Files = append(p.Preview.Files, git.FileChange{Path: path, Kind: git.Deleted})
		case has:
			p.Preview.Files = append(p.Preview.Files, git.FileChange{Path: path, Kind: git.Added})
		}
	}
	p.patch = func(ctx context.Context, file git.Change) ([]byte, error) {
		onDisk, err := s.selectFile(file.Path, now[file.Path], raw)
		if err != nil {
			return nil, err
		}
		from, err := s.scratch.EditTree(ctx, "", onDisk)
		if err != nil {
			return nil, err
		}
		to, err := s.scratch.EditTree(ctx, "", git.Selection{Entries: git.Tree{file.Path: next[file.Path]}.Index()})
		if err != nil {
			return nil, err
		}
		return s.scratch.Patch(ctx, git.PatchRequest{File: file, From: from, To: to, MaxBytes: git.MaxShownPatch})
	}
}

func (s *Site) selectFile(path git.Path, entry disk.Entry, raw bool) (git.Selection, error) {
	switch {
	case !entry.Kind.HasContent():
		return git.Selection{}, nil
	case entry.Stamp.Size > git.MaxShownPatch:
		return git.Selection{}, git.ErrOutputTooLarge.With("command", "diff", "limit", git.MaxShownPatch)
	case !raw || entry.Kind == disk.Link:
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
	id, err := s.scratch.Blob(content)
	return git.Selection{Entries: git.Tree{path: {Mode: git.FileMode(entry.Perm), ID: id}}.Index()}, err
}

// warnOfSecrets names the files among paths that may hold credentials.
func warnOfSecrets(preview *plan.Preview, note message.Key, paths []git.Path) {
	if preview.Secrets = sorted(where(paths, sensitive.IsSecret)); len(preview.Secrets) > 0 {
		preview.Warn(about(note, preview.Secrets))
	}
}
