package history_test

import (
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/history"
	"belay/backend/plan"
	"belay/backend/view/diff"
	"belay/backend/workspace/workspacetest"
)

// layered has a file whose lines come from main, "first" and "second", in turn.
func layered(t *testing.T) workspacetest.User {
	t.Helper()
	repo := gittest.New(t)
	repo.Sh(`seq 10 >f; git add f; git commit -qm base; git switch -qc topic
		sed -i 's/^7$/seven/' f; git commit -qam first; git branch lower
		sed -i 's/^2$/two\nand a half/; s/^8$/eight/' f; git commit -qam second`)
	return workspacetest.Open(repo)
}

func TestEachHunkGoesIntoTheCommitThatLastTouchedItsLines(t *testing.T) {
	t.Parallel()
	u := layered(t)
	u.Sh("sed -i 's/^seven$/SEVEN/; s/^two$/two\\nmore/; s/^5$/five/' f; echo new >new")
	files := u.Files()
	u.ExpectError(u.CheckRoundTrip(plan.NewRequest("absorb", nil)), nil)

	const changed = " -U0 --format=%s | grep '^[-+][^-+]\\|^first\\|^second' | xargs"
	u.Expect("git log -p main..HEAD"+changed, "second -2 +two +more +and a half -8 +eight first -7 +SEVEN")
	u.Expect("git diff"+changed+"; git status -s", "-5 +five\n M f\n?? new")
	u.Expect("git rev-parse lower", u.Sh("git rev-parse HEAD~"))
	u.ExpectState("the files", files, u.Files())
}

func TestNothingIsAbsorbedIntoTheMainBranchsCommits(t *testing.T) {
	t.Parallel()
	u := layered(t)
	u.Sh("sed -i 's/^5$/five/' f")
	u.ExpectRefusal(plan.NewRequest("absorb", nil), history.ErrNothingToAbsorb)
}

func TestAnUncheckedLineIsNotAbsorbed(t *testing.T) {
	t.Parallel()
	u := layered(t)
	u.Sh("sed -i 's/^seven$/SEVEN/; s/^two$/TWO/' f")
	lines := u.PickLines("f", func(line diff.Line) bool { return strings.EqualFold(line.Text, "two") })
	u.CheckRun(history.Absorb.Request(history.AbsorbArgs{Paths: []git.Path{"f"}, Lines: []git.Lines{lines}}))
	u.Expect("git diff -U0 | tail -2", "-seven\n+SEVEN")
}

func TestAHookThatRefusesTheHunksStopsAnAbsorb(t *testing.T) {
	t.Parallel()
	u := layered(t)
	u.Sh("sed -i 's/^seven$/SEVEN/' f")
	u.Hook("pre-commit", "exit 1")
	before := u.State()
	u.Approve(u.Propose(plan.NewRequest("absorb", nil)), plan.Failed)
	u.ExpectState("after the refusal", before, u.State())
}
