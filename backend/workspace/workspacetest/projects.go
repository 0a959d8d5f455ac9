package workspacetest

import (
	"path/filepath"

	"belay/backend/git/gittest"
	"belay/backend/message"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
	"belay/backend/workspace"
)

// Project returns a repository in a folder of its own, so that it can be deleted, and
// have worktrees beside it.
func Project(source gittest.Repo) gittest.Repo {
	around := gittest.Repo{T: source.T, Dir: gittest.TempDir(source.T)}
	around.Sh("cp -a '" + source.Dir + "' project")
	return around.At("project")
}

// OpenMirrored gives a repository's store a second home beside it.
func OpenMirrored(repo gittest.Repo) User {
	projects := mirror.Projects(filepath.Join(filepath.Dir(repo.Dir), "projects"))
	return OpenWith(repo, workspace.Options{Recovery: recovery.Options{Projects: projects}})
}

// OpenWithRules is [Open] with the user's say in what is saved.
func OpenWithRules(repo gittest.Repo, rules recovery.Rules) User {
	return OpenWith(repo, workspace.Options{Recovery: recovery.Options{Rules: func() recovery.Rules { return rules }}})
}

// Projects is where the user's second homes are.
func (u User) Projects() mirror.Projects { return u.Space.Points.Mirror.Projects() }

// Around runs a script in the folder that holds the project.
func (u User) Around(script string) string {
	u.T.Helper()
	return gittest.Repo{T: u.T, Dir: filepath.Dir(u.Dir)}.Sh(script)
}

// TryRevive makes the project that was in the user's folder again: there, or in another.
func (u User) TryRevive(to string) ([]message.Message, error) {
	found := u.Projects().At(u.Dir)
	if len(found) == 0 {
		return nil, recovery.ErrNotKept
	}
	revival, err := workspace.PlanRevival(u.T.Context(), found[0], to)
	if err != nil {
		return nil, err
	}
	return revival.Run(u.T.Context(), workspace.Options{Recovery: recovery.Options{Projects: u.Projects()}})
}

// Revive expects the project to come back in its own folder, with no warning.
func (u User) Revive() {
	u.T.Helper()
	if warnings, err := u.TryRevive(""); err != nil || len(warnings) > 0 {
		u.T.Fatalf("%#v, with %v", err, warnings)
	}
	u.Sh("git fsck --no-dangling")
}
