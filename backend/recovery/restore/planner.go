package restore

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// planner builds a restoration. It starts with one that changes nothing, and each of its
// plan methods makes one more part as it is in the saved state.
type planner struct{ *Restoration }

func newPlanner(st *storage.Storage, saved, now snapshot.State) planner {
	return planner{&Restoration{
		Head:    now.Head,
		Index:   git.Index{},
		Stashes: now.Shared.Stashes,
		st:      st,
		saved:   saved,
		now:     now,
	}}
}

// plannerFor reads a point, and the present.
func plannerFor(ctx context.Context, store *recovery.Store, point recovery.Point) (planner, error) {
	st := storage.Of(store.Worktree())
	saved, err := snapshot.Load(ctx, st, point.Snapshot)
	if err != nil {
		return planner{}, err
	}
	now, err := snapshot.Observe(ctx, st, nil, snapshot.Scope{})
	if err != nil {
		return planner{}, err
	}
	return newPlanner(st, saved, now), nil
}

// planRefs also sets the commit that HEAD will be at, so its branch must be chosen by now.
func (p planner) planRefs(names []git.RefName) {
	saved := p.saved.Shared.Refs
	now := p.now.Shared.Refs
	for _, name := range names {
		if now[name] != saved[name] {
			p.Refs = append(p.Refs, write.RefUpdate{Name: name, From: now[name], To: saved[name]})
		}
	}

	branch := p.Head.Branch
	switch {
	case branch == "":
		// A detached HEAD has its commit already.
	case slices.Contains(names, branch):
		p.Head.Commit = saved[branch]
	default:
		p.Head.Commit = now[branch]
	}
}

func (p planner) planConfigs(branches ...git.RefName) {
	for _, branch := range branches {
		if !slices.Equal(p.saved.Shared.Configs[branch], p.now.Shared.Configs[branch]) {
			p.configs = append(p.configs, branch)
		}
	}
}

func (p planner) planIndex(paths ...git.Path) {
	for _, path := range paths {
		if !slices.Equal(p.saved.Index[path], p.now.Index[path]) {
			p.Index[path] = p.saved.Index[path]
		}
	}
}

// planStashes puts each stash that returns above the one that it was above.
func (p planner) planStashes(returning, leaving []git.Stash) {
	p.Stashes = snapshot.StashesNotIn(p.now.Shared.Stashes, leaving)
	p.Dropped = snapshot.StashesNotIn(p.now.Shared.Stashes, p.Stashes)
	p.Returning = snapshot.StashesNotIn(returning, p.Stashes)

	position := len(p.Stashes)
	for _, stash := range slices.Backward(p.saved.Shared.Stashes) {
		if i := slices.Index(p.Stashes, stash); i >= 0 {
			position = i
		} else if slices.Contains(p.Returning, stash) {
			p.Stashes = slices.Insert(p.Stashes, position, stash)
		}
	}
}

func (p planner) planFiles(paths []git.Path) (err error) {
	p.Files, err = manifest.Plan(p.st, p.st.Repo.Root(), p.saved.Files, paths)
	return err
}

func (p planner) planGitFiles(paths []git.Path) (err error) {
	p.gitFiles, err = manifest.Plan(p.st, p.st.Repo.GitDir(), p.saved.GitFiles, paths)
	return err
}
