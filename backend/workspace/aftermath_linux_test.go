package workspace_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// twoEdited has a file to commit, one to leave out, and an untracked one.
func twoEdited(t *testing.T) workspacetest.User {
	t.Helper()
	u := workspacetest.Open(gittest.WithCommits(t, 3))
	u.Sh("echo chosen words >>1.txt; echo other words >>2.txt; echo loose idea >idea.txt")
	return u
}

// withStagedPart has a file whose second edit is left out of [commitStaged].
func withStagedPart(t *testing.T) workspacetest.User {
	t.Helper()
	u := twoEdited(t)
	u.Sh("git add 1.txt; echo unstaged words >>1.txt")
	return u
}

var commitStaged = plan.NewRequest("commit", plan.Args{"message": "Part", "staged": true})

// hang makes a hook wait to be cancelled by [cancelInHook].
const hang = "touch .git/started; exec sleep 600"

// cancelInHook cancels a request once a hook has made the file .git/started.
func cancelInHook(u workspacetest.User, req plan.Request) plan.Plan {
	u.T.Helper()
	proposed := u.Propose(req)
	ctx, cancel := context.WithCancel(u.T.Context())
	go func() {
		defer cancel()
		u.AwaitFile(".git/started")
	}()
	ended := gittest.Must(u.Pipeline.Approve(ctx, proposed.ID, true))
	if ended.Status != plan.Cancelled || ended.Result.Error.Code != fault.Cancelled {
		u.T.Fatalf("%s: %#v", ended.Status, ended.Result.Error)
	}
	return ended
}

// expectOffer checks that the plan and the one notice name the files, also after a
// restart, and takes the offer.
func expectOffer(u workspacetest.User, ended plan.Plan, files ...git.Path) {
	u.T.Helper()
	again := u.Restart()
	losses := again.Losses()
	if len(losses) != 1 || !slices.Equal(losses[0].Loss.Files, files) || losses[0].Loss.During == nil {
		u.T.Fatalf("want a notice of %q, got %+v", files, losses)
	}
	command := "belay-cli recovery restore " + string(losses[0].ID) + " --only-lost"
	if text := workspacetest.Explanation(ended); !strings.Contains(text, command) || !strings.Contains(text, losses[0].Loss.Names()) {
		u.T.Errorf("the plan says %q", text)
	}
	again.Do(workspacetest.Recover(losses[0].ID))
	again.ExpectNoAlarm()
}

func TestWhatAHookTakesAwayIsOfferedBack(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		setup, hook string
		lost        []git.Path
	}{
		"reverted":          {"", "git checkout -q -- .", []git.Path{"2.txt"}},
		"in a stash":        {"", "git stash -q --keep-index --include-untracked", []git.Path{"2.txt", "idea.txt"}},
		"cleaned":           {"", "git clean -qf", []git.Path{"idea.txt"}},
		"emptied":           {"", ": >2.txt", []git.Path{"2.txt"}},
		"deletion and mode": {"git checkout -q 2.txt; rm 3.txt; chmod +x count.txt", "git checkout -q -- .", []git.Path{"3.txt", "count.txt"}},
		"with CRLF": {
			`git config core.autocrlf true; printf '2\r\nother\r\n' >2.txt`, "git checkout -q -- .", []git.Path{"2.txt"},
		},
	} {
		for ending, end := range map[string]func(workspacetest.User, string) plan.Plan{
			"cancelled": func(u workspacetest.User, hook string) plan.Plan {
				u.Hook("pre-commit", hook+"; "+hang)
				return cancelInHook(u, workspacetest.Commit("One", "1.txt"))
			},
			"failed": func(u workspacetest.User, hook string) plan.Plan {
				u.Hook("pre-commit", hook+"; exit 1")
				return u.Approve(u.Propose(workspacetest.Commit("One", "1.txt")), plan.Failed)
			},
			"completed": func(u workspacetest.User, hook string) plan.Plan {
				u.Hook("pre-commit", hook)
				return u.Do(workspacetest.Commit("One", "1.txt"))
			},
		} {
			if name != "reverted" && ending != "failed" && !gittest.IsFull() {
				continue
			}
			t.Run(name+", "+ending, func(t *testing.T) {
				t.Parallel()
				u := twoEdited(t)
				u.Sh(test.setup)
				before := u.Files()
				expectOffer(u, end(u, test.hook), test.lost...)
				u.ExpectState("after bringing it back", before, u.Files())
			})
		}
	}
}

func TestTheRestOfAPartlyCommittedFileIsOfferedBack(t *testing.T) {
	t.Parallel()
	for want, hook := range map[plan.Status]string{plan.Failed: "exit 1", plan.Completed: "exit 0"} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Open(gittest.WithCommits(t, 1))
			u.Sh("echo picked >>1.txt; git add 1.txt; echo rest >>1.txt")
			u.Hook("pre-commit", "git checkout -q -- .; "+hook)
			ended := u.Approve(u.Propose(commitStaged), want)
			u.Sh("sed -i '1i later' 1.txt")
			expectOffer(u, ended, "1.txt")
			u.Expect("cat 1.txt", "later\n1\npicked\nrest")
		})
	}
}

func TestLinesThatWereNotPickedAreOfferedBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo picked >>1.txt; echo rest >>1.txt")
	// This leaves the file as a hook runner does when one of its two lines is picked.
	u.Hook("pre-commit", "sed -i /rest/d 1.txt; git add 1.txt; "+hang)
	expectOffer(u, cancelInHook(u, workspacetest.Commit("Picked", "1.txt")), "1.txt")
	u.Expect("cat 1.txt", "1\npicked\nrest")
}

func TestAnAmendDoesNotAccountForTheFilesOfItsOldCommit(t *testing.T) {
	t.Parallel()
	u := twoEdited(t)
	u.Sh("git checkout -q 2.txt; echo more >>3.txt")
	u.Hook("pre-commit", "git checkout -q -- .")
	expectOffer(u, u.Do(plan.NewRequest("amend", plan.Args{"message": "Again", "paths": []git.Path{"1.txt"}})), "3.txt")
	u.Expect("cat 3.txt", "3\nmore")
}

func TestWorkThatAHookOverwritesComesBackBesideIt(t *testing.T) {
	t.Parallel()
	u := twoEdited(t)
	u.Hook("post-checkout", "echo generated >idea.txt")
	expectOffer(u, u.Do(plan.NewRequest("checkout", plan.Args{"name": "topic"})), "idea.txt")
	u.Expect("cat idea.txt idea.txt.recovered", "generated\nloose idea")
}

func TestABranchAndAStashThatAHookDropsAreOfferedBack(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 3))
	u.Sh(workspacetest.MakeWorkToLose)
	const refs = "git rev-parse topic; git stash list --format=%H"
	before := u.Sh(refs)
	u.Hook("post-commit", "git branch -qD topic; git stash drop -q")
	expectOffer(u, u.Do(workspacetest.Commit("Added", "added.txt")))
	u.Expect(refs, before)
}

func TestAFolderThatHadReplacedAFileIsOfferedBack(t *testing.T) {
	t.Parallel()
	u := twoEdited(t)
	u.Sh("git checkout -q 2.txt; rm 3.txt; mkdir 3.txt; echo inner >3.txt/inner")
	before := u.Files()
	u.Hook("pre-commit", "git checkout -q -- .; exit 1")
	expectOffer(u, u.Approve(u.Propose(workspacetest.Commit("One", "1.txt")), plan.Failed), "3.txt", "3.txt/inner")
	u.ExpectState("after bringing it back", before, u.Files())
}

func TestTheLastStashComesBackAfterHalfADrop(t *testing.T) {
	t.Parallel()
	u := twoEdited(t)
	u.Sh("git stash -q")
	before := u.State()
	point := u.SavePoint("")
	u.Sh("git reflog delete stash@{0}") // git deletes the ref next
	u.Do(workspacetest.Restore(point))
	u.ExpectState("after the restore", before, u.State())
}

func TestAHookThatLosesNothingRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	for name, hook := range map[string]string{
		"a formatter":               `sed -i 's/ words/\n  "words";/' 1.txt 2.txt; git add 1.txt`,
		"a fixer that drops a line": "echo kept >>1.txt; sed -i /^1/d 1.txt",
		"edits made meanwhile":      "echo more >>1.txt; sed -i s/other/better/ 2.txt; mv idea.txt plan.txt",
		"work hidden and returned":  "git stash -q --keep-index; git reset -q --hard; git stash pop -q --index",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := twoEdited(t)
			u.Hook("pre-commit", hook+"; "+hang)
			if text := workspacetest.Explanation(cancelInHook(u, workspacetest.Commit("One", "1.txt"))); text != "Cancelled." {
				t.Errorf("the plan says %q", text)
			}
			u.ExpectNoAlarm()
		})
	}
}

func TestACommittedFixRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	u := twoEdited(t)
	u.Sh("echo unused import >>1.txt")
	u.Hook("pre-commit", "sed -i /unused/d 1.txt; git add 1.txt")
	u.Do(workspacetest.Commit("One", "1.txt"))
	u.ExpectNoAlarm()
}

func TestAPointSavedWhileAHookHidesWorkRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	u := twoEdited(t)
	u.Hook("pre-commit", `cp 2.txt .git/hidden; git checkout -q -- .; echo report >report.txt; touch .git/started
		until [ -e .git/go-on ]; do sleep 0.02; done; cp .git/hidden 2.txt; rm report.txt; exit 1`)
	ended := u.ApproveInBackground(t.Context(), u.Propose(workspacetest.Commit("One", "1.txt")))
	u.AwaitFile(".git/started")
	gittest.Must(u.Space.Points.SaveAutomatically(t.Context()))
	u.Write(".git/go-on", "")
	gittest.Receive(t, "the commit", ended)
	u.ExpectNoAlarm()
}

// crashInHook kills Belay and git once a hook has hidden the edit to 2.txt.
func crashInHook(t *testing.T) workspacetest.User {
	t.Helper()
	u := twoEdited(t)
	u.Hook("pre-commit", "cp 2.txt .git/hidden; git checkout -q -- .; kill -KILL $(ps -o ppid= -p $PPID) $PPID")
	runElsewhere(u, workspacetest.Commit("One", "1.txt"), -1)
	u = u.Restart()
	if losses := u.Losses(); len(losses) != 1 || !slices.Equal(losses[0].Loss.Files, []git.Path{"2.txt"}) {
		t.Fatalf("got %+v", losses)
	}
	return u
}

func TestWhatAHookHidDuringACrashIsOfferedBack(t *testing.T) {
	t.Parallel()
	u := crashInHook(t)
	u.Do(workspacetest.Recover(u.Losses()[0].ID))
	u.Expect("cat 2.txt", "2\nother words")
	u.ExpectNoAlarm()
}

func TestANoticeEndsWhenAHookThatOutlivedBelayReturnsTheWork(t *testing.T) {
	t.Parallel()
	u := crashInHook(t)
	u.Sh("cp .git/hidden 2.txt")
	if losses := u.Restart().Losses(); len(losses) > 0 {
		t.Errorf("got %+v", losses)
	}
}

func TestALossDuringAnOperationIsStillOfferedDaysLater(t *testing.T) {
	t.Parallel()
	u := twoEdited(t)
	u.Hook("pre-commit", "git checkout -q -- .; exit 1")
	ended := u.Approve(u.Propose(workspacetest.Commit("One", "1.txt")), plan.Failed)
	u.Sh(`sed -i 's/"time":"[0-9]*/"time":"2020/' .git/belay/points/*.json`)
	expectOffer(u, ended, "2.txt")
}

func TestARestoreOrAnUndoThatFailsMidwayNamesTheWayBack(t *testing.T) {
	t.Parallel()
	for _, action := range []plan.Action{"restore", "undo"} {
		t.Run(string(action), func(t *testing.T) {
			t.Parallel()
			u := twoEdited(t)
			point := u.Do(workspacetest.HardReset("HEAD~1")).Result.RecoveryPoint
			before := u.State()
			// The index goes back first, and then git cannot move the branch.
			u.Hook("reference-transaction", `test "$1" != prepared`)
			failed := u.Approve(u.Propose(plan.NewRequest(action, plan.Args{"target": point})), plan.Failed)
			u.Sh("rm .git/hooks/reference-transaction")

			if !errors.Is(failed.Result.Error, git.ErrFailed) || !strings.Contains(workspacetest.Explanation(failed), "restore "+failed.Result.RecoveryPoint) {
				t.Errorf("the plan says %q", workspacetest.Explanation(failed))
			}
			if command := failed.Result.Error.Message.Values["command"]; command != "update-ref" {
				t.Errorf("the error is of the command %q", command)
			}
			u = u.Restart()
			banner := u.Situation().Interrupted
			if banner == nil || !banner.Failed || string(banner.Point) != failed.Result.RecoveryPoint {
				t.Fatalf("got %+v", banner)
			}
			u.Do(plan.NewRequest("undo", plan.Args{"target": string(banner.Point)}))
			u.ExpectState("after going back", before, u.State())
			u.ExpectNoAlarm()
		})
	}
}

func TestARestoreThatFailsAtOnceIsNotHalfDone(t *testing.T) {
	t.Parallel()
	u := twoEdited(t)
	point := u.Do(workspacetest.HardReset("HEAD~1")).Result.RecoveryPoint
	u.Sh("touch .git/index.lock")
	failed := u.Approve(u.Propose(plan.NewRequest("restore", plan.Args{"target": point})), plan.Failed)
	if strings.Contains(workspacetest.Explanation(failed), failed.Result.RecoveryPoint) {
		t.Errorf("the plan says %q", workspacetest.Explanation(failed))
	}
	u.ExpectNoAlarm()
}
