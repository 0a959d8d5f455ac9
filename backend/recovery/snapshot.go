package recovery

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"belay/backend/git"
)

// Snapshot is the whole state of a worktree at one moment. Its bulky parts are
// blobs in the vault, so snapshots share whatever they have in common.
type Snapshot struct {
	Head      git.Head      `json:"head"`
	Operation git.Operation `json:"operation,omitempty"`
	// Refs is a blob that holds [sharedState] as JSON.
	Refs git.Hash `json:"refs"`
	// Index is absent if the worktree had no index file.
	Index savedIndex `json:"index,omitzero"`
	// GitFiles are the pages of a manifest of the git directory's record of an
	// operation in progress, and Files those of a manifest of the worktree.
	GitFiles []git.Hash `json:"gitFiles,omitempty"`
	Files    []git.Hash `json:"files,omitempty"`
	// Skipped names the first few files that were too large, or could not be read.
	Skipped []git.Path `json:"skipped,omitempty"`
	// Roots is absent for the main worktree.
	Roots *Roots `json:"roots,omitempty"`
	// Linked is the worktree that the operation makes or removes, if it existed.
	Linked *Linked `json:"linked,omitempty"`
}

// savedIndex is the index file, byte for byte.
type savedIndex struct {
	Blob git.Hash    `json:"blob"`
	Perm fs.FileMode `json:"perm"`
	// Modified is restored too: git distrusts the entries of files that are no
	// older than the index, and a later time would make it miss their edits.
	Modified time.Time `json:"modified"`
}

// sharedState is what git keeps outside the index and plain files.
type sharedState struct {
	// Refs holds local branches and tags, and in a reftable repository the
	// pseudo-refs. It holds a remote branch only if the operation may remove it.
	Refs git.Map[git.RefName, git.Hash] `json:"refs"`
	// Stashes has the newest first.
	Stashes []git.Stash `json:"stashes,omitempty"`
	// Branches holds each branch's and each remote's section of the config.
	Branches git.Map[git.RefName, git.Config] `json:"branches,omitempty"`
	// Excludes is the file info/exclude. It is never restored, and only tells what
	// was ignored.
	Excludes []byte `json:"excludes,omitempty"`
}

// state is a snapshot with its parts read from the vault.
type state struct {
	Snapshot
	shared          sharedState
	index           git.Index
	gitFiles, files manifest
}

func (s *Store) loadPoint(ctx context.Context, id ID) (state, error) {
	point, err := s.points.read(id)
	if err != nil {
		return state{}, err
	}
	return s.load(ctx, point.Snapshot)
}

func (s *Store) load(ctx context.Context, snapshot Snapshot) (loaded state, err error) {
	loaded.Snapshot = snapshot
	if loaded.shared, err = s.readShared(ctx, snapshot); err != nil {
		return state{}, err
	}
	if loaded.gitFiles, err = s.readManifest(ctx, snapshot.GitFiles); err != nil {
		return state{}, err
	}
	if loaded.files, err = s.readManifest(ctx, snapshot.Files); err != nil {
		return state{}, err
	}
	loaded.index, err = s.readIndex(ctx, snapshot.Index)
	return loaded, err
}

func (s *Store) readShared(ctx context.Context, snapshot Snapshot) (shared sharedState, err error) {
	err = s.vault.Read(ctx, []git.Hash{snapshot.Refs}, func(_ int, content io.Reader) error {
		return json.NewDecoder(content).Decode(&shared)
	})
	return shared, err
}

func (s *Store) readIndex(ctx context.Context, saved savedIndex) (index git.Index, err error) {
	err = s.withIndexFile(ctx, saved, func(file string) error {
		index, err = s.Repository().WithIndex(file).Index(ctx)
		return err
	})
	return index, err
}

// withIndexFile calls use with a temporary copy of a saved index.
func (s *Store) withIndexFile(ctx context.Context, saved savedIndex, use func(file string) error) error {
	dir, err := os.MkdirTemp("", "belay-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "index")
	if err := s.extractIndex(ctx, saved, file); err != nil {
		return err
	}
	return use(file)
}

func (s *Store) extractIndex(ctx context.Context, saved savedIndex, file string) error {
	if saved.Blob == "" {
		return nil
	}
	return s.vault.Read(ctx, []git.Hash{saved.Blob}, func(_ int, content io.Reader) error {
		created, err := os.OpenFile(file, createNew, saved.Perm)
		if err != nil {
			return err
		}
		if err := fill(created, content, saved.Perm); err != nil {
			return err
		}
		return os.Chtimes(file, saved.Modified, saved.Modified)
	})
}
