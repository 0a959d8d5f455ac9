package workspacetest

import (
	"regexp"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/undo"
	"belay/backend/plan"
)

// CheckRun proposes and approves a request, and asks git whether it did as previewed.
// It may stop at a conflict.
func (u User) CheckRun(req plan.Request) plan.Plan {
	u.T.Helper()
	return u.CheckPlan(u.Propose(req))
}

// CheckPlan approves a plan, and asks git whether it did as previewed. It may stop at a conflict.
func (u User) CheckPlan(proposed plan.Plan) plan.Plan {
	u.T.Helper()
	preview := proposed.Preview
	hadConflicts := len(u.Conflicts()) > 0

	done := gittest.Must(u.Pipeline.Approve(u.T.Context(), proposed.ID, true))
	hasRun := done.Status == plan.Completed || done.Status == plan.NeedsAttention
	if done.Result.Error != nil || !hasRun {
		u.T.Fatalf("%s: %s; %#v", preview.Title, done.Status, done.Result.Error)
	}

	u.expectNoDeviation(done)
	if preview.ResultTree != "" {
		u.Expect("git rev-parse -q --verify HEAD^{tree} || git hash-object -t tree /dev/null", string(preview.ResultTree))
	}
	conflicts := u.Conflicts()
	if !hadConflicts && !slices.Equal(conflicts, ownNames(preview.Conflicts)) {
		u.T.Errorf("%s: conflicts in %q, but the preview said %q", preview.Title, conflicts, preview.Conflicts)
	}
	return done
}

// CheckRoundTrip runs a request, undoes it and redoes it, with a garbage
// collection before each return. It returns the error if the request is refused.
func (u User) CheckRoundTrip(req plan.Request) error {
	u.T.Helper()
	return u.CheckRoundTripFrom(u.StateWithServer(), req)
}

// CheckRoundTripFrom makes a round trip whose undo must return to start. For a later
// step of an operation, that is the state before its first.
func (u User) CheckRoundTripFrom(start gittest.State, req plan.Request) error {
	u.T.Helper()
	work := u.workAtRisk(req)
	untouched := WithoutHelperMarks(u.Bytes())
	proposed, err := u.Pipeline.Propose(u.T.Context(), plan.FromUser, req)
	u.ExpectState("after the preview", untouched, WithoutHelperMarks(u.Bytes()))
	if err != nil {
		return err
	}

	done := u.CheckPlan(proposed)
	u.checkOverwrites(proposed.Preview, work)
	if proposed.Preview.Irreversible {
		_, err := u.Pipeline.Preview(u.T.Context(), plan.FromUser, UndoOf(done))
		u.ExpectError(err, undo.ErrNothingToUndo)
		return nil
	}

	after := u.StateWithServer()
	undone := u.checkUndo(done, "after the undo", start)
	u.checkUndo(undone, "after undoing the undo", after)
	return nil
}

// checkUndo takes a plan back after git has forgotten what it can.
func (u User) checkUndo(done plan.Plan, when string, want gittest.State) plan.Plan {
	u.T.Helper()
	u.CollectGarbage()
	undone := u.Do(UndoOf(done))
	u.expectNoDeviation(undone)
	u.ExpectState(when, want, u.StateWithServer())
	u.Sh("git fsck --connectivity-only --no-dangling")
	return undone
}

// expectNoDeviation fails if a run is said to differ from its preview. The only cause
// that it accepts is a hook that edits messages.
func (u User) expectNoDeviation(done plan.Plan) {
	u.T.Helper()
	deviation := done.Result.Deviation
	if deviation == nil {
		return
	}
	hasMessageHook := u.Sh("ls .git/hooks/commit-msg 2>/dev/null || true") != ""
	if deviation.Key != "note.other_message" || !hasMessageHook {
		u.T.Errorf("%s: %s", done.Preview.Title, deviation)
	}
}

// StateWithServer is the repository's state, with its remote-tracking branches and
// the refs of an origin that is a folder.
func (u User) StateWithServer() gittest.State {
	u.T.Helper()
	state := u.State()
	state["git remote refs"] = u.Sh(`git for-each-ref refs/remotes
		if origin=$(git config remote.origin.url) && [ -d "$origin" ]; then git -C "$origin" for-each-ref; fi`)
	return state
}

// sideName is what git adds to a file that collides with a folder.
var sideName = regexp.MustCompile(`~(HEAD|(parent of )?[0-9a-f]{7,}.*)$`)

// Conflicts lists the files that git has as unmerged, sorted.
func (u User) Conflicts() []git.Path {
	u.T.Helper()
	var paths []git.Path
	for _, record := range u.Records("ls-files -z --unmerged") {
		_, path, _ := strings.Cut(record, "\t")
		paths = append(paths, git.Path(path))
	}
	return ownNames(paths)
}

// ownNames cannot tell a side's name from a file that a resolution has left under one.
func ownNames(names []git.Path) (paths []git.Path) {
	for _, name := range names {
		paths = append(paths, git.Path(sideName.ReplaceAllString(string(name), "")))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// WithoutHelperMarks deletes from a state the marks of two helper programs: the clean
// filter, which a status needs, and the merge driver, which the user's own preview runs.
func WithoutHelperMarks(state gittest.State) gittest.State {
	delete(state, ".git/ran-clean")
	delete(state, ".git/ran-merge")
	return state
}
