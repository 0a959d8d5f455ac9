package snapshot

import (
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// State is a snapshot with its parts in memory, or the present in the same form.
type State struct {
	Head      git.Head
	Operation git.Operation
	Shared    Shared
	Index     git.Index
	// IndexFile is what Index was read from. It is zero for the present.
	IndexFile IndexFile
	GitFiles  manifest.Manifest
	Files     manifest.Manifest
	// Ignored is empty for the present.
	Ignored manifest.Manifest
	// OnlyTracked is set if Files says nothing of untracked ones.
	OnlyTracked bool
	Linked      []*Linked
}

// Load reads a snapshot's parts from the vault.
func Load(ctx context.Context, st *storage.Storage, snapshot Snapshot) (state State, err error) {
	state = State{
		Head:        snapshot.Head,
		Operation:   snapshot.Operation,
		IndexFile:   snapshot.Index,
		Linked:      snapshot.Linked,
		OnlyTracked: snapshot.OnlyTracked,
	}
	if state.Shared, err = ReadShared(ctx, st, snapshot); err != nil {
		return State{}, err
	}
	if state.GitFiles, err = manifest.Read(ctx, st, snapshot.GitFiles); err != nil {
		return State{}, err
	}
	if state.Files, err = manifest.Read(ctx, st, snapshot.Files); err != nil {
		return State{}, err
	}
	if state.Ignored, err = manifest.Read(ctx, st, snapshot.Ignored); err != nil {
		return State{}, err
	}
	state.Index, err = snapshot.Index.Read(ctx, st)
	return state, err
}

// Observe reads the present state, and stores nothing. Of the worktree's files it reads
// only the paths of known, and those of scope.
func Observe(ctx context.Context, st *storage.Storage, known manifest.Manifest, scope Scope) (now State, err error) {
	repo := st.Repo
	if now.Head, err = repo.Head(ctx); err != nil {
		return State{}, err
	}
	if now.Operation, err = repo.OperationInProgress(ctx); err != nil {
		return State{}, err
	}
	if now.Shared, err = observeShared(ctx, repo, scope); err != nil {
		return State{}, err
	}
	if now.Index, err = repo.Index(ctx); err != nil {
		return State{}, err
	}
	if now.Linked, err = findLinked(ctx, repo, scope); err != nil {
		return State{}, err
	}

	gitPaths, err := listGitFiles(repo)
	if err != nil {
		return State{}, err
	}
	if now.GitFiles, err = manifest.Observe(st, repo.GitDir(), nil, gitPaths); err != nil {
		return State{}, err
	}
	now.Files, err = manifest.Observe(st, repo.Root(), slices.Collect(maps.Keys(known)), scope.Paths)
	return now, err
}
