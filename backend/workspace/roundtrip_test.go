package workspace_test

import (
	"regexp"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
)

// checkRoundTrip runs a request, undoes it and redoes it, with a garbage
// collection before each return. It returns the error if the request is refused.
func (u user) checkRoundTrip(req plan.Request) error {
	u.T.Helper()
	return u.checkRoundTripFrom(u.stateWithServer(), req)
}

// checkRoundTripFrom takes the state that the undo must return to. For a later step
// of an operation, that is the one before its first.
func (u user) checkRoundTripFrom(start gittest.State, req plan.Request) error {
	u.T.Helper()
	files, renamedFrom := u.Files(), u.stagedRenames()
	committed := slices.Concat(u.committedFiles(), u.filesToReplace(req))
	untouched := withoutHelperMarks(u.Bytes())
	proposed, err := u.Propose(u.T.Context(), plan.FromUser, req)
	u.ExpectState("after the preview", untouched, withoutHelperMarks(u.Bytes()))
	if err != nil {
		return err
	}

	done := u.checkRun(proposed)
	u.checkOverwrites(proposed.Preview, files, committed, renamedFrom)
	if proposed.Preview.Irreversible {
		_, err := u.Preview(u.T.Context(), plan.FromUser, undoOf(done))
		u.expectError(err, ops.ErrNothingToUndo)
		return nil
	}
	after := u.stateWithServer()

	u.CollectGarbage()
	undone := u.do(undoOf(done))
	u.expectAsPreviewed(undone)
	u.ExpectState("after the undo", start, u.stateWithServer())
	u.Sh("git fsck --connectivity-only --no-dangling")

	u.CollectGarbage()
	u.expectAsPreviewed(u.do(undoOf(undone)))
	u.ExpectState("after undoing the undo", after, u.stateWithServer())
	u.Sh("git fsck --connectivity-only --no-dangling")
	return nil
}

// stateWithServer adds the remote-tracking branches, and the refs of an origin that is a folder.
func (u user) stateWithServer() gittest.State {
	u.T.Helper()
	state := u.State()
	state["git remote refs"] = u.Sh(`git for-each-ref refs/remotes
		if origin=$(git config remote.origin.url) && [ -d "$origin" ]; then git -C "$origin" for-each-ref; fi`)
	return state
}

// expectAsPreviewed fails if a run is said to differ from its preview. The only cause
// that it accepts is a hook that edits messages.
func (u user) expectAsPreviewed(done plan.Plan) {
	u.T.Helper()
	deviation := done.Result.Deviation
	if deviation == nil {
		return
	}
	if deviation.Key != "note.other_message" || u.Sh("ls .git/hooks/commit-msg 2>/dev/null || true") == "" {
		u.T.Errorf("%s: %s", done.Preview.Title, deviation)
	}
}

// sideName is what git adds to a file that collides with a folder.
var sideName = regexp.MustCompile(`~(HEAD|(parent of )?[0-9a-f]{7,}.*)$`)

// checkRun approves a plan, and asks git whether it did as previewed.
func (u user) checkRun(proposed plan.Plan) plan.Plan {
	u.T.Helper()
	preview, old := proposed.Preview, u.conflicts()
	done := gittest.Must(u.Approve(u.T.Context(), proposed.ID, true))
	if done.Result.Error != nil || done.Status != plan.Completed && done.Status != plan.NeedsAttention {
		u.T.Fatalf("%s: %s; %#v", preview.Title, done.Status, done.Result.Error)
	}
	u.expectAsPreviewed(done)
	if preview.ResultTree != "" {
		u.Expect("git rev-parse -q --verify HEAD^{tree} || git hash-object -t tree /dev/null", string(preview.ResultTree))
	}
	if now := u.conflicts(); !slices.Equal(now, preview.Conflicts) && len(old) == 0 {
		u.T.Errorf("%s: conflicts in %q, but the preview said %q", preview.Title, now, preview.Conflicts)
	}
	return done
}

func (u user) conflicts() (paths []git.Path) {
	for _, record := range u.records("ls-files -z --unmerged") {
		_, path, _ := strings.Cut(record, "\t")
		paths = append(paths, git.Path(sideName.ReplaceAllString(path, "")))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (u user) stagedRenames() map[string]git.Path {
	renamedFrom := map[string]git.Path{}
	for record := range slices.Chunk(u.records("diff --cached -z --name-status --find-renames --diff-filter=R"), 3) {
		renamedFrom[record[2]] = git.Path(record[1])
	}
	return renamedFrom
}

// committedFiles lists the files that a fresh index finds equal to HEAD.
func (u user) committedFiles() []string {
	return strings.Split(u.Sh(`git rev-parse -q --verify HEAD >/dev/null || exit 0
		export GIT_INDEX_FILE=$(mktemp -u); trap 'rm -f "$GIT_INDEX_FILE"' EXIT
		git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.sparseCheckout=false -c core.splitIndex=false "$@"; }
		git read-tree HEAD && git update-index -q --refresh >/dev/null
		comm -z -23 <(git ls-files -z | sort -z) <(git diff-files -z --name-only | sort -z)`), "\x00")
}

// filesToReplace lists those that a request exists to replace, and so need no warning.
func (u user) filesToReplace(req plan.Request) []string {
	switch req.Action {
	case "resolve", "unresolve":
		return []string{string(argument[git.Path](req, "path"))}
	case "submodule_update":
		return strings.Split(u.Sh(`git submodule -q foreach 'git ls-files | sed "s|^|$displaypath/|"'`), "\n")
	}
	return nil
}

// checkOverwrites compares the preview's warning with what really happened to
// the files that held uncommitted content.
func (u user) checkOverwrites(preview plan.Preview, before gittest.State, committed []string, renamedFrom map[string]git.Path) {
	u.T.Helper()
	after, nowCommitted := u.Files(), u.committedFiles()
	changed := git.PathSet{}
	for _, file := range preview.Files {
		for _, path := range file.Change().Paths() {
			changed[path] = true
		}
	}
	isStash := slices.Contains([]plan.Action{"stash_push", "stash_apply", "stash_pop"}, preview.Action)
	for name, content := range before {
		path := git.Path(name)
		if strings.HasPrefix(content, "d") || slices.Contains(committed, name) {
			continue
		}
		warned := slices.Contains(preview.Overwrites, path)
		// Such work is merged, stashed or still set aside, which other tests follow.
		isMerged := changed[path] || len(preview.Conflicts) > 0 || changed[renamedFrom[name]]
		isCarried := slices.Contains(preview.SetAside, path) && isMerged || isStash && changed[path]
		if contentOf(after[name]) != contentOf(content) && !warned && !isCarried {
			u.T.Errorf("%s: %q was overwritten with no warning", preview.Title, name)
		}
		if after[name] == content && warned && preview.Action == "reset_hard" && !slices.Contains(nowCommitted, name) {
			u.T.Errorf("%q was said to be overwritten, but was not", name)
		}
	}
}

func contentOf(file string) string {
	_, content, _ := strings.Cut(file, " ")
	return content
}

// withoutHelperMarks allows for the clean filter, which a status needs, and for
// the merge driver, which the user's own preview runs.
func withoutHelperMarks(state gittest.State) gittest.State {
	delete(state, ".git/ran-clean")
	delete(state, ".git/ran-merge")
	return state
}
