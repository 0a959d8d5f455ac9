package sync_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func expectEnd(u workspacetest.User, ends <-chan plan.Plan, want plan.Status) plan.Plan {
	u.T.Helper()
	ended := gittest.Receive(u.T, "the end of the plan", ends)
	if ended.Status != want {
		u.T.Fatalf("status %q, want %q; result %#v", ended.Status, want, ended.Result.Error)
	}
	return ended
}

// expectNextUndo checks the Undo button's label against what pressing it previews.
func expectNextUndo(u workspacetest.User, want string) {
	u.T.Helper()
	label := gittest.Must(u.Space.NextUndo(u.T.Context()))
	title := u.Propose(plan.NewRequest("undo", nil)).Preview.Title
	if label.String() != want || title.String() != "Undo: "+want {
		u.T.Errorf("labelled %q and previewed as %q, want %q", label, title, want)
	}
}

func TestAPrePushHookGetsWhatItWouldInATerminal(t *testing.T) {
	t.Parallel()
	for name, push := range map[string]struct {
		setUp, inTerminal string
		request           plan.Request
	}{
		"branch":     {"", "git push", plan.NewRequest("push", nil)},
		"new branch": {"git switch -qc topic", "git push origin topic", plan.NewRequest("push", nil)},
		"other name": {"git switch -qc topic; git branch -qu origin/main; git config push.default upstream", "git push", plan.NewRequest("push", nil)},
		"overwrite":  {"git push -q --no-verify; git commit -q --amend -m Again", "git push -f", plan.NewRequest("sync_local", nil)},
		"tag":        {"git tag -am One v1", "git push origin v1", plan.NewRequest("tag_push", plan.Args{"target": "v1"})},
		"hooksPath":  {"mv .git/hooks 'my hooks'; git config core.hooksPath 'my hooks'", "git push", plan.NewRequest("push", nil)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mine, _ := workspacetest.Team(t)
			mine.Hook("pre-push", `{ echo "$@"; cat; pwd; git config core.hooksPath; } >.git/seen; exit 1`)
			mine.Sh(workspacetest.CommitFile("mine") + push.setUp)
			want := mine.Sh(push.inTerminal + " 2>/dev/null || cat .git/seen; rm .git/seen")

			u := workspacetest.Open(mine)
			u.ExpectError(u.Approve(u.Propose(push.request), plan.Failed).Result.Error, write.ErrPushRejected)
			u.Expect("cat .git/seen", want)
			u.Expect("find .git -name 'belay-hooks-*'", "")
		})
	}
}

func TestACommitMadeDuringThePrePushHookIsNotPushed(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	workspacetest.ServeWithPassword(t, mine)
	mine.Sh(workspacetest.CommitFile("previewed"))
	mine.Hook("pre-push", workspacetest.WaitForGoOn)
	mine.Hook("reference-transaction", "cat >>.git/transactions")
	u, _ := workspacetest.OpenWithPerson(mine)
	ended := u.ApproveInBackground(t.Context(), u.Propose(nextStep))
	u.AwaitFile(".git/waiting")
	u.Sh(workspacetest.CommitFile("later") + "touch .git/go-on")

	expectEnd(u, ended, plan.Completed)
	u.Expect(remoteSubjects, "previewed\nCommit 2")
	u.Expect("grep -o refs/remotes/origin/main .git/transactions | uniq", "refs/remotes/origin/main")
}

// pushWhile runs a script while a push waits, with an edit to 1.txt that is not committed.
func pushWhile(t *testing.T, script string) (workspacetest.User, plan.Plan) {
	t.Helper()
	mine, _ := workspacetest.Team(t)
	mine.Sh(workspacetest.CommitFile("mine") + "echo unfinished >>1.txt")
	mine.Hook("pre-push", workspacetest.WaitForGoOn)
	u := workspacetest.Open(mine)
	ended := u.ApproveInBackground(t.Context(), u.Propose(nextStep))
	u.AwaitFile(".git/waiting")
	u.Sh(script + "; touch .git/go-on")
	return u, expectEnd(u, ended, plan.Completed)
}

func TestAStashMadeDuringAPushRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	u, ended := pushWhile(t, "git stash -q; git switch -qc other HEAD~")
	if text := workspacetest.Explanation(ended); text != "" {
		t.Errorf("the plan says %q", text)
	}
	u.ExpectNoAlarm()
}

func TestWorkLostDuringAPushIsOfferedBackAndThePushIsDone(t *testing.T) {
	t.Parallel()
	u, ended := pushWhile(t, "git checkout -q -- .")
	losses := u.Losses()
	if len(losses) != 1 || ended.Result.Deviation != nil {
		t.Fatalf("the plan says %q, and the losses are %+v", workspacetest.Explanation(ended), losses)
	}
	u.Do(workspacetest.Recover(losses[0].ID))
	u.Expect("tail -n1 1.txt", "unfinished")
}

func TestARefusalEndsWithTheHooksOwnWords(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	mine.Sh(workspacetest.CommitFile("mine"))
	mine.Write("../origin.git/refusal", "Checking\nUnable to create 'x.lock': File exists\nAsk Ann first.\n")
	mine.Sh(`cd ../origin.git; mkdir -p hooks; printf '#!/bin/sh\ncat refusal; exit 1' >hooks/pre-receive; chmod +x hooks/pre-receive`)
	u := workspacetest.Open(mine)
	expectEnding := func(want string) {
		t.Helper()
		refusal := u.Approve(u.Propose(nextStep), plan.Failed).Result.Error
		u.ExpectError(refusal, write.ErrPushRejected)
		if !strings.HasSuffix(refusal.Detail, want) || strings.Contains(refusal.Detail, "objects:") {
			t.Errorf("got\n%s", refusal.Detail)
		}
	}
	expectEnding("remote: Ask Ann first.")
	u.Hook("pre-push", "echo Testing >&2; echo Two tests failed.; exit 1")
	expectEnding("Testing\nTwo tests failed.")
}

// isPack is true of the request in which a push sends its objects.
func isPack(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "receive-pack")
}

// serveWithoutAnswering lets the server take each push, and then calls instead.
func serveWithoutAnswering(t *testing.T, mine gittest.Repo, instead http.HandlerFunc) {
	t.Helper()
	backend := workspacetest.RequirePassword(workspacetest.HTTPBackend(mine))
	workspacetest.ServeAsOrigin(t, mine, func(w http.ResponseWriter, r *http.Request) {
		if !isPack(r) {
			backend(w, r)
			return
		}
		backend(httptest.NewRecorder(), r)
		instead(w, r)
	})
}

func TestAPushThatArrivedIsDoneHoweverItEnded(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"cancelled", "gateway timeout"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			mine, _ := workspacetest.Team(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			serveWithoutAnswering(t, mine, func(w http.ResponseWriter, r *http.Request) {
				if ending == "cancelled" && ctx.Err() == nil {
					cancel()
					<-r.Context().Done()
				}
				w.WriteHeader(http.StatusGatewayTimeout)
			})
			mine.Sh("git switch -qc topic; touch mine")
			u, p := workspacetest.OpenWithPerson(mine)
			u.Do(workspacetest.Commit("mine", "mine"))

			expectEnd(u, u.ApproveInBackground(ctx, u.Propose(nextStep)), plan.Completed)
			p.ExpectAsked(t, "plain secret")
			u.Expect("git log -1 --format=%s @{upstream}", "mine")
			u.ExpectNoteContaining(u.Propose(workspacetest.HardReset("HEAD~")).Preview, "already pushed")
			expectNextUndo(u, "Publish topic as origin/topic")

			u.Undo()
			u.Expect("git -C ../origin.git branch --list topic; git branch -r --list origin/topic; git log -1 --format=%s", "mine")
		})
	}
}

func TestAPushThatCannotBeConfirmedSaysSoUntilAFetchShowsIt(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	var isDown atomic.Bool
	backend := workspacetest.HTTPBackend(mine)
	workspacetest.ServeAsOrigin(t, mine, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case isDown.Load():
			w.WriteHeader(http.StatusBadGateway)
		case isPack(r):
			backend(httptest.NewRecorder(), r)
			isDown.Store(true)
			w.WriteHeader(http.StatusBadGateway)
		default:
			backend(w, r)
		}
	})
	mine.Sh("touch mine")
	u := workspacetest.Open(mine)
	u.Do(workspacetest.Commit("mine", "mine"))

	u.ExpectError(u.Approve(u.Propose(nextStep), plan.Failed).Result.Error, write.ErrPushUnconfirmed)
	expectNextUndo(u, "Commit “mine”")
	isDown.Store(false)
	u.Fetch()
	expectNextUndo(u, "Push main to origin/main")
}

func TestAPushCancelledBeforeItWasSentLeavesNoTrace(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	mine.Sh("touch mine")
	mine.Hook("pre-push", workspacetest.WaitForGoOn)
	u := workspacetest.Open(mine)
	u.Do(workspacetest.Commit("mine", "mine"))
	ctx, cancel := context.WithCancel(t.Context())
	ended := u.ApproveInBackground(ctx, u.Propose(nextStep))
	u.AwaitFile(".git/waiting")
	cancel()

	if said := expectEnd(u, ended, plan.Cancelled).Result.Error.Error(); said != "Cancelled." {
		t.Errorf("said %q", said)
	}
	if latest := gittest.Must(u.Space.Points.Journal.Latest()); latest.Action != "commit" {
		t.Errorf("the journal ends with %+v", latest)
	}
	u.Expect(remoteSubjects, "Commit 2\nCommit 1")
}

func TestUndoIsNotLabelledWithAPushThatWasBuiltOn(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	mine.Sh("touch mine")
	u := workspacetest.Open(mine)
	u.Do(workspacetest.Commit("mine", "mine"))
	u.Do(nextStep)
	theirs.Sh("git pull -q;" + workspacetest.CommitFile("theirs") + "git push -q")
	u.Fetch()
	expectNextUndo(u, "Commit “mine”")
}

func TestASingleBranchCloneKnowsWhatItHasPublished(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	mine.Sh(`git clone -q --depth 1 "file://$PWD/../origin.git" ../shallow -c user.name='Test User' -c user.email=test@example.com`)
	u := workspacetest.Open(mine.At("../shallow"))
	u.Sh("git switch -qc topic;" + workspacetest.CommitFile("mine"))
	u.Fetch()
	u.Do(nextStep)
	u.ExpectSyncStep(git.Fetch)

	u.ExpectNoteContaining(u.Do(plan.NewRequest("amend", plan.Args{"message": "amended"})).Preview, "already pushed")
	u.ExpectSyncStep(git.Diverged)
	u.Do(plan.NewRequest("sync_local", nil))
	u.Expect("git -C ../origin.git log -1 --format=%s topic", "amended")

	theirs.Sh("git fetch -q; git switch -q topic;" + workspacetest.CommitFile("theirs") + "git push -q origin topic topic:unrelated")
	u.Fetch()
	u.ExpectSyncStep(git.Pull)
	u.Do(nextStep)
	u.Expect("git log -1 --format=%s; git branch -r --list '*/unrelated'; git fetch -q", "theirs")

	u.Do(plan.NewRequest("remote_remove", plan.Args{"target": "origin"}))
	u.Expect("git branch -r --list origin/topic", "")
	u.Undo()
	u.ExpectSyncStep(git.Fetch)

	theirs.Sh("git push -q origin :topic")
	u.Fetch()
	u.ExpectSyncStep(git.Publish)
}

func TestPreviewingAgainAfterARefusedLeaseShowsWhoseWorkWouldGo(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	mine.Sh("git commit -q --amend -m Amended")
	u := workspacetest.Open(mine)
	overwrite := u.Propose(plan.NewRequest("sync_local", nil))
	theirs.Sh("git commit -q --allow-empty -m Theirs --author 'Ann Other <ann@example.com>'; git push -q")
	u.ExpectError(u.Approve(overwrite, plan.Failed).Result.Error, write.ErrRemoteMoved)

	again := gittest.Must(u.Pipeline.Refresh(t.Context(), overwrite.ID, plan.Edits{}))
	u.ExpectNoteContaining(again.Preview, "1 commit is removed")
	u.ExpectNoteContaining(again.Preview, "work by Ann Other.")
	u.Approve(again, plan.Completed)
	u.Expect(remoteSubjects, "Amended\nCommit 1")
}

func TestATransferReportsProgressAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	mine.Sh(workspacetest.CommitFile("mine"))
	mine.Sh("mkdir -p ../origin.git/hooks; printf '#!/bin/sh\\nsleep 600\\n' >../origin.git/hooks/pre-receive; chmod +x ../origin.git/hooks/*")
	ctx, cancel := context.WithCancel(t.Context())
	u := workspacetest.OpenWith(mine, workspace.Options{OnProgress: func(workspace.Progress) { cancel() }})
	if ended := gittest.Must(u.Pipeline.Approve(ctx, u.Propose(nextStep).ID, false)); ended.Status != plan.Cancelled {
		t.Errorf("got %+v", ended.Result)
	}
	u.Expect(remoteSubjects, "Commit 2\nCommit 1")
}
