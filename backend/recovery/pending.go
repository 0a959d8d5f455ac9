package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/sys/atomicwriter"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/platform/disk"
)

// pendingFile lies beside MERGE_HEAD and is saved and restored with it. Like it,
// it names in plain text each object that it needs.
const pendingFile = "BELAY_PENDING"

// pendingVersion 2 adds [Pending.Plan]. A record of version 1 reads as one that has none.
const pendingVersion = 2

// Pending is what Belay has still to finish in a worktree.
type Pending struct {
	Version int `json:"version"`
	// SetAside comes back in this order.
	SetAside []SetAside     `json:"setAside,omitempty"`
	Conflict *ApplyConflict `json:"landing,omitempty"`
	Plan     *PausedPlan    `json:"plan,omitempty"`
}

// Bundle is uncommitted work as three trees: what it was based on, what was
// staged, and what was on disk.
type Bundle struct {
	Base   git.Hash `json:"base"`
	Staged git.Hash `json:"staged"`
	Work   git.Hash `json:"work"`
}

// SetAside is uncommitted work that was moved out of an operation's way.
type SetAside struct {
	// For is the operation's title, and Branch the one that it ends on.
	For    message.Message `json:"for"`
	Branch git.RefName     `json:"branch,omitempty"`
	// Bundle is for a merge, where the operation has changed the same file.
	Bundle Bundle `json:"bundle"`
	// Index has a key for every path. It and Files are exact, for all the others.
	Index git.Index                       `json:"index"`
	Files git.Map[git.Path, setAsideFile] `json:"files"`
}

type setAsideFile struct {
	Kind    disk.Kind   `json:"kind"`
	Perm    fs.FileMode `json:"perm"`
	Content git.RawText `json:"content,omitempty"`
}

// HasFile reports whether there was a file or a link at path.
func (work SetAside) HasFile(path git.Path) bool { return work.Files[path].Kind.HasContent() }

// ApplyConflict describes conflicts between uncommitted work and what it was applied to.
type ApplyConflict struct {
	Head git.Hash `json:"head"`
	// Stash is the stash that was applied, or empty for work that was set aside.
	Stash git.Hash `json:"stash,omitempty"`
	// Index is what each conflicted path is to have staged once it is resolved.
	Index git.Index `json:"index"`
}

// ConflictAt returns nil unless the given conflicts are those of [Pending.Conflict]. The
// user may have resolved them in a terminal, and met others since.
func (p Pending) ConflictAt(head git.Hash, stop git.Stop, conflicts []git.Path) *ApplyConflict {
	if p.Conflict == nil || p.Conflict.Head != head || stop.Operation != "" || len(conflicts) == 0 {
		return nil
	}
	for _, path := range conflicts {
		if _, isKnown := p.Conflict.Index[path]; !isKnown {
			return nil
		}
	}
	return p.Conflict
}

// Pending reads the worktree's record, which is empty if there is none.
func (s *Store) Pending() (pending Pending, err error) {
	file := filepath.Join(s.repo.GitDir(), pendingFile)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Pending{}, nil
	}
	return decode[Pending](file, content, err, pendingVersion)
}

// SetPending replaces the worktree's record. The caller holds the queue.
func (s *Store) SetPending(pending Pending) error {
	file := filepath.Join(s.repo.GitDir(), pendingFile)
	if len(pending.SetAside) == 0 && pending.Conflict == nil && pending.Plan == nil {
		return os.RemoveAll(file)
	}
	pending.Version = pendingVersion
	content, err := json.Marshal(pending)
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(file, append(content, '\n'), 0o600)
}

// SetAside saves the files of work.Index and records them as set aside, after
// which they may be replaced. The folder objects holds the bundle.
func (s *Store) SetAside(ctx context.Context, work SetAside, objects string) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	files, err := s.saveFolder(ctx, s.repo.Root(), work.Index.Paths())
	if err != nil {
		return err
	}
	work.Files = make(map[git.Path]setAsideFile, len(files))
	for path, file := range files {
		work.Files[path] = setAsideFile{Kind: file.Kind, Perm: file.Perm, Content: git.RawText(file.Content)}
	}
	if err := s.vault.Hold([]string{objects}); err != nil {
		return err
	}
	pending, err := s.Pending()
	if err != nil {
		return err
	}
	pending.SetAside = append(pending.SetAside, work)
	return s.SetPending(pending)
}

// PutBack writes some files of set-aside work byte for byte, and its empty folders.
func (s *Store) PutBack(ctx context.Context, work SetAside, paths []git.Path) error {
	saved := make(manifest, len(work.Files))
	for path, file := range work.Files {
		saved[path] = File{Kind: file.Kind, Perm: file.Perm, Content: string(file.Content)}
	}
	changes, err := s.planFiles(s.repo.Root(), saved, paths)
	if err != nil {
		return err
	}
	if err := s.applyFiles(ctx, s.repo.Root(), changes); err != nil {
		return err
	}
	return s.putBackEmptyFolders(saved)
}

// putBackEmptyFolders makes the folders again whose last file the user had deleted.
func (s *Store) putBackEmptyFolders(saved manifest) error {
	root, err := os.OpenRoot(s.repo.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	isFilled := git.PathSet{}
	for path := range saved {
		for folder := range path.Ancestors() {
			isFilled[folder] = true
		}
	}
	for path, file := range saved {
		if file.Kind == disk.Folder && !isFilled[path] {
			_ = root.MkdirAll(filepath.FromSlash(string(path)), file.Perm) // a file may have taken its place
		}
	}
	return nil
}

// Paths lists all that is set aside.
func (p Pending) Paths() (paths []git.Path) {
	for _, work := range p.SetAside {
		paths = append(paths, work.Index.Paths()...)
	}
	return paths
}

// holds reports whether a path is set aside with the given content.
func (p Pending) holds(path git.Path, file File) bool {
	return slices.ContainsFunc(p.SetAside, func(work SetAside) bool {
		_, has := work.Index[path]
		return has && string(work.Files[path].Content) == file.Content
	})
}

// Abandons lists the set-aside files that will no longer be waiting after the
// restoration, and that it does not bring back either.
func (r *Restoration) Abandons(pending Pending) (paths []git.Path) {
	if !slices.ContainsFunc(r.gitFiles, func(change FileChange) bool { return change.Path == pendingFile }) {
		return nil
	}
	for _, work := range pending.SetAside {
		for path, file := range work.Files {
			if file.Kind.HasContent() && string(file.Content) != r.saved.files[path].Content {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
