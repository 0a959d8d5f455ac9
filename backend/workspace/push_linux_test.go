package workspace_test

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
)

// waitForGoOn is a hook's way to hold git up until the test lets it go on.
const waitForGoOn = "touch .git/waiting; until [ -e .git/go-on ]; do sleep 0.02; done"

func (u user) approveInBackground(ctx context.Context, proposed plan.Plan) <-chan plan.Plan {
	ended := make(chan plan.Plan, 1)
	go func() { ended <- gittest.Must(u.Approve(ctx, proposed.ID, true)) }()
	return ended
}

func (u user) expectEnd(ends <-chan plan.Plan, want plan.Status) plan.Plan {
	u.T.Helper()
	ended := gittest.Receive(u.T, "the end of the plan", ends)
	if ended.Status != want {
		u.T.Fatalf("status %q, want %q; result %#v", ended.Status, want, ended.Result.Error)
	}
	return ended
}

// expectNextUndo checks the Undo button's label against what pressing it previews.
func (u user) expectNextUndo(want string) {
	u.T.Helper()
	label, title := gittest.Must(u.space.NextUndo(u.T.Context())), u.propose(undo).Preview.Title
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
			mine, _ := team(t)
			mine.Hook("pre-push", `{ echo "$@"; cat; pwd; git config core.hooksPath; } >.git/seen; exit 1`)
			mine.Sh(commitFile("mine") + push.setUp)
			want := mine.Sh(push.inTerminal + " 2>/dev/null || cat .git/seen; rm .git/seen")

			u := open(mine)
			u.expectError(u.approve(u.propose(push.request), plan.Failed).Result.Error, write.ErrPushRejected)
			u.Expect("cat .git/seen", want)
			u.Expect("find .git -name 'belay-hooks-*'", "")
		})
	}
}

func TestACommitMadeDuringThePrePushHookIsNotPushed(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	serveHTTP(t, mine)
	mine.Sh(commitFile("previewed"))
	mine.Hook("pre-push", waitForGoOn)
	mine.Hook("reference-transaction", "cat >>.git/transactions")
	u, _ := openWithPerson(mine)
	ended := u.approveInBackground(t.Context(), u.propose(nextStep))
	u.AwaitFile(".git/waiting")
	u.Sh(commitFile("later") + "touch .git/go-on")

	u.expectEnd(ended, plan.Completed)
	u.Expect(remoteSubjects, "previewed\nCommit 2")
	u.Expect("grep -o refs/remotes/origin/main .git/transactions | uniq", "refs/remotes/origin/main")
}

// pushWhile runs a script while a push waits, with an edit to 1.txt that is not committed.
func pushWhile(t *testing.T, script string) (user, plan.Plan) {
	t.Helper()
	mine, _ := team(t)
	mine.Sh(commitFile("mine") + "echo unfinished >>1.txt")
	mine.Hook("pre-push", waitForGoOn)
	u := open(mine)
	ended := u.approveInBackground(t.Context(), u.propose(nextStep))
	u.AwaitFile(".git/waiting")
	u.Sh(script + "; touch .git/go-on")
	return u, u.expectEnd(ended, plan.Completed)
}

func TestAStashMadeDuringAPushRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	u, ended := pushWhile(t, "git stash -q; git switch -qc other HEAD~")
	if text := said(ended); text != "" {
		t.Errorf("the plan says %q", text)
	}
	u.expectNoAlarm()
}

func TestWorkLostDuringAPushIsOfferedBackAndThePushIsDone(t *testing.T) {
	t.Parallel()
	u, ended := pushWhile(t, "git checkout -q -- .")
	losses := u.losses()
	if len(losses) != 1 || ended.Result.Deviation != nil {
		t.Fatalf("the plan says %q, and the losses are %+v", said(ended), losses)
	}
	u.do(plan.NewRequest("recover", plan.Args{"target": string(losses[0].ID)}))
	u.Expect("tail -n1 1.txt", "unfinished")
}

func TestARefusalEndsWithTheHooksOwnWords(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	mine.Sh(commitFile("mine"))
	mine.Write("../origin.git/refusal", "Checking\nUnable to create 'x.lock': File exists\nAsk Ann first.\n")
	mine.Sh(`cd ../origin.git; mkdir -p hooks; printf '#!/bin/sh\ncat refusal; exit 1' >hooks/pre-receive; chmod +x hooks/pre-receive`)
	u := open(mine)
	expectEnding := func(want string) {
		t.Helper()
		refusal := u.approve(u.propose(nextStep), plan.Failed).Result.Error
		u.expectError(refusal, write.ErrPushRejected)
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
	backend := withPassword(httpBackend(mine))
	serveAsOrigin(t, mine, func(w http.ResponseWriter, r *http.Request) {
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
			mine, _ := team(t)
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
			u, p := openWithPerson(mine)
			u.do(commit("mine", "mine"))

			u.expectEnd(u.approveInBackground(ctx, u.propose(nextStep)), plan.Completed)
			p.expectAsked(t, "plain secret")
			u.Expect("git log -1 --format=%s @{upstream}", "mine")
			u.expectNote(u.propose(hardReset("HEAD~")).Preview, "already pushed")
			u.expectNextUndo("Publish topic as origin/topic")

			u.do(undo)
			u.Expect("git -C ../origin.git branch --list topic; git branch -r --list origin/topic; git log -1 --format=%s", "mine")
		})
	}
}

func TestAPushThatCannotBeConfirmedSaysSoUntilAFetchShowsIt(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	var isDown atomic.Bool
	backend := httpBackend(mine)
	serveAsOrigin(t, mine, func(w http.ResponseWriter, r *http.Request) {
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
	u := open(mine)
	u.do(commit("mine", "mine"))

	u.expectError(u.approve(u.propose(nextStep), plan.Failed).Result.Error, write.ErrPushUnconfirmed)
	u.expectNextUndo("Commit “mine”")
	isDown.Store(false)
	u.fetch()
	u.expectNextUndo("Push main to origin/main")
}

func TestAPushCancelledBeforeItWasSentLeavesNoTrace(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	mine.Sh("touch mine")
	mine.Hook("pre-push", waitForGoOn)
	u := open(mine)
	u.do(commit("mine", "mine"))
	ctx, cancel := context.WithCancel(t.Context())
	ended := u.approveInBackground(ctx, u.propose(nextStep))
	u.AwaitFile(".git/waiting")
	cancel()

	if said := u.expectEnd(ended, plan.Cancelled).Result.Error.Error(); said != "Cancelled." {
		t.Errorf("said %q", said)
	}
	if latest := gittest.Must(u.space.Points.Latest()); latest.Action != "commit" {
		t.Errorf("the journal ends with %+v", latest)
	}
	u.Expect(remoteSubjects, "Commit 2\nCommit 1")
}

func TestUndoIsNotLabelledWithAPushThatWasBuiltOn(t *testing.T) {
	t.Parallel()
	mine, theirs := team(t)
	mine.Sh("touch mine")
	u := open(mine)
	u.do(commit("mine", "mine"))
	u.do(nextStep)
	theirs.Sh("git pull -q;" + commitFile("theirs") + "git push -q")
	u.fetch()
	u.expectNextUndo("Commit “mine”")
}

func TestASingleBranchCloneKnowsWhatItHasPublished(t *testing.T) {
	t.Parallel()
	mine, theirs := team(t)
	mine.Sh(`git clone -q --depth 1 "file://$PWD/../origin.git" ../shallow -c user.name='Test User' -c user.email=test@example.com`)
	u := open(mine.At("../shallow"))
	u.Sh("git switch -qc topic;" + commitFile("mine"))
	u.fetch()
	u.do(nextStep)
	u.expectStep(git.Fetch)

	u.expectNote(u.do(plan.NewRequest("amend", plan.Args{"message": "amended"})).Preview, "already pushed")
	u.expectStep(git.Diverged)
	u.do(plan.NewRequest("sync_local", nil))
	u.Expect("git -C ../origin.git log -1 --format=%s topic", "amended")

	theirs.Sh("git fetch -q; git switch -q topic;" + commitFile("theirs") + "git push -q origin topic topic:unrelated")
	u.fetch()
	u.expectStep(git.Pull)
	u.do(nextStep)
	u.Expect("git log -1 --format=%s; git branch -r --list '*/unrelated'; git fetch -q", "theirs")

	u.do(plan.NewRequest("remote_remove", plan.Args{"target": "origin"}))
	u.Expect("git branch -r --list origin/topic", "")
	u.do(undo)
	u.expectStep(git.Fetch)

	theirs.Sh("git push -q origin :topic")
	u.fetch()
	u.expectStep(git.Publish)
}

func TestPreviewingAgainAfterARefusedLeaseShowsWhoseWorkWouldGo(t *testing.T) {
	t.Parallel()
	mine, theirs := team(t)
	mine.Sh("git commit -q --amend -m Amended")
	u := open(mine)
	overwrite := u.propose(plan.NewRequest("sync_local", nil))
	theirs.Sh("git commit -q --allow-empty -m Theirs --author 'Ann Other <ann@example.com>'; git push -q")
	u.expectError(u.approve(overwrite, plan.Failed).Result.Error, write.ErrRemoteMoved)

	again := gittest.Must(u.Refresh(t.Context(), overwrite.ID, plan.Edits{}))
	u.expectNote(again.Preview, "2 commits are removed")
	u.expectNote(again.Preview, "work by Ann Other.")
	u.approve(again, plan.Completed)
	u.Expect(remoteSubjects, "Amended\nCommit 1")
}
