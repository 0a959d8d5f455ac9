package workspace_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/plan"
	"belay/backend/platform/askpass"
	"belay/backend/workspace"
)

const password = `pass $word 'with' "quotes"`

// person answers every question, and remembers their kinds.
type person struct {
	secret string
	asked  chan askpass.Kind
}

func (p *person) ask(_ context.Context, question askpass.Question) (string, bool) {
	p.asked <- question.Kind
	return map[askpass.Kind]string{askpass.Plain: "tester", askpass.Confirm: "yes", askpass.Secret: p.secret}[question.Kind], p.secret != ""
}

func (p *person) expectAsked(t *testing.T, want string) {
	t.Helper()
	var kinds []string
	for len(p.asked) > 0 {
		kinds = append(kinds, string(<-p.asked))
	}
	if got := strings.Join(kinds, " "); got != want {
		t.Errorf("asked %q, want %q", got, want)
	}
}

func openWithPerson(repo gittest.Repo) (user, *person) {
	p := &person{secret: password, asked: make(chan askpass.Kind, 100)}
	return openWith(repo, workspace.Options{Ask: p.ask}), p
}

// httpBackend serves the repositories that lie beside mine.
func httpBackend(mine gittest.Repo) http.HandlerFunc {
	backend := &cgi.Handler{
		Path: mine.Sh("command -v git"), Args: []string{"http-backend"}, InheritEnv: []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"},
		Env: []string{"GIT_PROJECT_ROOT=" + mine.At("..").Dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=tester"},
	}
	return backend.ServeHTTP
}

func withPassword(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if name, given, _ := r.BasicAuth(); name != "tester" || given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

// serveAsOrigin returns the origin's new address.
func serveAsOrigin(t *testing.T, mine gittest.Repo, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	url := server.URL + "/origin.git"
	mine.Sh("git config remote.origin.proxy ''; git remote set-url origin " + url)
	return url
}

func serveHTTP(t *testing.T, mine gittest.Repo) {
	t.Helper()
	serveAsOrigin(t, mine, withPassword(httpBackend(mine)))
}

func TestSyncAsksInTheWindowAndNeverErasesAColleaguesCommit(t *testing.T) {
	t.Parallel()
	checkSyncThrough(t, serveHTTP, "plain secret", write.ErrNotSignedIn)
}

// checkSyncThrough takes the questions that the first connection to a server asks,
// and the error of one that may not ask.
func checkSyncThrough(t *testing.T, serve func(*testing.T, gittest.Repo), first string, quiet error) {
	mine, theirs := team(t)
	serve(t, mine)
	u, p := openWithPerson(mine)
	theirs.Sh(commitFile("seen") + "git push -q")
	u.Sh(commitFile("mine"))

	u.expectError(u.space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), quiet)
	u.expectError(gittest.Must(u.space.Network.Last(t.Context())).Error, quiet)
	p.expectAsked(t, "")
	u.fetch()
	p.expectAsked(t, first)

	// The colleague pushes between the preview and the approval.
	overwrite := u.propose(plan.NewRequest("sync_local", nil))
	theirs.Sh(commitFile("unseen") + "git push -q")
	u.expectError(u.approve(overwrite, plan.Failed).Result.Error, write.ErrRemoteMoved)
	overwrite = u.propose(plan.NewRequest("sync_local", nil))
	u.fetch()
	u.expectNotRun(overwrite, plan.Stale)
	u.Expect(remoteSubjects, "unseen\nseen")

	u.do(plan.NewRequest("sync_rebase", nil))
	u.do(nextStep)
	u.Expect(remoteSubjects, "mine\nunseen")

	p.secret = "wrong"
	u.expectError(u.space.Network.Fetch(t.Context(), workspace.AllRemotes), write.ErrNotSignedIn)
	p.secret = ""
	u.expectError(u.space.Network.Fetch(t.Context(), workspace.AllRemotes), context.Canceled)
	if log := fmt.Sprint(u.space.Log.After(0)); strings.Contains(log, password) {
		t.Errorf("the Git log has %s", log)
	}
}

func TestTheUsersCredentialHelperComesFirst(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	serveHTTP(t, mine)
	mine.Sh(`git config credential.helper "store --file=$PWD/.git/credentials"`)
	u, p := openWithPerson(mine)
	u.fetch()
	p.expectAsked(t, "plain secret")
	u.fetch()
	u.expectError(u.space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), nil)
	p.expectAsked(t, "")
}

func TestATransferReportsProgressAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	mine, _ := team(t)
	mine.Sh(commitFile("mine"))
	mine.Sh("mkdir -p ../origin.git/hooks; printf '#!/bin/sh\\nsleep 600\\n' >../origin.git/hooks/pre-receive; chmod +x ../origin.git/hooks/*")
	ctx, cancel := context.WithCancel(t.Context())
	u := openWith(mine, workspace.Options{OnProgress: func(workspace.Progress) { cancel() }})
	if ended := gittest.Must(u.Approve(ctx, u.propose(nextStep).ID, false)); ended.Status != plan.Cancelled {
		t.Errorf("got %+v", ended.Result)
	}
	u.Expect(remoteSubjects, "Commit 2\nCommit 1")
}
