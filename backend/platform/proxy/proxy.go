// Package proxy finds the proxy through which Belay's own requests go.
package proxy

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"belay/backend/platform/login"
)

// For is an [http.Transport.Proxy]. It goes by the variables that the user has in a
// terminal, and if those name no proxy, by the system's settings.
func For(req *http.Request) (*url.URL, error) {
	login.Wait(req.Context())
	variables := httpproxy.Config{
		HTTPProxy:  cmp.Or(login.Getenv("HTTP_PROXY"), login.Getenv("http_proxy")),
		HTTPSProxy: cmp.Or(login.Getenv("HTTPS_PROXY"), login.Getenv("https_proxy")),
		NoProxy:    cmp.Or(login.Getenv("NO_PROXY"), login.Getenv("no_proxy")),
	}
	if variables.HTTPProxy == "" && variables.HTTPSProxy == "" && !isNearby(req.URL.Hostname()) {
		system, err := ofSystem(req)
		if system == nil {
			return nil, err
		}
		variables.HTTPProxy = system.Host
		variables.HTTPSProxy = system.Host
	}
	return variables.ProxyFunc()(req.URL)
}

// isNearby matches this computer and the local network. A system's settings usually exempt
// those, but in forms such as 192.168.* and <local>, which the library does not read.
func isNearby(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsLinkLocalUnicast()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local")
}
