package workspace_test

import (
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// scenario is one request to try in every awkward repository.
type scenario struct {
	name    string
	request func(user) plan.Request
	// refusals are the only repositories that may refuse it, with the reason.
	refusals map[string]error
}

func always(req plan.Request) func(user) plan.Request { return func(user) plan.Request { return req } }

var scenarios = []scenario{
	{"hard reset back", always(hardReset("HEAD~1")), map[string]error{
		"unborn": ops.ErrNoCommits, "hidden-edits": ops.ErrHiddenEdits,
	}},
	{"hard reset across", always(hardReset("other")), map[string]error{
		"unborn": ops.ErrNoCommits, "hidden-edits": ops.ErrHiddenEdits, "nested-repo": recovery.ErrRepositoryInTheWay,
	}},
	{"hard reset in place", func(u user) plan.Request {
		u.Write("README.md", "an edit, so that there is something to reset\n")
		return hardReset("HEAD")
	}, map[string]error{"unborn": ops.ErrNoCommits}},
	{"mixed reset", always(plan.Request{Action: plan.ResetMixed, Target: "HEAD~1"}), map[string]error{"unborn": ops.ErrNoCommits}},
	{"soft reset", always(plan.Request{Action: plan.ResetSoft, Target: "HEAD~1"}), map[string]error{
		"unborn": ops.ErrNoCommits, "mid-merge": ops.ErrSoftResetInMerge,
		"mid-rebase": ops.ErrSoftResetInMerge, "mid-cherry-pick": ops.ErrSoftResetInMerge,
	}},
	{"commit all", func(u user) plan.Request {
		u.Sh("echo new >brand-new.txt; sed -i.bak /FIXME/d notes.txt 2>/dev/null && rm notes.txt.bak || true")
		req := commit("Commit everything")
		for _, change := range gittest.Must(u.space.Repo.Status(u.T.Context())).Changes {
			if change.Kind != git.Nested {
				req.Paths = append(req.Paths, change.Path)
			}
		}
		return req
	}, map[string]error{"mid-merge": ops.ErrUnresolved, "mid-rebase": ops.ErrUnresolved, "mid-cherry-pick": ops.ErrUnresolved}},
}

func TestEveryOperationMatchesItsPreviewAndIsUndoneExactly(t *testing.T) {
	t.Parallel()
	for i, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			gittest.SomeAwkward(t, inSample(i, s), func(t *testing.T, name string, repo gittest.Repo) {
				u := open(repo)
				req := s.request(u)
				if reason := s.refusals[name]; reason != nil {
					u.expectRefusal(req, reason)
					return
				}
				if err := u.checkRoundTrip(req); err != nil {
					t.Fatalf("refused: %#v", err)
				}
			})
		})
	}
}

// inSample picks what `make test` runs: the first scenario everywhere, and of
// the others a fixed sixth.
func inSample(position int, s scenario) func(name string) bool {
	return func(name string) bool {
		return gittest.IsFull() || position == 0 || crc32.ChecksumIEEE([]byte(s.name+name))%6 == 0
	}
}

// checkRoundTrip runs a request, undoes it and redoes it, with a garbage
// collection before each return. It returns the error if the request is refused.
func (u user) checkRoundTrip(req plan.Request) error {
	u.T.Helper()
	before, files := u.State(), u.Files()
	committed := u.committedFiles()
	untouched := withoutHelperMarks(u.Bytes())
	proposed, err := u.Propose(u.T.Context(), plan.FromUser, req)
	u.ExpectState("after the preview", untouched, withoutHelperMarks(u.Bytes()))
	if err != nil {
		return err
	}

	done := u.approve(proposed, plan.Completed)
	u.Expect("git rev-parse HEAD^{tree}", string(proposed.Preview.ResultTree))
	u.checkOverwrites(proposed.Preview, files, committed)
	after := u.State()

	u.CollectGarbage()
	undone := u.do(undo)
	u.ExpectState("after the undo", before, u.State())
	u.Sh("git fsck --connectivity-only --no-dangling")

	u.CollectGarbage()
	u.do(undoOf(undone))
	u.ExpectState("after undoing the undo", after, u.State())
	u.Sh("git fsck --connectivity-only --no-dangling")
	if done.Result.Deviated {
		return errors.New("the result was reported to differ from the preview")
	}
	return nil
}

// committedFiles lists the files that a fresh index finds equal to HEAD.
func (u user) committedFiles() []string {
	return strings.Split(u.Sh(`git rev-parse -q --verify HEAD >/dev/null || exit 0
		export GIT_INDEX_FILE=$(mktemp -u); trap 'rm -f "$GIT_INDEX_FILE"' EXIT
		git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.sparseCheckout=false -c core.splitIndex=false "$@"; }
		git read-tree HEAD && git update-index -q --refresh >/dev/null
		comm -z -23 <(git ls-files -z | sort -z) <(git diff-files -z --name-only | sort -z)`), "\x00")
}

// checkOverwrites compares the preview's warning with what really happened to
// the files that held uncommitted content.
func (u user) checkOverwrites(preview plan.Preview, before gittest.State, committed []string) {
	u.T.Helper()
	after, nowCommitted := u.Files(), u.committedFiles()
	for path, content := range before {
		if strings.HasPrefix(content, "d") || slices.Contains(committed, path) {
			continue
		}
		warned := slices.Contains(preview.Overwrites, git.Path(path))
		if after[path] != content && !warned {
			u.T.Errorf("%q was overwritten with no warning", path)
		}
		if after[path] == content && warned && preview.Action == plan.ResetHard && !slices.Contains(nowCommitted, path) {
			u.T.Errorf("%q was said to be overwritten, but was not", path)
		}
	}
}

// withoutHelperMarks allows for the clean filter, which a status needs.
func withoutHelperMarks(state gittest.State) gittest.State {
	delete(state, ".git/ran-clean")
	return state
}
