package history_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/history"
	"belay/backend/plan"
	"belay/backend/view/compare"
	"belay/backend/workspace/workspacetest"
)

func TestACommitIsSplitByFilesAndLines(t *testing.T) {
	t.Parallel()
	u := stacked(t, `printf 'one\ntwo\nthree\n' >lines; git mv ui1 moved; git add lines; git commit -qm Mixed --author='Ada <ada@example.com>'
		git branch lower; `+workspacetest.CommitFile("later")+"echo mine >>later")
	u.Hook("commit-msg", `echo >>$1; echo Checked >>$1`)
	file := compare.Request{File: git.Change{Path: "lines"}, From: git.Hash(u.Sh("git rev-parse HEAD~2")), To: git.Hash(u.Sh("git rev-parse HEAD~")), AsStored: true}
	versions := gittest.Must(compare.Files(t.Context(), u.Space.Repo, file)).Diff.Versions

	u.ExpectError(u.CheckRoundTrip(history.Split.Request(history.SplitArgs{
		TargetArgs: history.TargetArgs{Target: "HEAD~"},
		Paths:      []git.Path{"moved", "lines"},
		Lines:      []git.Lines{{Path: "lines", Versions: versions, Added: []int{1, 3}}},
		Message:    "First",
	})), nil)
	u.Expect("git log -3 --format='%s %an'; git status -s", "later Test User\nMixed Ada\nFirst Ada\n M later")
	u.Expect("git show HEAD~2:lines HEAD~2:moved; git log -1 --format=%b HEAD~2", "one\nthree\nui1\nChecked\n")
	u.Expect("git rev-parse lower", u.Sh("git rev-parse HEAD~"))
}

func TestASplitThatLeavesACommitEmptyIsRefused(t *testing.T) {
	t.Parallel()
	u := stacked(t, "")
	split := plan.NewRequest("split", plan.Args{"target": "HEAD", "message": "First"})
	u.ExpectRefusal(split, history.ErrSplitsNothing)
	u.ExpectRefusal(split.With("paths", []git.Path{"ui2"}), history.ErrSplitsNothing)
	u.ExpectRefusal(split.With("paths", []git.Path{"ui1"}), git.ErrNotChanged)
}

func TestTheOldestCommitOfAShallowCloneIsNotSplit(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	repo.Sh("git rev-parse HEAD >.git/shallow")
	split := workspacetest.On("split", "HEAD").With("message", "Part").With("paths", []git.Path{"2.txt"})
	workspacetest.Open(repo).ExpectRefusal(split, history.ErrShallowEdge)
}
