package settings

import (
	"net/url"
	"slices"
	"strings"
)

// Forge is a server that has pull requests. Its token is never here.
type Forge struct {
	Kind ForgeKind `json:"kind"`
	URL  ForgeURL  `json:"url"`
}

// ForgeKind is "github", "gitlab" or "gitea".
type ForgeKind string

// UnmarshalText accepts any case, and "forgejo" for "gitea".
func (k *ForgeKind) UnmarshalText(text []byte) error {
	known := []ForgeKind{"github", "gitlab", "gitea"}
	*k = ForgeKind(strings.Replace(strings.ToLower(strings.TrimSpace(string(text))), "forgejo", "gitea", 1))
	if !slices.Contains(known, *k) {
		return ErrBadValue.With("key", "forges.kind", "value", string(text), "known", known)
	}
	return nil
}

// ForgeURL is the address of a forge's home page, with no slash at its end.
type ForgeURL string

// UnmarshalText also accepts a bare host, and the address of the API.
func (u *ForgeURL) UnmarshalText(text []byte) error {
	typed := strings.TrimSpace(string(text))
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	parsed, err := url.Parse(typed)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ErrBadValue.With("key", "forges.url", "value", string(text), "known", []string{"https://HOST"})
	}
	path, _, _ := strings.Cut(parsed.Path, "/api/v")
	*u = ForgeURL(parsed.Scheme + "://" + strings.ToLower(parsed.Host) + strings.TrimRight(path, "/"))
	return nil
}
