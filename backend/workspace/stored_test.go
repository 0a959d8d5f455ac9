package workspace_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

// showServer prints the subject of the newest commit on the server.
const showServer = "git -C ../origin.git log -1 --format=%s"

func unpack(t *testing.T, sample string) gittest.Repo {
	t.Helper()
	folder := gittest.Repo{T: t, Dir: gittest.Must(filepath.EvalSymlinks(t.TempDir()))}
	folder.Sh("tar -xzf " + gittest.Must(filepath.Abs("testdata/"+sample)) + " --no-same-owner")
	return folder
}

// The sample has, oldest first: a pinned point, a loss, a deleted worktree, a
// discard, and a merge that has stopped with work set aside. Git has collected its
// garbage, so only the store has what was lost.
func TestAStoreOfTheFirstFormatOpensWhole(t *testing.T) {
	t.Parallel()
	repo := unpack(t, "store-v1.tar.gz")
	// A worktree's place is stored as an absolute path.
	repo.Sh(`sed -i "s#/tmp/belay-sample#$PWD#" shop/.git/belay/points/*`)
	audit := filepath.Join(repo.Dir, "audit.jsonl")
	u := workspacetest.OpenWith(repo.At("shop"), workspace.Options{AuditFile: audit})
	earlier := string(gittest.Must(os.ReadFile(audit)))

	points := map[string]string{}
	for _, moment := range gittest.Must(u.Space.Points.Timeline.ListAll()) {
		if points[moment.Label] = string(moment.ID); moment.Problem != nil {
			t.Fatal(moment.Problem)
		}
	}
	u.Do(plan.NewRequest("abort", nil))
	u.Expect("cat count.txt", "set aside")
	u.Do(plan.NewRequest("undo", plan.Args{"target": points["Discard the changes to 1.txt"]}))
	u.Expect("cat 1.txt", "discarded")
	u.Do(plan.NewRequest("recover", plan.Args{"target": points["Commits and edits to 1 file disappeared"]}))
	u.Expect("cat lost.txt; git log -1 --format=%s gone; git stash list --format=%s", "lost\nGone\nOn main: Stashed")
	u.Do(plan.NewRequest("recover", plan.Args{"target": points["The worktree side disappeared, with uncommitted work in 1 file"]}))
	u.Expect("cat ../side/side.txt", "side")
	u.Do(plan.NewRequest("restore", plan.Args{"target": points["First"]}))
	u.Expect("git status -s; cat 2.txt", "MM 2.txt\nunstaged")

	later, isKept := strings.CutPrefix(string(gittest.Must(os.ReadFile(audit))), earlier)
	lastOf := func(log string) (line map[string]any) {
		_ = json.Unmarshal([]byte(log[strings.LastIndex(log, "{"):]), &line)
		return line
	}
	for field := range lastOf(earlier) {
		if !isKept || lastOf(later)[field] == nil {
			t.Errorf("the audit log has lost a line, or the field %s", field)
		}
	}
}

// The sample has a commit whose hook took away the unstaged part of a file and failed,
// and then a restore that failed midway.
func TestAStoreOfTheSecondFormatOpensWhole(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(unpack(t, "store-v2.tar.gz").At("shop"))
	halfDone, losses := u.Situation().Interrupted, u.Losses()
	if halfDone == nil || !halfDone.Failed || len(losses) != 1 || losses[0].Loss.During.String() != "Commit “Part”" {
		t.Fatalf("got %+v and %+v", halfDone, losses)
	}
	u.Do(plan.NewRequest("undo", plan.Args{"target": string(halfDone.Point)}))
	u.Expect("git status -s", "M  1.txt")
	u.Do(plan.NewRequest("recover", plan.Args{"target": string(losses[0].ID)}))
	u.Expect("git status -s; cat 1.txt", "MM 1.txt\n1\npicked\nrest")
}

func TestAStopOfTheFirstFormatIsContinuedAndUndone(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(unpack(t, "store-v1.tar.gz").At("shop"))
	u.CheckRun(workspacetest.Resolve("count.txt", resolve.TakeOurs))
	u.Do(plan.NewRequest("continue", nil))
	u.Expect("git log -1 --format=%s HEAD^2; git status -s; cat count.txt", "Theirs\n M count.txt\nset aside")
	u.CollectGarbage()
	u.Undo()
	u.Expect("git log --format=%s; git status -s; cat count.txt", "Commit 2\nCommit 1\n M count.txt\nset aside")
}

// The sample has a commit, "Sent", and then its push, from when an entry could have only one.
func TestAPushOfAnEarlierFormatIsUndone(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(unpack(t, "store-v1-push.tar.gz").At("shop"))
	u.Expect(showServer, "Sent")
	u.Undo()
	u.Expect("git log -1 --format=%s; "+showServer, "Sent\nCommit 2")
	u.Undo()
	u.Expect("git log -1 --format=%s; git status -s", "Commit 2\n M 1.txt")
}

// The sample has one plan. It has stashed 2.txt, committed "Sent", pushed that and a tag,
// and stopped in a merge with loose.txt set aside. It has yet to pop the stash and commit it.
func TestAPausedPlanOfTheThirdFormatIsContinuedAndUndone(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(unpack(t, "store-v3.tar.gz").At("shop"))
	u.CatchUp()
	if paused := u.Situation().Plan; paused == nil || len(paused.Rest) != 2 {
		t.Fatalf("got %+v", paused)
	}
	u.CheckRun(workspacetest.Resolve("count.txt", resolve.TakeTheirs))
	if continued := u.Do(plan.NewRequest("continue", nil)); workspacetest.HasWarning(continued.Preview, "note.target_moved") {
		t.Errorf("got %+v", continued.Preview.Notes)
	}
	const show = "git log -1 --format=%s; git status -s; git stash list; git -C ../origin.git tag; " + showServer
	u.Expect(show, "Last\nA  loose.txt\nv1\nSent")
	u.CollectGarbage()
	u.Undo()
	u.Expect(show, "Commit 2\n M 1.txt\n M 2.txt\nA  loose.txt\nCommit 2")
}

// The sample is the second home of a project that an agent has deleted. Before that it had, oldest
// first: a point with an ignored file, a restore, and a turn that lost one file and made another.
func TestASecondHomeOfTheFourthFormatOpensWhole(t *testing.T) {
	t.Parallel()
	folder := unpack(t, "store-v4.tar.gz")
	project := mirror.Projects(folder.At("projects").Dir).Missing()[0]
	if agent := project.Deletion.Agent; agent.Prompt != "Start again" {
		t.Errorf("got %+v", agent)
	}
	shop := folder.At("shop")
	gittest.Must(gittest.Must(workspace.PlanRevival(t.Context(), project, shop.Dir)).Run(t.Context(), workspace.Options{}))
	shop.Expect("git status -s; cat .env; ls .git/hooks", "?? agent.txt\nKEY=1\npre-push")

	u := workspacetest.Open(shop)
	u.Undo()
	u.Expect("cat 1.txt", "1\nedit")
	moments := gittest.Must(u.Space.Points.Timeline.List())
	turn := moments[slices.IndexFunc(moments, func(moment recovery.Moment) bool { return moment.Agent != nil })]
	u.Do(workspacetest.On("revert_turn", string(turn.ID)))
	u.Expect("git status -s", " M 1.txt\n?? lost.txt")
}

// The sample has a clean-up of two branches with their worktrees, one of which had an ignored file.
func TestACleanUpOfTheFifthFormatIsUndone(t *testing.T) {
	t.Parallel()
	folder := unpack(t, "store-v5.tar.gz")
	folder.Sh(`sed -i "s#/tmp/belay-sample#$PWD#g" shop/.git/belay/{points,journal}/*.json`)
	u := workspacetest.Open(folder.At("shop"))
	u.Undo()
	u.Expect("git show one:one.txt two:two.txt; cat ../one/one.txt ../two/local.env; ls .git/worktrees", "one\ntwo\none\nKEY=2\none\ntwo")
}

func TestARecordOfTheFirstFormatIsRewrittenInThePresentOne(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(unpack(t, "store-v1.tar.gz").At("shop"))
	const point = "my44mn38"
	u.ExpectError(u.Space.Points.Pin(t.Context(), point, true), nil)
	u.Expect(`grep -o '"version":[0-9]*' .git/belay/points/`+point+".json", `"version":4`)
}
