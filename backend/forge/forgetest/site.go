// Package forgetest has stand-ins for GitHub and GitLab, and the scenarios that every adapter must pass.
package forgetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/zalando/go-keyring"

	"belay/backend/forge"
	"belay/backend/forge/connect"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/settings"
)

// The repository of each site, and the two accounts that may write to it.
const (
	Path     = "author/shop"
	ForkPath = "reviewer/shop"
	Author   = "author"
	Reviewer = "reviewer"
)

// Site is a forge on loopback, which has [Path] with a main branch, and its fork.
type Site struct {
	Kind, URL string
	// Tokens are by user, and GitURLs by the path of a repository.
	Tokens, GitURLs map[string]string
	// Report records the outcome of a check.
	Report func(commit git.Hash, name string, outcome forge.Outcome)
	Line   *Line
}

// Line lies between Belay and a site, and can go wrong.
type Line struct {
	// Requests counts them.
	Requests atomic.Int64
	// LosesAnswer makes the next write succeed with no answer.
	LosesAnswer atomic.Bool
	IsDown      atomic.Bool
}

// Serve puts a handler on loopback for the length of a test, and returns its address.
func (l *Line) Serve(t *testing.T, site http.Handler) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.Requests.Add(1)
		if l.IsDown.Load() {
			panic(http.ErrAbortHandler)
		}
		isWrite := r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "graphql")
		if isWrite && l.LosesAnswer.CompareAndSwap(true, false) {
			site.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Clone makes a user's clone, whose credential helper has their token. Its remote has the site's address.
func (s Site) Clone(t *testing.T, user string) gittest.Repo {
	repo := gittest.Repo{T: t, Dir: t.TempDir()}
	var config strings.Builder
	for path, gitURL := range s.GitURLs {
		fmt.Fprintf(&config, "git config 'url.%s.insteadOf' %s/%s.git\n", gitURL, s.URL, path)
	}
	repo.Sh(fmt.Sprintf(`git init -q -b main shop; cd shop; git config user.name %[1]s; git config user.email %[1]s@example.com
		git config credential.helper '!f() { echo username=%[1]s; echo password=%[2]s; }; f'
		%[3]s git remote add origin %[4]s/%[5]s.git; git fetch -q; git switch -q main`, user, s.Tokens[user], &config, s.URL, Path))
	return repo.At("shop")
}

// leaveKeyring keeps tests out of the developer's own.
var leaveKeyring = sync.OnceFunc(keyring.MockInit)

// Hosts has the site connected.
func (s Site) Hosts(t *testing.T) *connect.Hosts {
	leaveKeyring()
	hosts := &connect.Hosts{Settings: settings.HomeIn(t.TempDir()).Settings()}
	if err := hosts.Connect(t.Context(), s.Kind, s.URL, ""); err != nil {
		t.Fatal(err)
	}
	return hosts
}

// Open returns the adapter that a user of a clone gets.
func (s Site) Open(t *testing.T, clone gittest.Repo) (forge.Forge, forge.Place) {
	hosts := s.Hosts(t)
	repo := gittest.Must(git.Open(t.Context(), clone.Dir))
	at := gittest.Must(hosts.Locate(t.Context(), repo))
	return gittest.Must(hosts.Open(t.Context(), repo, at)), at.Place
}
