// Package proxy finds the proxy through which Belay's own requests go.
package proxy

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"

	"golang.org/x/net/http/httpproxy"

	"belay/backend/platform/login"
)

// For is an [http.Transport.Proxy]. It goes by the variables that the user has in a
// terminal, and if those name no proxy, by the system's settings.
func For(req *http.Request) (*url.URL, error) {
	if isLoopback(req.URL.Hostname()) {
		return nil, nil
	}
	login.Wait(req.Context())
	variables := httpproxy.Config{
		HTTPProxy:  cmp.Or(login.Getenv("HTTP_PROXY"), login.Getenv("http_proxy")),
		HTTPSProxy: cmp.Or(login.Getenv("HTTPS_PROXY"), login.Getenv("https_proxy")),
		NoProxy:    cmp.Or(login.Getenv("NO_PROXY"), login.Getenv("no_proxy")),
	}
	if variables.HTTPProxy == "" && variables.HTTPSProxy == "" {
		return ofSystem(req)
	}
	return variables.ProxyFunc()(req.URL)
}

// isLoopback keeps a system's proxy script from sending away what is meant for this computer.
func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}
