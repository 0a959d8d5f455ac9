package take_test

import (
	"maps"
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/take"
	"belay/backend/review"
	"belay/backend/workspace/workspacetest"
)

func TestMain(m *testing.M) { workspacetest.Main(m) }

// reviewed has an agent beside the user, which has changed lines 5 and 25, renamed a file and added one.
func reviewed(t *testing.T) (user, agent workspacetest.User, parts map[git.Path]take.Part) {
	user = workspacetest.Open(gittest.WithCommits(t, 1))
	user.Sh(`seq 30 >a.txt; seq 100 120 >old.txt; git add -A; git commit -qm Lines; git worktree add -qb topic ../topic; cd ../topic
		sed -i '5s/.*/five/; 25s/.*/twenty-five/' a.txt; mv old.txt moved.txt; echo run >run.sh; chmod +x run.sh`)
	parts = map[git.Path]take.Part{}
	for _, file := range gittest.Must(user.Space.Reviews.Read(t.Context(), review.Request{Target: "topic"})).Files {
		parts[file.Path] = take.Part{Path: file.Path, OriginalPath: file.OriginalPath, Old: file.Old, New: file.New}
	}
	return user, workspacetest.Open(user.At("../topic")), parts
}

func hunk(part take.Part, line int) take.Args {
	part.Removed = []int{line}
	part.Added = []int{line}
	return take.Args{Parts: []take.Part{part}}
}

func TestWhatWasShownIsTakenBesideOnesOwnEdits(t *testing.T) {
	t.Parallel()
	u, agent, parts := reviewed(t)
	u.Sh("sed -i 15s/.*/mine/ a.txt")
	agent.Sh("echo later >run.sh")
	u.CheckRun(take.Take.Request(hunk(parts["a.txt"], 25)))
	u.Expect("sed -n '5p;15p;25p' a.txt | xargs", "5 mine twenty-five")

	all := take.Take.Request(take.Args{Parts: slices.Collect(maps.Values(parts))})
	u.CheckRun(all)
	u.Expect("sed -n 5p a.txt; test -x run.sh; cat run.sh; git status -s", "five\nrun\n M a.txt\n D old.txt\n?? moved.txt\n?? run.sh")
	u.ExpectRefusal(all, ops.ErrNothingToDo)
}

func TestTakingALineThatOneHasEditedIsAConflict(t *testing.T) {
	t.Parallel()
	u, _, parts := reviewed(t)
	u.Sh("sed -i 5s/.*/mine/ a.txt")
	before := u.State()
	u.ExpectPaths("conflicts", u.CheckRun(take.Take.Request(hunk(parts["a.txt"], 5))).Preview.Conflicts, "a.txt")
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestTakingWhatUndoesOnesOwnEditsSaysSo(t *testing.T) {
	t.Parallel()
	u, _, parts := reviewed(t)
	u.Sh("sed -i 15s/.*/mine/ a.txt; echo mine >mine.txt")
	u.ExpectPaths("overwrites", u.Propose(take.Take.Request(hunk(parts["a.txt"], 5))).Preview.Overwrites)

	var compared take.Args
	for _, file := range gittest.Must(u.Space.Reviews.Read(t.Context(), review.Request{Target: "topic", Other: git.Path(u.Dir)})).Files {
		compared.Parts = append(compared.Parts, take.Part{Path: file.Path, OriginalPath: file.OriginalPath, Old: file.Old, New: file.New})
	}
	preview := u.CheckRun(take.Take.Request(compared)).Preview
	if u.ExpectPaths("overwrites", preview.Overwrites, "a.txt", "mine.txt"); !preview.Destructive {
		t.Error("it would run with no dialog")
	}
}

func TestRevertingKeepsWhatTheAgentHasWrittenSince(t *testing.T) {
	t.Parallel()
	_, agent, parts := reviewed(t)
	agent.Sh("sed -i '15s/.*/later/; 25s/.*/again/' a.txt")
	agent.ExpectRefusal(take.Revert.Request(hunk(parts["a.txt"], 25)), take.ErrMovedOn)

	done := agent.Do(take.Revert.Request(hunk(parts["a.txt"], 5)))
	agent.ExpectPaths("overwrites", done.Preview.Overwrites, "a.txt")
	agent.Do(take.Revert.Request(take.Args{Parts: []take.Part{parts["moved.txt"], parts["run.sh"]}}))
	agent.Expect("sed -n '5p;15p;25p' a.txt | xargs; git status -s", "5 later again\n M a.txt")
	agent.ExpectNoAlarm()
}

func TestAPartThatIsNoFileOfTheWorktreeIsRefused(t *testing.T) {
	t.Parallel()
	u, _, parts := reviewed(t)
	outside := parts["run.sh"]
	outside.Path = ".git/hooks/pre-commit"
	u.ExpectRefusal(take.Take.Request(take.Args{Parts: []take.Part{outside}}), take.ErrNotAFile)
	u.Sh("rm -r .git/belay/review/shown")
	u.ExpectRefusal(take.Take.Request(take.Args{Parts: []take.Part{parts["run.sh"]}}), take.ErrGone)
}
