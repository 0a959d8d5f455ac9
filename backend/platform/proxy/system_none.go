//go:build !windows && !(darwin && cgo)

package proxy

import (
	"net/http"
	"net/url"
)

// ofSystem finds none: a Linux desktop passes its proxy on in the variables.
func ofSystem(*http.Request) (*url.URL, error) { return nil, nil }
