// Package settings keeps the user's preferences and list of repositories.
package settings

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Settings is the content of settings.json.
type Settings struct {
	Theme     Theme     `json:"theme"`
	Assistant Assistant `json:"assistant"`
	Fetch     Fetch     `json:"fetch"`
	Recovery  Recovery  `json:"recovery"`
}

// Fetch says whether the window fetches by itself.
type Fetch struct {
	Background bool  `json:"background"`
	Minutes    Count `json:"minutes"`
}

// Recovery says how long recovery points are kept.
type Recovery struct {
	Days Count `json:"days"`
	// Megabytes bounds each repository's store.
	Megabytes Count `json:"megabytes"`
}

// Count is a whole number from 1 to [maxCount]. Zero would expire every point.
type Count int

const maxCount = 100_000

// UnmarshalJSON also accepts a number in quotes, or with a decimal point.
func (c *Count) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	number, err := strconv.ParseFloat(strings.Trim(string(text), `" `), 64)
	if *c = Count(number); err != nil || float64(*c) != number || *c < 1 || *c > maxCount {
		return ErrBadCount.With("value", string(text), "limit", maxCount)
	}
	return nil
}

// Theme is "system", "light" or "dark".
type Theme string

// UnmarshalText accepts any case, and takes an empty value for "system".
func (t *Theme) UnmarshalText(text []byte) error {
	known := []Theme{"system", "light", "dark"}
	*t = cmp.Or(Theme(strings.ToLower(strings.TrimSpace(string(text)))), known[0])
	if !slices.Contains(known, *t) {
		return ErrBadValue.With("key", "theme", "value", string(text), "known", known)
	}
	return nil
}

// Assistant says which model answers. Its key is in the keyring, never here.
type Assistant struct {
	BaseURL string `json:"baseUrl"`
	Model   string `json:"model"`
	// ShareContent lets the model read diffs, and not only names and messages.
	ShareContent bool `json:"shareContent"`
	// AllowPlainHTTP accepts an unencrypted address on another computer.
	AllowPlainHTTP bool `json:"allowPlainHttp"`
}

// Defaults is what a missing key means.
func Defaults() Settings {
	return Settings{
		Theme: "system", Assistant: Assistant{ShareContent: true},
		Fetch: Fetch{Minutes: 10}, Recovery: Recovery{Days: 30, Megabytes: 2048},
	}
}

// Home is where one instance of Belay keeps its files.
type Home struct {
	config, logs string
}

// FindHome uses BELAY_HOME if it is set, and otherwise the platform's folders.
func FindHome() (Home, error) {
	if dir := os.Getenv("BELAY_HOME"); dir != "" {
		dir, err := filepath.Abs(dir)
		return Home{config: dir, logs: dir}, err
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return Home{}, err
	}
	cache, err := os.UserCacheDir()
	return Home{config: filepath.Join(config, "belay"), logs: filepath.Join(cache, "belay")}, err
}

// Settings returns settings.json.
func (h Home) Settings() File[Settings] {
	return File[Settings]{path: filepath.Join(h.config, "settings.json"), defaults: Defaults}
}

// Repositories returns repositories.json.
func (h Home) Repositories() File[Repositories] {
	return File[Repositories]{
		path:     filepath.Join(h.config, "repositories.json"),
		defaults: func() Repositories { return Repositories{Recent: []Repository{}} },
	}
}

// LogFile is where the window writes its log.
func (h Home) LogFile() string { return filepath.Join(h.logs, "belay.log") }

// AuditFile is where each plan is recorded. It is not a cache, so it lies with
// the settings.
func (h Home) AuditFile() string { return filepath.Join(h.config, "audit.jsonl") }
