package workspace_test

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/workspace"
)

func (u user) fetchFailure() *fault.Error {
	return gittest.Must(u.space.Network.Last(u.T.Context())).Error
}

func TestTheUsersFetchDoesNotWaitForAQuietOneThatHangs(t *testing.T) {
	t.Parallel()
	for _, worktree := range []string{".", "../linked"} {
		t.Run(worktree, func(t *testing.T) {
			t.Parallel()
			mine, theirs := team(t)
			theirs.Sh(commitFile("theirs") + "git push -q")
			mine.Sh("git worktree add -q --track -b topic ../linked origin/main")
			var requests atomic.Int32
			backend, hanging := httpBackend(mine), make(chan struct{})
			serveAsOrigin(t, mine, func(w http.ResponseWriter, r *http.Request) {
				if requests.Add(1) == 1 {
					close(hanging)
					<-r.Context().Done()
					return
				}
				backend(w, r)
			})
			u := open(mine)
			quiet, asked := make(chan error, 1), make(chan error, 1)
			go func() { quiet <- u.space.Network.FetchQuietly(t.Context(), workspace.AllRemotes) }()
			gittest.Receive(t, "the quiet fetch", hanging)

			space := gittest.Must(u.space.Sibling(t.Context(), git.Path(mine.At(worktree).Dir)))
			go func() { asked <- space.Network.Fetch(t.Context(), workspace.CurrentRemotes) }()
			u.expectError(gittest.Receive(t, "the user's fetch", asked), nil)
			u.expectStep(git.Pull)
			u.expectError(gittest.Receive(t, "the end of the quiet fetch", quiet), nil)
		})
	}
}

func TestAFailedFetchIsReportedOnlyWhileItHolds(t *testing.T) {
	t.Parallel()
	const mend = "mv ../away.git ../origin.git;"
	for name, c := range map[string]struct {
		then  func(user)
		holds bool
	}{
		"fetched again":         {then: func(u user) { u.Sh(mend); u.fetch() }},
		"fetched in a terminal": {then: func(u user) { u.Sh(mend + "git fetch -q; touch -d '1 minute' .git/FETCH_HEAD") }},
		"pushed":                {then: func(u user) { u.Sh(mend + commitFile("mine")); u.do(nextStep) }},
		"address changed":       {then: func(u user) { u.Sh("git remote set-url origin ../away.git") }},
		"removed":               {then: func(u user) { u.do(plan.NewRequest("remote_remove", plan.Args{"target": "origin"})) }},

		"failed in a terminal": {holds: true, then: func(u user) { u.Sh("git fetch -q || touch -d '1 minute' .git/FETCH_HEAD") }},
		"another remote fetched": {holds: true, then: func(u user) {
			u.Sh("git remote add other ../away.git; git fetch -q other; touch -d '1 minute' .git/FETCH_HEAD; git branch -qu other/main; git config remote.pushDefault other")
			u.expectError(u.space.Network.Fetch(u.T.Context(), workspace.CurrentRemotes), nil)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mine, _ := team(t)
			u := open(mine)
			u.Sh("mv ../origin.git ../away.git")
			u.expectError(u.space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), write.ErrNoRepository)
			u.expectError(u.fetchFailure(), write.ErrNoRepository)
			c.then(u)
			if failure := u.fetchFailure(); (failure != nil) != c.holds {
				t.Errorf("got %v", failure)
			}
		})
	}
}

func TestRefusingToSignInIsNotAFailedFetch(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	serveHTTP(t, mine)
	u, p := openWithPerson(mine)
	p.secret = ""
	u.expectError(u.space.Network.Fetch(t.Context(), workspace.AllRemotes), context.Canceled)
	if failure := u.fetchFailure(); failure != nil {
		t.Errorf("got %v", failure)
	}
}

func TestAServerThatAnswersIsNotCalledUnreachable(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]error{
		http.StatusNotFound:           write.ErrNoRepository,
		http.StatusForbidden:          write.ErrNotSignedIn,
		http.StatusServiceUnavailable: write.ErrServerFailed,
	} {
		mine, _ := team(t)
		serveAsOrigin(t, mine, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		u := open(mine)
		u.expectError(u.space.Network.Fetch(t.Context(), workspace.AllRemotes), want)
	}
}

func TestOnlyAQuestionThatTheSameProgramRepeatsMeansAWrongAnswer(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	mine.Write(".git/ssh", `ask() { "$SSH_ASKPASS" "$1" >/dev/null; }
		ask 'Passphrase for a:'; ask 'Passphrase for a:'; ask 'Passphrase for b:'
		sh -c '"$SSH_ASKPASS" "Passphrase for b:" >/dev/null; true'; exit 1`)
	mine.Sh("git config core.sshCommand 'sh .git/ssh'; git config ssh.variant simple; git remote set-url origin host.invalid:a.git")
	again := make(chan bool, 10)
	u := openWith(mine, workspace.Options{Ask: func(_ context.Context, question askpass.Question) (string, bool) {
		again <- question.Again
		return "wrong", true
	}})
	u.expectError(u.space.Network.Fetch(t.Context(), workspace.AllRemotes), write.ErrUnreachable)
	for i, want := range []bool{false, true, false, false} {
		if got := gittest.Receive(t, "a question", again); got != want {
			t.Errorf("question %d: again is %v", i, got)
		}
	}
}
