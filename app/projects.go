package app

import (
	"context"
	"path/filepath"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
	"belay/backend/workspace"
)

// Projects is what is kept of projects outside them.
type Projects struct{ window *window }

func (p *Projects) all() workspace.Projects { return workspace.ProjectsIn(p.window.home) }

// Folder is where that is.
func (p *Projects) Folder() git.Path { return git.Path(p.all().Projects) }

// Missing lists the projects that have been deleted or moved.
func (p *Projects) Missing() []recovery.Kept {
	_ = p.all().Expire(context.Background()) // the status bar names a problem with the settings
	return recovery.DescribeKept(p.all().Missing())
}

func (p *Projects) find(id string) (mirror.Project, error) {
	project, err := p.all().Read(id)
	if err != nil {
		return mirror.Project{}, recovery.ErrNotKept.With("path", id)
	}
	return project, nil
}

func (p *Projects) plan(ctx context.Context, id, typed string) (workspace.Revival, error) {
	project, err := p.find(id)
	if err != nil {
		return workspace.Revival{}, err
	}
	folder, err := disk.TypedPath(typed)
	if err != nil {
		return workspace.Revival{}, err
	}
	if !filepath.IsAbs(folder) {
		return workspace.Revival{}, workspace.ErrNotAbsolute.With("path", typed)
	}
	return workspace.PlanRevival(ctx, project, folder)
}

// Preview says what making a project again in a folder would do.
func (p *Projects) Preview(call Call, id, folder string) (workspace.Revival, error) {
	ctx, done := p.window.calls.start(call.ID)
	defer done()
	return p.plan(ctx, id, folder)
}

// Revived is a project that can be opened again.
type Revived struct {
	Path git.Path `json:"path"`
	// Warnings name what has not come back as it was.
	Warnings []message.Message `json:"warnings"`
}

// Revive makes a project again.
func (p *Projects) Revive(call Call, id, folder string) (Revived, error) {
	ctx, done := p.window.calls.start(call.ID)
	defer done()
	defer p.window.emit(eventProjects)
	revival, err := p.plan(ctx, id, folder)
	if err != nil {
		return Revived{}, err
	}
	warnings, err := revival.Run(ctx, p.window.options())
	return Revived{Path: revival.Worktree, Warnings: warnings}, err
}

// Forget deletes what is kept of a project, unless that has come back meanwhile.
func (p *Projects) Forget(id string) error {
	defer p.window.emit(eventProjects)
	project, err := p.find(id)
	if err != nil || !project.IsMissing() {
		return err
	}
	return p.all().Forget(context.Background(), project)
}

// Dismiss ends the notice that a project has gone.
func (p *Projects) Dismiss(id string) error {
	defer p.window.emit(eventProjects)
	return p.all().Edit(context.Background(), id, func(project *mirror.Project) {
		if project.Deletion != nil {
			project.Deletion.Dismissed = true
		}
	})
}
