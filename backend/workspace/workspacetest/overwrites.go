package workspacetest

import (
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
)

// uncommittedWork is what an operation may not overwrite without a warning.
type uncommittedWork struct {
	// files has the mode and content of each file that differs from HEAD.
	files gittest.State
	// renamedFrom has the old name of each file whose rename is staged.
	renamedFrom map[string]git.Path
}

// workAtRisk describes the uncommitted work before a request runs.
func (u User) workAtRisk(req plan.Request) uncommittedWork {
	u.T.Helper()
	files := u.Files()
	for name, file := range files {
		if isFolder(file) {
			delete(files, name)
		}
	}
	for _, name := range slices.Concat(u.committedFiles(), u.filesToReplace(req)) {
		delete(files, name)
	}
	return uncommittedWork{files: files, renamedFrom: u.stagedRenames()}
}

// checkOverwrites compares the preview's warning with what really happened to the work.
func (u User) checkOverwrites(preview plan.Preview, work uncommittedWork) {
	u.T.Helper()
	after := u.Files()
	committed := u.committedFiles()
	changed := changedPaths(preview)
	isStash := slices.Contains([]plan.Action{"stash_push", "stash_apply", "stash_pop"}, preview.Action)

	for name, before := range work.files {
		path := git.Path(name)
		isWarned := slices.Contains(preview.Overwrites, path)

		// Such work is merged, stashed or still set aside, which other tests follow.
		mayBeMerged := changed[path] || changed[work.renamedFrom[name]] || len(preview.Conflicts) > 0
		isMerged := mayBeMerged && slices.Contains(preview.SetAside, path)
		isStashed := isStash && changed[path]

		isOverwritten := contentOf(after[name]) != contentOf(before)
		if isOverwritten && !isWarned && !isMerged && !isStashed {
			u.T.Errorf("%s: %q was overwritten with no warning", preview.Title, name)
		}

		isStillUncommitted := after[name] == before && !slices.Contains(committed, name)
		if isStillUncommitted && isWarned && preview.Action == "reset_hard" {
			u.T.Errorf("%q was said to be overwritten, but was not", name)
		}
	}
}

func changedPaths(preview plan.Preview) git.PathSet {
	changed := git.PathSet{}
	for _, file := range preview.Files {
		for _, path := range file.Change().Paths() {
			changed[path] = true
		}
	}
	return changed
}

func (u User) stagedRenames() map[string]git.Path {
	u.T.Helper()
	renamedFrom := map[string]git.Path{}
	records := u.Records("diff --cached -z --name-status --find-renames --diff-filter=R")
	for rename := range slices.Chunk(records, 3) {
		from, to := rename[1], rename[2]
		renamedFrom[to] = git.Path(from)
	}
	return renamedFrom
}

// committedFiles lists the files that a fresh index finds equal to HEAD.
func (u User) committedFiles() []string {
	u.T.Helper()
	names := u.Sh(`git rev-parse -q --verify HEAD >/dev/null || exit 0
		export GIT_INDEX_FILE=$(mktemp -u); trap 'rm -f "$GIT_INDEX_FILE"' EXIT
		git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.sparseCheckout=false -c core.splitIndex=false "$@"; }
		git read-tree HEAD && git update-index -q --refresh >/dev/null
		comm -z -23 <(git ls-files -z | sort -z) <(git diff-files -z --name-only | sort -z)`)
	return strings.Split(names, "\x00")
}

// filesToReplace lists those that a request exists to replace, and so need no warning.
func (u User) filesToReplace(req plan.Request) []string {
	u.T.Helper()
	switch req.Action {
	case "resolve", "unresolve":
		return []string{string(Argument[git.Path](req, "path"))}
	case "submodule_update":
		names := u.Sh(`git submodule -q foreach 'git ls-files | sed "s|^|$displaypath/|"'`)
		return strings.Split(names, "\n")
	}
	return nil
}

// A [gittest.State] describes a file as its mode, a space, and its content.

func isFolder(file string) bool {
	return strings.HasPrefix(file, "d")
}

func contentOf(file string) string {
	_, content, _ := strings.Cut(file, " ")
	return content
}
