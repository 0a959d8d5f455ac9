package mirror

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery/author"
	"belay/backend/recovery/internal/storage"
)

// Projects is the folder of second homes. If it is empty, none are kept.
type Projects string

var idPattern = regexp.MustCompile(`^[a-z2-7]{26}$`)

// All has the one that was saved last first. It passes over a record that cannot be read.
func (ps Projects) All() []Project { return ps.list(func(Project) bool { return true }) }

func (ps Projects) list(isWanted func(Project) bool) []Project {
	if ps == "" {
		return nil
	}
	folders, _ := os.ReadDir(string(ps)) // it is made with the first project
	var projects []Project
	newest := map[string]string{}
	for _, folder := range folders {
		if project, err := ps.Read(folder.Name()); err == nil && isWanted(project) {
			projects = append(projects, project)
			newest[project.dir] = project.newestPoint()
		}
	}
	projects = slices.DeleteFunc(projects, func(project Project) bool { return newest[project.dir] == "" })
	slices.SortFunc(projects, func(a, b Project) int { return strings.Compare(newest[b.dir], newest[a.dir]) })
	return projects
}

// Missing returns those of [Projects.All] that are no longer where they were.
func (ps Projects) Missing() []Project { return ps.list(Project.IsMissing) }

// At returns the projects that are or were in a folder: the missing ones first, and then the newest.
func (ps Projects) At(folder string) []Project {
	var missing, present []Project
	for _, project := range ps.All() {
		switch {
		case disk.RealPath(string(project.Path)) != disk.RealPath(folder):
		case project.IsMissing():
			missing = append(missing, project)
		default:
			present = append(present, project)
		}
	}
	return append(missing, present...)
}

// NoteDeletion records that a project has gone, and through which agent, if that is known.
func (ps Projects) NoteDeletion(ctx context.Context, id string, by *author.Agent) error {
	return ps.Edit(ctx, id, func(project *Project) {
		if project.Deletion == nil {
			project.Deletion = &Deletion{Noticed: time.Now().UTC()}
		}
		if by != nil {
			project.Deletion.Agent = by
		}
	})
}

// Read fails with [fs.ErrNotExist] if no project has the id.
func (ps Projects) Read(id string) (Project, error) {
	if ps == "" || !idPattern.MatchString(id) {
		return Project{}, fs.ErrNotExist
	}
	return readProject(filepath.Join(string(ps), id))
}

// Of returns the project whose id a repository has. It may be a copy of that project.
func (ps Projects) Of(repo *git.Repository) (Project, error) {
	return ps.Read(readID(repo.CommonDir()))
}

// Lock keeps other writers out of one project's second home.
func (ps Projects) Lock(ctx context.Context, id string) (unlock func(), _ error) {
	if err := os.MkdirAll(string(ps), 0o700); err != nil {
		return nil, err
	}
	return storage.LockFile(ctx, filepath.Join(string(ps), id+".lock"))
}

// Edit changes a project's record.
func (ps Projects) Edit(ctx context.Context, id string, edit func(*Project)) error {
	unlock, err := ps.Lock(ctx, id)
	if err != nil {
		return err
	}
	defer unlock()
	project, err := ps.Read(id)
	if err != nil {
		return err
	}
	edit(&project)
	return project.Write()
}

// Forget deletes a second home.
func (ps Projects) Forget(ctx context.Context, project Project) error {
	unlock, err := ps.Lock(ctx, project.ID())
	if err != nil {
		return err
	}
	// The record goes last, so that what a failure leaves is still listed.
	err = os.RemoveAll(project.Vault("").Dir())
	if err == nil {
		err = os.RemoveAll(project.dir)
	}
	unlock()
	return errors.Join(err, alter.Remove(project.dir+".lock"))
}
