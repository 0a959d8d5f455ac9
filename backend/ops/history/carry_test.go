package history_test

import (
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func stacked(t *testing.T, script string) workspacetest.User {
	t.Helper()
	repo := gittest.WithCommits(t, 2)
	repo.Sh(workspacetest.MakeStack + script)
	return workspacetest.Open(repo)
}

// expectStack also checks that no branch is left on other commits.
func expectStack(u workspacetest.User, want string) {
	u.T.Helper()
	if got := strings.TrimSpace(strings.ReplaceAll(u.Sh(workspacetest.ShowStack), "HEAD -> ", "")); got != want {
		u.T.Errorf("got %q, want %q", got, want)
	}
}

const wholeStack = "ui2 (ui) ui1 api2 (api) api1 model2 (model) model1"

func amendWith(paths ...git.Path) plan.Request {
	return plan.NewRequest("amend", plan.Args{"paths": paths})
}

func TestAnAmendLowInAStackCarriesTheBranchesAbove(t *testing.T) {
	t.Parallel()
	u := stacked(t, "git switch -q model; echo mended >model2; echo mine >>1.txt")
	before := u.State()
	done := u.CheckRun(amendWith("model2"))
	u.ExpectNote(done.Preview, "2 branches are carried along: api, ui.")
	expectStack(u, wholeStack)
	u.Expect("git show ui:model2; git branch --show-current; git status -s", "mended\nmodel\n M 1.txt")
	u.Expect("git log --format=%an main..ui | uniq", "Ada")
	u.ExpectNoAlarm()

	u.CollectGarbage()
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestAmendingIntoALowCommitCarriesTheBranchesBelowAndBeside(t *testing.T) {
	t.Parallel()
	u := stacked(t, "git switch -qc side api~; "+workspacetest.CommitFile("side1")+"git switch -q ui; echo mended >model1")
	u.CheckRun(plan.NewRequest("amend_into", plan.Args{"target": "model~", "paths": []git.Path{"model1"}}))
	expectStack(u, wholeStack)
	u.Expect("git show side:model1; git rev-parse side~", "mended\n"+u.Sh("git rev-parse api~"))
}

func TestARewriteLeavesEachBranchOnItsOwnWork(t *testing.T) {
	t.Parallel()
	for want, todo := range map[string][]string{
		"ui2 (ui) ui1 api2 (api) api1 model1 (model)":         {"drop model2", "pick api1", "pick api2", "pick ui1", "pick ui2"},
		"ui2 (ui) ui1 api1 (api) model2 (model) model1":       {"pick api1", "fixup api2", "pick ui1", "pick ui2"},
		"ui2 (ui) ui1 api1 (api) api2 model2 (model) model1":  {"pick api2", "pick api1", "pick ui1", "pick ui2"},
		"ui2 (ui) ui1 Other (api) api1 model2 (model) model1": {"reword api2 Other", "pick ui1", "pick ui2"},
	} {
		t.Run(todo[0], func(t *testing.T) {
			t.Parallel()
			u := stacked(t, "")
			u.CheckRun(u.RewriteRequest(todo...))
			expectStack(u, want)
		})
	}
}

func TestABranchThatConflictsIsCheckedOutUntilItIsResolved(t *testing.T) {
	t.Parallel()
	u := stacked(t, "echo theirs >model2; git commit -qa --amend --no-edit; git switch -q model; echo ours >model2")
	before := u.State()
	u.Approve(u.Propose(amendWith("model2")), plan.NeedsAttention)

	u = u.Restart()
	u.CheckRun(workspacetest.Resolve("model2", "theirs"))
	u.Do(plan.NewRequest("continue", nil))
	expectStack(u, wholeStack)
	u.Expect("git show api:model2 ui:model2; git branch --show-current", "ours\ntheirs\nmodel")
	u.Undo()
	u.ExpectState("after the undo", workspacetest.WithoutOrigHead(before), workspacetest.WithoutOrigHead(u.State()))
}

func TestBranchesFollowWhatIsDoneAtAnEdit(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ script, want string }{
		"nothing":      {"true", wholeStack},
		"an amend":     {"echo mended >api1; git commit -qa --amend --no-edit", wholeStack},
		"a new commit": {workspacetest.CommitFile("more"), "ui2 (ui) ui1 api2 (api) more api1 model2 (model) model1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := stacked(t, "")
			u.Approve(u.Propose(u.RewriteRequest("edit api1", "pick api2", "pick ui1", "pick ui2")), plan.NeedsAttention)
			u.Sh(test.script)
			u.Do(plan.NewRequest("continue", nil))
			expectStack(u, test.want)
		})
	}
}

func TestALowerBranchKeepsItsPlaceWhenACommitAboveItIsSkipped(t *testing.T) {
	t.Parallel()
	u := stacked(t, "echo theirs >model1; git commit -qa --amend --no-edit")
	u.Approve(u.Propose(u.RewriteRequest("drop model1", "pick model2", "pick api1", "pick api2", "pick ui1", "pick ui2")), plan.NeedsAttention)
	u.Do(plan.NewRequest("skip", nil))
	expectStack(u, "ui1 (ui) api2 (api) api1 model2 (model)")
}

func TestWhatIsNotCarriedIsNamed(t *testing.T) {
	t.Parallel()
	u := stacked(t, "git switch -q model; git branch backup; git worktree add -q trees/api api; echo mended >model2")
	kept := u.Sh("git rev-parse backup api ui main")
	done := u.CheckRun(amendWith("model2"))
	u.ExpectNoteContaining(done.Preview, "api stays on the old commits, because the worktree")
	u.ExpectNote(done.Preview, "ui stays on the old commits, with the branch that it stands on.")
	u.Expect("git rev-parse backup api ui main", kept)
}

func TestAnUntickedBranchStays(t *testing.T) {
	t.Parallel()
	u := stacked(t, "git switch -q model; echo mended >model2")
	kept := u.Sh("git rev-parse ui")
	edits := plan.Edits{Choices: map[git.Path]bool{"refs/heads/ui": false}}
	u.CheckPlan(gittest.Must(u.Pipeline.Refresh(t.Context(), u.Propose(amendWith("model2")).ID, edits)))
	u.Expect("git show api:model2; git rev-parse ui", "mended\n"+kept)
}

func TestTheMainBranchIsNeverCarried(t *testing.T) {
	t.Parallel()
	u := stacked(t, "git branch -f main api; git switch -q model; echo mended >model2")
	kept := u.Sh("git rev-parse main api ui")
	u.CheckRun(amendWith("model2"))
	u.Expect("git rev-parse main api ui", kept)
}

func TestARebaseNamesTheBranchesThatItLeaves(t *testing.T) {
	t.Parallel()
	u := stacked(t, "git switch -q main; "+workspacetest.CommitFile("news")+"git switch -q api")
	u.ExpectNoteContaining(u.Propose(workspacetest.On("rebase", "main")).Preview, "2 branches stay on the old commits: model, ui.")
}

func TestACarriedCommitKeepsItsBytes(t *testing.T) {
	t.Parallel()
	u := stacked(t, `printf 'Caf\351\n\n# kept  \n' | git -c i18n.commitEncoding=ISO-8859-1 commit -q --allow-empty --cleanup=verbatim -F- --date='@100000 +0545'
		echo 'Other <o@example.com> <test@example.com>' >.mailmap; git switch -q model; echo mended >model2`)
	const show = "git cat-file commit ui | grep -av '^tree\\|^parent\\|^committer' | od -c"
	want := u.Sh(show)
	u.CheckRun(amendWith("model2"))
	u.Expect(show, want)
}
