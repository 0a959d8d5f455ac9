package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/git/vault"
)

// capture takes a snapshot. The caller holds the store's lock.
func (s *Store) capture(ctx context.Context, scope Scope) (Snapshot, error) {
	// An editor or a build can remove or shorten a file while it is being read.
	const attempts = 5
	for attempt := 1; ; attempt++ {
		snapshot, err := s.captureOnce(ctx, scope)
		raced := errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF)
		if !raced || attempt == attempts {
			return snapshot, err
		}
	}
}

func (s *Store) captureOnce(ctx context.Context, scope Scope) (snapshot Snapshot, err error) {
	var sharedJSON []byte
	var found survey
	var reads errgroup.Group
	reads.Go(func() (err error) { sharedJSON, err = s.holdState(ctx, scope, &snapshot); return err })
	reads.Go(func() (err error) { found, err = s.surveyWorktree(ctx, scope.Paths); return err })
	if err := reads.Wait(); err != nil {
		return Snapshot{}, err
	}

	gitFiles, err := s.saveGitFiles(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	files, skipped, err := s.saveWorktree(ctx, found, scope.Paths)
	if err != nil {
		return Snapshot{}, err
	}

	gitPages := gitFiles.pages()
	var sources []vault.Source
	for _, blob := range slices.Concat([][]byte{sharedJSON}, gitPages, files.pages()) {
		sources = append(sources, vault.Bytes(blob))
	}
	ids, err := s.vault.Put(ctx, sources)
	if err != nil {
		return Snapshot{}, err
	}
	snapshot.Refs, snapshot.GitFiles, snapshot.Files = ids[0], ids[1:][:len(gitPages)], ids[1:][len(gitPages):]
	snapshot.Skipped = firstFew(skipped)
	if snapshot.Roots, err = s.saveRoots(ctx); err != nil {
		return Snapshot{}, err
	}
	snapshot.Linked, err = s.captureLinked(ctx, scope.Linked)
	return snapshot, err
}

// holdState fills in what git keeps, and returns the shared part of it as JSON.
// Objects are held after all that names them was read, so none is missed, and before
// files are stored, so that a file that git has is not copied.
func (s *Store) holdState(ctx context.Context, scope Scope, snapshot *Snapshot) (_ []byte, err error) {
	if snapshot.Head, err = s.repo.Head(ctx); err != nil {
		return nil, err
	}
	if snapshot.Operation, err = s.repo.OperationInProgress(ctx); err != nil {
		return nil, err
	}
	shared, err := readSharedState(ctx, s.repo, scope)
	if err != nil {
		return nil, err
	}
	if snapshot.Index, err = s.saveIndex(ctx, s.repo); err != nil {
		return nil, err
	}
	objects, err := s.repo.ObjectFolders(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.vault.Hold(objects); err != nil {
		return nil, err
	}
	return json.Marshal(shared)
}

func readSharedState(ctx context.Context, repo *git.Repository, scope Scope) (sharedState, error) {
	refs, err := repo.RefIDs(ctx)
	if err != nil {
		return sharedState{}, err
	}
	pseudoRefs, err := repo.PseudoRefs(ctx)
	if err != nil {
		return sharedState{}, err
	}
	maps.Copy(refs, pseudoRefs)
	maps.DeleteFunc(refs, func(name git.RefName, _ git.Hash) bool {
		return name.Kind() == git.RemoteBranch && !slices.Contains(scope.Refs, name)
	})
	shared := sharedState{Refs: refs, Excludes: repo.Excludes()}
	if shared.Stashes, err = repo.Stashes(ctx); err != nil {
		return sharedState{}, err
	}
	shared.Branches, err = repo.BranchConfig(ctx)
	return shared, err
}

func (s *Store) saveIndex(ctx context.Context, repo *git.Repository) (savedIndex, error) {
	file := repo.IndexFile()
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return savedIndex{}, nil
	} else if err != nil {
		return savedIndex{}, err
	}

	// A split index needs a second file, which git deletes once it is unused.
	if shared, _ := fs.Glob(os.DirFS(repo.GitDir()), "sharedindex.*"); len(shared) > 0 {
		scratch, err := repo.NewScratch()
		if err != nil {
			return savedIndex{}, err
		}
		defer scratch.Close()
		if err := errors.Join(scratch.CopyIndex(), scratch.Unsplit(ctx)); err != nil {
			return savedIndex{}, err
		}
		file = scratch.File()
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return savedIndex{}, err
	}
	ids, err := s.vault.Put(ctx, []vault.Source{vault.Bytes(content)})
	if err != nil {
		return savedIndex{}, err
	}
	return savedIndex{Blob: ids[0], Perm: info.Mode().Perm(), Modified: info.ModTime().UTC()}, nil
}

// operationState matches the names under which git records an operation in
// progress, and where HEAD was before the last one.
var operationState = regexp.MustCompile(
	`^((ORIG|CHERRY_PICK|REVERT|REBASE)_HEAD|MERGE_[A-Z]+|AUTO_MERGE|SQUASH_MSG|rebase-merge|rebase-apply|sequencer|` + pendingFile + `)$`)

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
