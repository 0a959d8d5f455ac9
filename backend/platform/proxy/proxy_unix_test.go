//go:build unix

package proxy_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/platform/login"
	"belay/backend/platform/proxy"
)

func TestTheProxyIsTheOneThatTheUsersProfileNames(t *testing.T) {
	if gittest.Rerun(t, `echo 'export https_proxy=proxy.example:3128 NO_PROXY=.inside.example' >~/.bash_profile; SHELL=/bin/bash "$@"`) != "" {
		return
	}
	login.Start()
	for address, want := range map[string]string{
		"https://models.example/v1":        "http://proxy.example:3128",
		"https://models.inside.example/v1": "<nil>",
		"https://localhost:8443/v1":        "<nil>",
	} {
		// No request is sent.
		got := gittest.Must(proxy.For(httptest.NewRequest(http.MethodGet, address, nil)))
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", address, got, want)
		}
	}
}
