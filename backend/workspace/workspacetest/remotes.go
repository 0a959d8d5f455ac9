package workspacetest

import (
	"context"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/askpass"
	"belay/backend/workspace"
)

const userName = "tester"

// Password is the one that the test servers accept.
const Password = `pass $word 'with' "quotes"`

// Fetch fetches from every remote.
func (u User) Fetch() {
	u.T.Helper()
	u.ExpectError(u.Space.Network.Fetch(u.T.Context(), workspace.AllRemotes), nil)
}

// ExpectSyncStep checks what the Sync button would do next.
func (u User) ExpectSyncStep(want git.SyncStep) {
	u.T.Helper()
	got := gittest.Must(u.Space.Repo.Sync(u.T.Context(), ""))
	if got.Step != want {
		u.T.Fatalf("got %+v, want %s", got, want)
	}
}

// Person answers the questions of git and ssh, and remembers their kinds.
type Person struct {
	// Secret is the answer when a password is asked for. With none, every question is declined.
	Secret string
	asked  chan askpass.Kind
}

// NewPerson returns one who knows the [Password].
func NewPerson() *Person {
	return &Person{Secret: Password, asked: make(chan askpass.Kind, 100)}
}

// OpenWithPerson opens a repository whose questions go to a new [Person].
func OpenWithPerson(repo gittest.Repo) (User, *Person) {
	person := NewPerson()
	return OpenWith(repo, workspace.Options{Ask: person.Ask}), person
}

// Ask answers one question, or declines to.
func (p *Person) Ask(_ context.Context, question askpass.Question) (answer string, isAnswered bool) {
	p.asked <- question.Kind
	answers := map[askpass.Kind]string{
		askpass.Plain:   userName,
		askpass.Confirm: "yes",
		askpass.Secret:  p.Secret,
	}
	return answers[question.Kind], p.Secret != ""
}

// ExpectAsked checks the kinds of the questions since its last call, joined by spaces.
func (p *Person) ExpectAsked(t *testing.T, want string) {
	t.Helper()
	var kinds []string
	for len(p.asked) > 0 {
		kinds = append(kinds, string(<-p.asked))
	}
	if got := strings.Join(kinds, " "); got != want {
		t.Errorf("asked %q, want %q", got, want)
	}
}

// HTTPBackend serves the repositories that lie beside mine, through git http-backend.
func HTTPBackend(mine gittest.Repo) http.HandlerFunc {
	backend := &cgi.Handler{
		Path:       mine.Sh("command -v git"),
		Args:       []string{"http-backend"},
		InheritEnv: []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"},
		Env: []string{
			"GIT_PROJECT_ROOT=" + mine.At("..").Dir,
			"GIT_HTTP_EXPORT_ALL=1",
			"REMOTE_USER=" + userName,
		},
	}
	return backend.ServeHTTP
}

// RequirePassword passes on only the requests that have the [Password].
func RequirePassword(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name, password, _ := r.BasicAuth()
		if name != userName || password != Password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

// ServeAsOrigin makes a server on loopback the origin of mine, and returns its address.
func ServeAsOrigin(t *testing.T, mine gittest.Repo, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	url := server.URL + "/origin.git"
	mine.Sh("git config remote.origin.proxy ''; git remote set-url origin " + url)
	return url
}

// ServeWithPassword puts the origin of mine behind an HTTP server that wants the [Password].
func ServeWithPassword(t *testing.T, mine gittest.Repo) {
	t.Helper()
	ServeAsOrigin(t, mine, RequirePassword(HTTPBackend(mine)))
}
