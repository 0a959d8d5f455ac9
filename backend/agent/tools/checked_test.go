package tools_test

import (
	"strings"
	"testing"

	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/commit"
	"belay/backend/plan"
	"belay/backend/view/compare"
	"belay/backend/view/diff"
	"belay/backend/workspace"
)

// withTwoHunks changes the first and the last line of long.txt, and all of 1.txt and 2.txt.
func withTwoHunks(t *testing.T) *agent {
	t.Helper()
	a := connect(gittest.WithCommits(t, 2))
	a.Sh(`seq 20 >long.txt; git add -A; git commit -qm Long; git tag start
		{ echo first; seq 2 20; } >long.txt; echo one >1.txt; git add -A
		{ echo first; seq 2 19; echo last; } >long.txt; echo two >2.txt`)
	return a
}

// firstHunkAndOneFile leaves out the last line of long.txt, and 2.txt.
func (a *agent) firstHunkAndOneFile() workspace.Choice {
	request := git.PatchRequest{File: git.Change{Path: "long.txt"}, From: git.Hash(a.Sh("git rev-parse HEAD")), Whole: true}
	script := diff.ParseScript(gittest.Must(a.space.Repo.Patch(a.T.Context(), request)))
	lines := git.Lines{Path: "long.txt", Versions: script.Versions, Removed: []int{1}, Added: []int{1}}
	return workspace.Choice{Unchecked: []git.Path{"2.txt"}, Lines: []git.Lines{lines}}
}

// expectCommitted approves a plan, and compares the lines that it added with want.
func (a *agent) expectCommitted(id plan.ID, want string) {
	a.T.Helper()
	ran := gittest.Must(a.space.Pipeline.Approve(a.T.Context(), id, true))
	a.Expect("git diff start HEAD | grep '^+[a-z]' | xargs", want)
	a.Expect("git rev-parse HEAD^{tree}", string(ran.Preview.ResultTree))
	a.Expect("tail -n1 long.txt", "last")
}

func TestACommitLeavesOutWhatIsUnchecked(t *testing.T) {
	t.Parallel()
	const series = `"commits":[{"message":"One","paths":["1.txt"]},{"message":"Long","paths":["long.txt"]}]`
	for name, test := range map[string]struct {
		onlyStaged   bool
		fields, want string
	}{
		"by name":                    {false, `"message":"Save","paths":["./long.txt","1.txt"]`, "+one +first"},
		"with no paths":              {false, `"message":"Save"`, "+one +first"},
		"in a series":                {false, series, "+one +first"},
		"another file":               {false, `"message":"Save","paths":["2.txt"]`, "+two"},
		"only staged, by name":       {true, `"message":"Save","paths":["long.txt","1.txt"]`, "+one +first"},
		"only staged, with no paths": {true, `"message":"Save"`, "+one +first"},
		"only staged, a whole file":  {true, `"message":"Save","paths":["1.txt"]`, "+one"},
		"only staged, as one part":   {true, `"commits":[{"message":"Save","paths":["long.txt","1.txt"]}]`, "+one +first"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := withTwoHunks(t)
			if test.onlyStaged {
				a.space.Checked.Set(workspace.Choice{Staged: true})
			} else {
				a.space.Checked.Set(a.firstHunkAndOneFile())
			}
			id := a.propose("create_operation_plan", `{"action":"commit",`+test.fields+`}`)
			a.space.Checked.Set(workspace.Choice{}) // a later tick does not change what was previewed
			a.expectCommitted(id, test.want)
		})
	}
}

func TestAnMCPClientSeesAndCommitsOnlyTheCheckedLines(t *testing.T) {
	t.Parallel()
	a := withTwoHunks(t)
	a.table = tools.Table{Host: a.space.ClientHosts()("client"), Rules: defaultRules()}
	for _, choice := range []workspace.Choice{{Staged: true}, a.firstHunkAndOneFile()} {
		a.space.Checked.Set(choice)
		a.expect("get_repository_status", "",
			`"unstaged":false,"checked":true}`, `"unstaged":true,"checked":false}`, `"checked":true,"partlyChecked":true}`)
		if patch := a.expect("get_diff", `{"filePath":"long.txt","checked":true}`, "+first"); strings.Contains(patch, "last") {
			t.Errorf("got %s", patch)
		}
	}
	id := a.propose("create_operation_plan", `{"action":"commit","message":"Save","paths":["long.txt"]}`)
	a.expect("apply_operation_plan", object("planId", id))
	a.expectCommitted(id, "+first")
}

func TestACommitThatCannotKeepToTheChoiceIsRefused(t *testing.T) {
	t.Parallel()
	a := withTwoHunks(t)
	const request = `{"action":"commit","message":"Save","paths":["long.txt"]}`
	a.space.Checked.Set(workspace.Choice{Staged: true})
	a.expectError("create_operation_plan", request, workspace.ErrOnlyStaged)

	a.space.Checked.Set(a.firstHunkAndOneFile())
	a.Sh("echo more >>long.txt")
	a.expectError("create_operation_plan", request, compare.ErrLinesMoved)

	a.space.Checked.Set(workspace.Choice{Unchecked: []git.Path{"1.txt", "2.txt", "long.txt"}})
	a.expectError("create_operation_plan", `{"action":"commit","message":"Save"}`, commit.ErrNoFiles)
}
