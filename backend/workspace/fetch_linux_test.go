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
	"belay/backend/workspace/workspacetest"
)

func fetchFailure(u workspacetest.User) *fault.Error {
	return gittest.Must(u.Space.Network.Last(u.T.Context())).Error
}

func TestTheUsersFetchDoesNotWaitForAQuietOneThatHangs(t *testing.T) {
	t.Parallel()
	for _, worktree := range []string{".", "../linked"} {
		t.Run(worktree, func(t *testing.T) {
			t.Parallel()
			mine, theirs := workspacetest.Team(t)
			theirs.Sh(workspacetest.CommitFile("theirs") + "git push -q")
			mine.Sh("git worktree add -q --track -b topic ../linked origin/main")
			var requests atomic.Int32
			backend, hanging := workspacetest.HTTPBackend(mine), make(chan struct{})
			workspacetest.ServeAsOrigin(t, mine, func(w http.ResponseWriter, r *http.Request) {
				if requests.Add(1) == 1 {
					close(hanging)
					<-r.Context().Done()
					return
				}
				backend(w, r)
			})
			u := workspacetest.Open(mine)
			quiet, asked := make(chan error, 1), make(chan error, 1)
			go func() { quiet <- u.Space.Network.FetchQuietly(t.Context(), workspace.AllRemotes) }()
			gittest.Receive(t, "the quiet fetch", hanging)

			space := gittest.Must(u.Space.Sibling(t.Context(), git.Path(mine.At(worktree).Dir)))
			go func() { asked <- space.Network.Fetch(t.Context(), workspace.CurrentRemotes) }()
			u.ExpectError(gittest.Receive(t, "the user's fetch", asked), nil)
			u.ExpectSyncStep(git.Pull)
			u.ExpectError(gittest.Receive(t, "the end of the quiet fetch", quiet), nil)
		})
	}
}

func TestAFailedFetchIsReportedOnlyWhileItHolds(t *testing.T) {
	t.Parallel()
	const mend = "mv ../away.git ../origin.git;"
	for name, c := range map[string]struct {
		then  func(workspacetest.User)
		holds bool
	}{
		"fetched again":         {then: func(u workspacetest.User) { u.Sh(mend); u.Fetch() }},
		"fetched in a terminal": {then: func(u workspacetest.User) { u.Sh(mend + "git fetch -q; touch -d '1 minute' .git/FETCH_HEAD") }},
		"pushed": {then: func(u workspacetest.User) {
			u.Sh(mend + workspacetest.CommitFile("mine"))
			u.Do(plan.NewRequest("sync", nil))
		}},
		"address changed": {then: func(u workspacetest.User) { u.Sh("git remote set-url origin ../away.git") }},
		"removed":         {then: func(u workspacetest.User) { u.Do(plan.NewRequest("remote_remove", plan.Args{"target": "origin"})) }},

		"failed in a terminal": {holds: true, then: func(u workspacetest.User) { u.Sh("git fetch -q || touch -d '1 minute' .git/FETCH_HEAD") }},
		"another remote fetched": {holds: true, then: func(u workspacetest.User) {
			u.Sh("git remote add other ../away.git; git fetch -q other; touch -d '1 minute' .git/FETCH_HEAD; git branch -qu other/main; git config remote.pushDefault other")
			u.ExpectError(u.Space.Network.Fetch(u.T.Context(), workspace.CurrentRemotes), nil)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mine, _ := workspacetest.Team(t)
			u := workspacetest.Open(mine)
			u.Sh("mv ../origin.git ../away.git")
			u.ExpectError(u.Space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), write.ErrNoRepository)
			u.ExpectError(fetchFailure(u), write.ErrNoRepository)
			c.then(u)
			if failure := fetchFailure(u); (failure != nil) != c.holds {
				t.Errorf("got %v", failure)
			}
		})
	}
}

func TestRefusingToSignInIsNotAFailedFetch(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	workspacetest.ServeWithPassword(t, mine)
	u, p := workspacetest.OpenWithPerson(mine)
	p.Secret = ""
	u.ExpectError(u.Space.Network.Fetch(t.Context(), workspace.AllRemotes), context.Canceled)
	if failure := fetchFailure(u); failure != nil {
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
		mine, _ := workspacetest.Team(t)
		workspacetest.ServeAsOrigin(t, mine, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		u := workspacetest.Open(mine)
		u.ExpectError(u.Space.Network.Fetch(t.Context(), workspace.AllRemotes), want)
	}
}

func TestOnlyAQuestionThatTheSameProgramRepeatsMeansAWrongAnswer(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	mine.Write(".git/ssh", `ask() { "$SSH_ASKPASS" "$1" >/dev/null; }
		ask 'Passphrase for a:'; ask 'Passphrase for a:'; ask 'Passphrase for b:'
		sh -c '"$SSH_ASKPASS" "Passphrase for b:" >/dev/null; true'; exit 1`)
	mine.Sh("git config core.sshCommand 'sh .git/ssh'; git config ssh.variant simple; git remote set-url origin host.invalid:a.git")
	again := make(chan bool, 10)
	u := workspacetest.OpenWith(mine, workspace.Options{Ask: func(_ context.Context, question askpass.Question) (string, bool) {
		again <- question.Again
		return "wrong", true
	}})
	u.ExpectError(u.Space.Network.Fetch(t.Context(), workspace.AllRemotes), write.ErrUnreachable)
	for i, want := range []bool{false, true, false, false} {
		if got := gittest.Receive(t, "a question", again); got != want {
			t.Errorf("question %d: again is %v", i, got)
		}
	}
}

func TestTheUsersCredentialHelperComesFirst(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	workspacetest.ServeWithPassword(t, mine)
	mine.Sh(`git config credential.helper "store --file=$PWD/.git/credentials"`)
	u, p := workspacetest.OpenWithPerson(mine)
	u.Fetch()
	p.ExpectAsked(t, "plain secret")
	u.Fetch()
	u.ExpectError(u.Space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), nil)
	p.ExpectAsked(t, "")
}
