package run

import (
	"regexp"
	"strings"
)

var (
	// A password may hold a slash or an at sign, which no URL parser accepts.
	userAndPassword = regexp.MustCompile(`(://)[^/\s]*:[^?\s]*@`)
	// Over HTTP, a user's name is often a token.
	httpUser = regexp.MustCompile(`(https?://)[^/\s]+@`)
	// httpQuery stops short of the quote and the colon that git puts after an address.
	httpQuery = regexp.MustCompile(`(https?://[^?\s]+\?)\S*[^\s':]`)
)

// WithoutCredentials removes the user name and password from each URL in text, and
// masks its query. A link that a server prints keeps its query, which it needs to work.
func WithoutCredentials(text string) string {
	text = userAndPassword.ReplaceAllString(text, "$1")
	text = httpUser.ReplaceAllString(text, "$1")

	var shown strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "remote: ") {
			line = httpQuery.ReplaceAllString(line, "$1***")
		}
		shown.WriteString(line)
	}
	return shown.String()
}
