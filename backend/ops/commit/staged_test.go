package commit_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/commit"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

const (
	lastCommitsLines = "git show -U0 --format= | grep '^[-+][^-+]' | xargs"
	stagedLines      = "git diff -U0 --cached | grep '^[-+][^-+]' | xargs"
)

// withNumbers has committed the numbers 1 to 30 as the file n, and then run a script
// in which `put LINE TEXT` replaces a line of it.
func withNumbers(t *testing.T, script string) workspacetest.User {
	t.Helper()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`seq 30 >n; git add n; git commit -qm Numbers
		put() { awk -v n=$1 -v text=$2 '{ print NR == n ? text : $0 }' n >.git/n; cat .git/n >n; }
		` + script)
	return u
}

// line28 picks the replacement of that line.
func line28(u workspacetest.User, path git.Path) git.Lines {
	lines := u.PickLines(path, workspacetest.Containing(""))
	lines.Removed, lines.Added = []int{28}, []int{28}
	return lines
}

func TestWhatIsStagedOutlastsACommitOfOtherLines(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		setup, staged string
		isDisplaced   bool
	}{
		"changed again on disk":  {setup: "put 2 staged; git add n; put 2 later; put 28 picked", staged: "-2 +staged"},
		"taken back on disk":     {setup: "put 2 staged; git add n; put 2 2; put 28 picked", staged: "-2 +staged"},
		"the picked line too":    {setup: "put 2 staged; put 28 picked; git add n; put 15 later", staged: "-2 +staged"},
		"beside the picked line": {setup: "put 27 staged; put 28 picked; git add n", staged: "-27 +staged"},
		"only the picked line":   {setup: "put 28 picked; git add n; put 2 later"},
		"under the picked line":  {setup: "put 2 staged; put 28 first; git add n; put 28 picked", staged: "-2 +staged", isDisplaced: true},
	} {
		for _, action := range []plan.Action{"commit", "amend"} {
			t.Run(name+" "+string(action), func(t *testing.T) {
				t.Parallel()
				u := withNumbers(t, test.setup)
				before, files := u.State(), u.Files()
				req := workspacetest.CommitLines(line28(u, "n"))
				req.Action = action
				proposed := u.Propose(req)
				if workspacetest.HasWarning(proposed.Preview, "note.staged_displaced") != test.isDisplaced {
					t.Errorf("got the notes %v", proposed.Preview.Notes)
				}
				u.CheckPlan(proposed)
				u.Expect("git show HEAD:n | grep -n '[a-z]'", "28:picked")
				u.Expect(stagedLines, test.staged)
				u.ExpectState("after the commit", files, u.Files())
				u.Undo()
				u.ExpectState("after the undo", before, u.State())
			})
		}
	}
}

func TestWhatIsStagedFollowsARenameAndStaysOutOfASeries(t *testing.T) {
	t.Parallel()
	u := withNumbers(t, "put 2 staged; git add n; put 2 later; put 28 picked; git mv n moved; echo new >other")
	u.CheckRun(plan.NewRequest("commit", plan.Args{"lines": []git.Lines{line28(u, "moved")}, "commits": []plan.CommitPart{
		{Message: "First", Paths: []git.Path{"moved"}},
		{Message: "Second", Paths: []git.Path{"other"}},
	}}))
	u.Expect(lastCommitsLines, "+new")
	u.Expect(stagedLines+"; git status -s", "-2 +staged\nMM moved")
}

func TestPickedLinesLeaveAChangeOfModeOut(t *testing.T) {
	t.Parallel()
	for setup, stagedMode := range map[string]string{"chmod +x n": "100644", "chmod +x n; git add n": "100755"} {
		u := withNumbers(t, setup+"; put 2 later; put 28 picked")
		u.Do(workspacetest.CommitLines(line28(u, "n")))
		u.Expect("git ls-tree HEAD n | cut -c1-6; git ls-files -s n | cut -c1-6; test -x n", "100644\n"+stagedMode)
	}
}

func TestAMergeIsNotCommittedWithoutSomeOfItsLines(t *testing.T) {
	t.Parallel()
	u := withNumbers(t, `git switch -qc other; put 2 theirs; put 28 too; git commit -qam Other
		git switch -q main; git merge -q --no-ff --no-commit other`)
	u.ExpectRefusal(workspacetest.CommitLines(line28(u, "n")), commit.ErrPartialCommit)
}
