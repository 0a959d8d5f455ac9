package workspace_test

import (
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/gittest"
	"belay/backend/plan"
)

// scenario is one request to try in every awkward repository.
type scenario struct {
	name string
	// setup need not succeed: a repository may refuse git too.
	setup   string
	request func(user) plan.Request
}

func always(req plan.Request) func(user) plan.Request { return func(user) plan.Request { return req } }

func on(action plan.Action, target string) func(user) plan.Request {
	return always(act(action, target))
}

func withAllChanges(action plan.Action) func(user) plan.Request {
	return func(u user) plan.Request {
		req := plan.Request{Action: action, Message: "Everything"}
		for _, change := range gittest.Must(u.space.Repo.Status(u.T.Context())).Changes {
			if change.Kind != git.Nested || action == plan.Discard {
				req.Paths = append(req.Paths, change.Path)
			}
		}
		return req
	}
}

const (
	// edits are in the way of most operations, and conflict with none.
	edits = `echo edit >>README.md; echo staged >fresh.txt; git add fresh.txt; echo more >>fresh.txt; echo loose >loose.txt`
	// clash collides with the last commit of main, and with the only one of other.
	clash     = edits + `; mkdir -p src; echo mine >src/app.txt; echo mine >other.txt`
	mendHook  = `; sed -i.bak /FIXME/d notes.txt && rm notes.txt.bak`
	stashSome = `git rm -q --cached intent.txt; echo stashed >>README.md; echo new >stashed.txt; git stash push -u -- README.md stashed.txt`
	sideTree  = `git worktree add -b beside ../beside HEAD && cd ../beside && echo edit >>README.md && echo staged >s && git add s &&
		echo ignored.env >.gitignore && echo key >ignored.env && mkdir empty`
)

var scenarios = []scenario{
	{"hard-reset", "", on(plan.ResetHard, "HEAD~1")},
	{"hard-reset-across", "", on(plan.ResetHard, "other")},
	{"hard-reset-in-place", edits, on(plan.ResetHard, "HEAD")},
	{"mixed-reset", "", on(plan.ResetMixed, "HEAD~1")},
	{"soft-reset", "", on(plan.ResetSoft, "HEAD~1")},
	{"commit", edits + mendHook, withAllChanges(plan.Commit)},
	{"amend", edits + mendHook, withAllChanges(plan.Amend)},
	{"amend-into", edits + mendHook + "; printf whole >whole.txt", always(plan.Request{Action: plan.AmendInto, Target: "HEAD", Paths: []git.Path{"whole.txt"}})},
	{"commit-staged", edits + "; rm -f .git/hooks/pre-commit", always(plan.Request{Action: plan.Commit, Message: "Staged", Staged: true})},
	{"uncommit", "", on(plan.Uncommit, "")},
	{"discard", edits, withAllChanges(plan.Discard)},

	{"merge", edits, on(plan.Merge, "other")},
	{"merge-with-clash", clash, on(plan.Merge, "other")},
	{"rebase", edits, on(plan.Rebase, "other")},
	{"cherry-pick", edits, on(plan.CherryPick, "other")},
	{"revert", edits, always(plan.Request{Action: plan.Revert, Target: "HEAD", Mainline: 1})},
	{"checkout", "", on(plan.Checkout, "other")},
	{"checkout-with-clash", clash, on(plan.Checkout, "other")},
	{"checkout-by-force", clash, always(plan.Request{Action: plan.Checkout, Target: "other", IfUncommitted: plan.Overwrite})},
	{"checkout-commit", edits, on(plan.Checkout, "HEAD~1")},
	{"checkout-new", edits, always(plan.Request{Action: plan.Checkout, Name: "topic/new"})},

	{"branch-create", "", always(plan.Request{Action: plan.BranchCreate, Name: "topic/new", Target: "HEAD~1"})},
	{"branch-delete", "git config branch.other.description -kept", on(plan.BranchDelete, "other")},
	{"branch-rename", "", always(plan.Request{Action: plan.BranchRename, Name: "renamed"})},
	{"tag-create", "", always(plan.Request{Action: plan.TagCreate, Name: "v1", Message: "One"})},
	{"tag-delete", "git tag -am One v1", on(plan.TagDelete, "v1")},

	{"stash-push", edits, always(plan.Request{Action: plan.StashPush, IncludeUntracked: true})},
	{"stash-apply", stashSome, on(plan.StashApply, "")},
	{"stash-pop", stashSome, on(plan.StashPop, "")},
	{"stash-drop", stashSome, on(plan.StashDrop, "")},
	{"worktree-create", "", always(plan.Request{Action: plan.WorktreeCreate, Path: "trees/new"})},
	{"worktree-remove", sideTree, always(plan.Request{Action: plan.WorktreeRemove, Path: "../beside"})},

	{"abort", "[ -n \"$(git ls-files -u)\" ] || { git stash -q; git -c merge.ff=true merge --no-ff --no-commit other; }; " + edits, on(plan.Abort, "")},
	{"restore", "", func(u user) plan.Request {
		point := gittest.Must(u.space.Points.Save(u.T.Context(), ""))
		u.Sh("(set +e; git reset --hard other; git clean -fd; git branch -D other; git stash clear; echo later >later.txt) >/dev/null 2>&1")
		return act(plan.Restore, string(point.ID))
	}},
}

// TestEveryOperationMatchesItsPreviewAndIsUndoneExactly allows only the refusals
// that testdata/refusals.txt lists.
func TestEveryOperationMatchesItsPreviewAndIsUndoneExactly(t *testing.T) {
	t.Parallel()
	refusals := readRefusals()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			gittest.SomeAwkward(t, s.inSample, func(t *testing.T, name string, repo gittest.Repo) {
				u := open(repo)
				u.Sh("git cat-file -e ORIG_HEAD || git update-ref -d ORIG_HEAD") // in reftable, git cannot write a dangling one
				u.Sh("(set +e; " + s.setup + "\n) >/dev/null 2>&1 || true")
				var got fault.Code
				if err := u.checkRoundTrip(s.request(u)); err != nil {
					got = fault.From(err).Code
				}
				if want := refusals[s.name+" "+name]; got != want {
					t.Errorf("refusal: %s %s %#v, want %#v", s.name, name, got, want)
				}
			})
		})
	}
}

// inSample picks what `make test` runs: a fixed third of the hard resets, and a
// fortieth of the rest.
func (s scenario) inSample(repo string) bool {
	lot := crc32.ChecksumIEEE([]byte(s.name + repo))
	return gittest.IsFull() || s.name == "hard-reset" && lot%3 == 0 || lot%40 == 0
}

// readRefusals reads lines of the form "REPOSITORY CODE SCENARIO…".
func readRefusals() map[string]fault.Code {
	refusals := map[string]fault.Code{}
	for line := range strings.Lines(string(gittest.Must(os.ReadFile("testdata/refusals.txt")))) {
		if words := strings.Fields(line); len(words) > 2 && words[0] != "#" {
			for _, name := range words[2:] {
				refusals[name+" "+words[0]] = fault.Code(words[1])
			}
		}
	}
	return refusals
}
