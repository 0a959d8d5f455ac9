//go:build dev

package app

import (
	"io"
	"net/http"
	"strings"
)

// assetMiddleware, in a development build, leaves the native window blank. A browser
// drives the backend then, and a second frontend would compete with it.
func assetMiddleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" && strings.Contains(r.UserAgent(), "wails.io") {
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, "<html><head></head><body></body></html>")
			return
		}
		next.ServeHTTP(w, r)
	})
}
