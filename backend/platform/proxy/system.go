//go:build windows || (darwin && cgo)

package proxy

import (
	"net/http"
	"net/url"
	"sync"

	"github.com/mattn/go-ieproxy"
)

// ofSystem reads the settings each time, since they change as a laptop moves between networks.
func ofSystem(req *http.Request) (*url.URL, error) {
	reloading.Lock()
	defer reloading.Unlock()
	ieproxy.ReloadConf()
	return ieproxy.GetProxyFunc()(req)
}

// reloading guards the library's copy of the settings.
var reloading sync.Mutex
