package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"belay/backend/git"
	"belay/backend/git/vault"
)

// capture takes a snapshot. The caller holds the store's lock.
func (s *Store) capture(ctx context.Context, atRisk []git.Path) (Snapshot, error) {
	// An editor or a build can remove or shorten a file while it is being read.
	const attempts = 5
	for attempt := 1; ; attempt++ {
		snapshot, err := s.captureOnce(ctx, atRisk)
		raced := errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF)
		if !raced || attempt == attempts {
			return snapshot, err
		}
	}
}

func (s *Store) captureOnce(ctx context.Context, atRisk []git.Path) (snapshot Snapshot, err error) {
	if snapshot.Head, err = s.repo.Head(ctx); err != nil {
		return Snapshot{}, err
	}
	if snapshot.Operation, err = s.repo.OperationInProgress(ctx); err != nil {
		return Snapshot{}, err
	}
	shared, err := readSharedState(ctx, s.repo)
	if err != nil {
		return Snapshot{}, err
	}
	sharedJSON, err := json.Marshal(shared)
	if err != nil {
		return Snapshot{}, err
	}
	index, indexInfo, err := s.copyIndex(ctx)
	if err != nil {
		return Snapshot{}, err
	}

	// Objects are held after all that names them was read, so none is missed,
	// and before files are stored, so that a file that git has is not copied.
	objects, err := s.repo.ObjectFolders(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	if err := s.vault.Hold(objects); err != nil {
		return Snapshot{}, err
	}
	gitFiles, err := s.saveGitFiles(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	files, err := s.saveWorktree(ctx, atRisk)
	if err != nil {
		return Snapshot{}, err
	}

	gitPages := gitFiles.pages()
	var sources []vault.Source
	for _, blob := range slices.Concat([][]byte{sharedJSON, index}, gitPages, files.pages()) {
		sources = append(sources, vault.Bytes(blob))
	}
	ids, err := s.vault.Put(ctx, sources)
	if err != nil {
		return Snapshot{}, err
	}
	snapshot.Refs, snapshot.GitFiles, snapshot.Files = ids[0], ids[2:][:len(gitPages)], ids[2:][len(gitPages):]
	if indexInfo != nil {
		snapshot.Index = savedIndex{Blob: ids[1], Perm: indexInfo.Mode().Perm(), Modified: indexInfo.ModTime().UTC()}
	}
	return snapshot, nil
}

func readSharedState(ctx context.Context, repo *git.Repository) (sharedState, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return sharedState{}, err
	}
	pseudoRefs, err := repo.PseudoRefs(ctx)
	if err != nil {
		return sharedState{}, err
	}
	shared := sharedState{Refs: map[git.RefName]git.Hash{}}
	for _, ref := range append(refs, pseudoRefs...) {
		if ref.Name.Kind() != git.RemoteBranch {
			shared.Refs[ref.Name] = ref.ID
		}
	}
	return shared, nil
}

// copyIndex returns no info if the worktree has no index.
func (s *Store) copyIndex(ctx context.Context) ([]byte, fs.FileInfo, error) {
	file := s.repo.IndexFile()
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	// A split index needs a second file, which git deletes once it is unused.
	if shared, _ := fs.Glob(os.DirFS(s.repo.GitDir()), "sharedindex.*"); len(shared) > 0 {
		scratch, err := s.repo.NewScratch()
		if err != nil {
			return nil, nil, err
		}
		defer scratch.Close()
		if err := errors.Join(scratch.CopyIndex(), scratch.Unsplit(ctx)); err != nil {
			return nil, nil, err
		}
		file = scratch.File()
	}
	content, err := os.ReadFile(file)
	return content, info, err
}

// operationState matches the names under which git records an operation in
// progress, and where HEAD was before the last one.
var operationState = regexp.MustCompile(
	`^((ORIG|CHERRY_PICK|REVERT|REBASE)_HEAD|MERGE_[A-Z]+|AUTO_MERGE|SQUASH_MSG|rebase-merge|rebase-apply|sequencer)$`)

func (s *Store) saveGitFiles(ctx context.Context) (manifest, error) {
	paths, err := s.operationStatePaths()
	if err != nil {
		return nil, err
	}
	return s.saveFolder(ctx, s.repo.GitDir(), paths)
}

func (s *Store) operationStatePaths() ([]git.Path, error) {
	children, err := os.ReadDir(s.repo.GitDir())
	if err != nil {
		return nil, err
	}
	var paths []git.Path
	for _, child := range children {
		if operationState.MatchString(child.Name()) {
			paths = append(paths, git.Path(child.Name()))
		}
	}
	return paths, nil
}
