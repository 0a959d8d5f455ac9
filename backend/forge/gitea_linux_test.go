//go:build system

package forge_test

import (
	"fmt"
	"net"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"syscall"
	"testing"

	"belay/backend/forge"
	"belay/backend/forge/forgetest"
	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestSystemGitea(t *testing.T) { forgetest.Run(t, startGitea) }

func startGitea(t *testing.T) forgetest.Site {
	folder := gittest.Repo{T: t, Dir: t.TempDir()}
	listener := gittest.Must(net.Listen("tcp", "127.0.0.1:0"))
	address := &url.URL{Scheme: "http", Host: listener.Addr().String()}
	listener.Close()
	server := exec.Command("../../build/gitea", folder.Dir, address.Port())
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
	})
	folder.AwaitFile("ready")

	site := forgetest.Site{Kind: "gitea", Tokens: map[string]string{}, GitURLs: map[string]string{}, Line: new(forgetest.Line)}
	site.URL = site.Line.Serve(t, httputil.NewSingleHostReverseProxy(address))
	for user, path := range map[string]string{forgetest.Author: forgetest.Path, forgetest.Reviewer: forgetest.ForkPath} {
		site.Tokens[user] = folder.Sh("cat " + user + ".token")
		site.GitURLs[path] = address.JoinPath(path + ".git").String()
	}
	site.Report = func(commit git.Hash, name string, outcome forge.Outcome) {
		folder.Sh(fmt.Sprintf(`curl --noproxy '*' -fsS -H "Authorization: token $(cat author.token)" %s/api/v1/repos/%s/statuses/%s \
			--json '{"context": "%s", "state": "%s", "description": "About %[4]s"}'`, address, forgetest.Path, commit, name, outcome))
	}
	return site
}
