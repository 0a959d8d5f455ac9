package llm

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"belay/backend/fault"
)

// Faults in a server's address.
const (
	ErrBadAddress fault.Code = "model_bad_address"
	ErrPlainHTTP  fault.Code = "model_plain_http"
)

// Address is a model server's base URL in one normal form, so that a key is
// found however the URL was typed.
type Address struct{ url url.URL }

// ParseAddress accepts a base URL as people paste it.
func ParseAddress(typed string) (Address, error) {
	text := strings.TrimSpace(typed)
	hasScheme := strings.Contains(text, "://")
	if !hasScheme {
		text = "https://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || !isBaseURL(parsed) {
		return Address{}, ErrBadAddress // the text is not repeated: it may hold a key
	}
	address := Address{url.URL{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host), RawQuery: parsed.RawQuery}}
	if !hasScheme && address.IsLocal() {
		address.url.Scheme = "http"
	}
	address.url.Host = strings.TrimSuffix(address.url.Host, defaultPorts[address.url.Scheme])
	path := strings.TrimRight(parsed.Path, "/")
	path = strings.TrimSuffix(path, "/chat/completions")
	address.url.Path = strings.TrimRight(path, "/")
	return address, nil
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// allowedQuery is none, or the one that Azure's older addresses have. Any other may hold a key.
var allowedQuery = regexp.MustCompile(`^(api-version=[\w.-]+)?$`)

func isBaseURL(parsed *url.URL) bool {
	isWeb := parsed.Scheme == "http" || parsed.Scheme == "https"
	return isWeb && parsed.Hostname() != "" && parsed.User == nil && allowedQuery.MatchString(parsed.RawQuery)
}

func (a Address) String() string { return a.url.String() }

// Host is the server's name and port.
func (a Address) Host() string { return a.url.Host }

// IsLocal reports whether the server is on this computer.
func (a Address) IsLocal() bool {
	ip, err := netip.ParseAddr(a.url.Hostname())
	return a.url.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}

// IsExposed reports whether requests would cross a network unencrypted.
func (a Address) IsExposed() bool { return a.url.Scheme == "http" && !a.IsLocal() }
