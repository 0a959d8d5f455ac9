package restore

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
	"belay/backend/recovery/mirror"
)

// ErrPlaceTaken refuses to make a project again where another repository is.
const ErrPlaceTaken fault.Code = "place_taken"

// Project is the way to make a whole repository again from its second home. It writes only
// where nothing is.
type Project struct {
	// Path is the folder that it will be in.
	Path git.Path
	// Worktrees has the main one first, unless the repository is bare.
	Worktrees []Place
	// Shared has its branches, tags and stashes.
	Shared snapshot.Shared

	project mirror.Project
	kept    *recovery.Store
	st      *storage.Storage
	setup   snapshot.Setup
	layout  snapshot.Layout
}

// Place is where one of a project's worktrees will be, and what it will hold.
type Place struct {
	// ID is empty for the main one.
	ID     string
	Folder git.Path
	Head   git.Head
	// IsIntact is set for a linked one whose folder has outlived the project.
	IsIntact bool

	// Removed are the files that went in the project's last moments, and come back too.
	Removed []git.Path

	// saved has its HEAD and its index, and is nil if it has no point. Its branch may have moved since.
	saved *snapshot.Snapshot
	files manifest.Manifest
}

// PlanProject plans making a project again as it was last saved. If to is empty, that is in
// its own folder.
func PlanProject(ctx context.Context, project mirror.Project, to string) (*Project, error) {
	kept, err := recovery.OpenKept(ctx, project)
	if err != nil {
		return nil, err
	}
	p := &Project{Path: project.Path, project: project, kept: kept, st: storage.Of(kept.Worktree())}
	if to != "" {
		p.Path = git.Path(disk.RealPath(to))
	}
	if err := p.checkPlace(ctx); err != nil {
		return nil, err
	}

	last, err := p.leastWrecked(ctx, p.lastMoments(kept.LastStateOfAny()))
	if err != nil {
		return nil, err
	}
	p.setup = last.Setup
	if p.Shared, err = snapshot.ReadShared(ctx, p.st, last); err != nil {
		return nil, err
	}
	if p.layout, err = snapshot.ReadLayout(ctx, p.st, last); err != nil {
		return nil, err
	}

	worktrees := p.layout.Worktrees
	if len(worktrees) == 0 {
		worktrees = []snapshot.Worktree{{Head: last.Head}}
	}
	for _, worktree := range worktrees {
		place, err := p.place(ctx, worktree)
		if err != nil {
			return nil, err
		}
		p.Worktrees = append(p.Worktrees, place)
	}
	return p, nil
}

// Losses lists the notices that the project had when it went.
func (p *Project) Losses() []recovery.Moment { return p.kept.Timeline.Coverage().Losses }

func (p *Project) isBare() bool { return p.project.Path == p.project.CommonDir }

func (p *Project) gitDir() string {
	if p.isBare() {
		return string(p.Path)
	}
	return filepath.Join(string(p.Path), ".git")
}

// asideDir is where the repository is built.
func (p *Project) asideDir() string { return p.gitDir() + ".reviving" }

func (p *Project) isInPlace() bool {
	return string(p.Path) == disk.RealPath(string(p.project.Path)) || p.Path == p.project.Path
}

// checkPlace accepts the project's own folder while it has no repository that git can read,
// and any other only if it is vacant.
func (p *Project) checkPlace(ctx context.Context) error {
	if !p.isInPlace() || p.isBare() {
		if children, _ := os.ReadDir(string(p.Path)); len(children) == 1 && filepath.Join(string(p.Path), children[0].Name()) == p.asideDir() {
			return nil // an earlier attempt was killed
		}
		return recovery.CheckVacant(string(p.Path))
	}
	if _, err := os.Lstat(p.gitDir()); err != nil {
		return nil
	}
	repo, err := git.Open(ctx, string(p.Path))
	if err != nil || !disk.IsSame(repo.Root(), string(p.Path)) {
		return ctx.Err()
	}
	if _, err := repo.AllRefs(ctx); err != nil && !p.project.IsMissing() {
		return ctx.Err()
	}
	return ErrPlaceTaken.With("path", p.Path)
}

func (p *Project) place(ctx context.Context, worktree snapshot.Worktree) (Place, error) {
	place := Place{ID: string(worktree.ID), Folder: p.Path, Head: worktree.Head}
	if ref, last := p.kept.LastState(place.ID); ref.ID != "" {
		moments := p.lastMoments(last)
		saved, err := p.leastWrecked(ctx, moments)
		if err != nil {
			return Place{}, err
		}
		place.saved = &saved
		if place.files, place.Removed, err = p.filesOf(ctx, moments); err != nil {
			return Place{}, err
		}
	}
	if place.ID == "" {
		return place, nil
	}

	folder := string(worktree.Path)
	if inner, isInside := strings.CutPrefix(folder, string(p.project.Path)+string(filepath.Separator)); isInside {
		folder = filepath.Join(string(p.Path), inner)
	}
	place.IsIntact = p.isInPlace() && p.isLeftOver(folder, place.ID)
	if !place.IsIntact && recovery.CheckVacant(folder) != nil {
		isTaken := func(name string) bool { return recovery.CheckVacant(name) != nil }
		folder = unusedName(string(p.Path)+"-"+place.ID, isTaken)
	}
	place.Folder = git.Path(folder)
	return place, nil
}

// isLeftOver reports whether a folder still names the project's git directory as its own.
func (p *Project) isLeftOver(folder, id string) bool {
	return namesGitDir(folder, filepath.Join(string(p.project.CommonDir), "worktrees", id))
}
