// Package settings keeps the user's preferences and list of repositories.
package settings

import (
	"cmp"
	"slices"
	"strings"

	"belay/backend/platform/sensitive"
	"belay/backend/view/probe"
)

// Settings is the content of settings.json.
type Settings struct {
	Theme    Theme    `json:"theme"`
	Language Language `json:"language"`
	// Editor and Terminal are commands. If empty, a usual one is looked for.
	Editor    string    `json:"editor"`
	Terminal  string    `json:"terminal"`
	Assistant Assistant `json:"assistant"`
	Fetch     Fetch     `json:"fetch"`
	Recovery  Recovery  `json:"recovery"`
	MCP       MCP       `json:"mcp"`
	Probe     Probe     `json:"snapshot"`
	// Forges are the hosts that the user has agreed to connect.
	Forges []Forge `json:"forges"`
	// SecretPatterns name more files that no model may read.
	SecretPatterns sensitive.Patterns `json:"secretPatterns"`
}

// MCP says whether outside agents may connect to the window.
type MCP struct {
	Enabled bool `json:"enabled"`
}

// Probe holds the limits of the read-only probe.
type Probe struct {
	TimeoutMs         Size `json:"timeoutMs"`
	MaxGitStdoutBytes Size `json:"maxGitStdoutBytes"`
	MaxPathRecords    Size `json:"maxPathRecords"`
	MaxResultBytes    Size `json:"maxResultBytes"`
}

// Limits returns them as the probe takes them.
func (s Probe) Limits() probe.Limits {
	return probe.Limits{
		TimeoutMs:         int(s.TimeoutMs),
		MaxGitStdoutBytes: int(s.MaxGitStdoutBytes),
		MaxPathRecords:    int(s.MaxPathRecords),
		MaxResultBytes:    int(s.MaxResultBytes),
	}
}

// Fetch says whether the window fetches by itself.
type Fetch struct {
	Background bool  `json:"background"`
	Minutes    Count `json:"minutes"`
}

// Recovery says what recovery points hold, and how long they are kept.
type Recovery struct {
	Days Count `json:"days"`
	// Megabytes bounds each repository's store.
	Megabytes Count `json:"megabytes"`
	// Include and Exclude are exceptions to the rule for ignored files.
	Include sensitive.Patterns `json:"include"`
	Exclude sensitive.Patterns `json:"exclude"`
	// Prompts keeps what an agent was asked with the points of its edits.
	Prompts bool `json:"prompts"`
}

// Theme is "system", "light" or "dark".
type Theme string

// UnmarshalText accepts any case, and takes an empty value for "system".
func (t *Theme) UnmarshalText(text []byte) error {
	return parseWord(t, text, "theme", "system", "light", "dark")
}

// parseWord takes the first known word for an empty text.
func parseWord[Word ~string](word *Word, text []byte, key string, known ...Word) error {
	*word = cmp.Or(Word(strings.ToLower(strings.TrimSpace(string(text)))), known[0])
	if !slices.Contains(known, *word) {
		return ErrBadValue.With("key", key, "value", string(text), "known", known)
	}
	return nil
}

// Language is "en", "zh-CN", or empty to follow the system.
type Language string

// UnmarshalText accepts a locale's usual spellings, such as "zh_CN.UTF-8" or "en-GB".
func (l *Language) UnmarshalText(text []byte) error {
	tag := strings.ToLower(strings.TrimSpace(string(text)))
	base, _, _ := strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	switch base {
	case "", "system":
		*l = ""
	case "en":
		*l = "en"
	case "zh":
		*l = "zh-CN"
	default:
		return ErrBadValue.With("key", "language", "value", string(text), "known", []Language{"en", "zh-CN"})
	}
	return nil
}

// Defaults is what a missing key means.
func Defaults() Settings {
	return Settings{
		Theme:     "system",
		Assistant: Assistant{ShareContent: true, Stream: true, Method: Automatic},
		Fetch:     Fetch{Minutes: 10},
		Recovery:  Recovery{Days: 30, Megabytes: 2048, Include: sensitive.Patterns{}, Exclude: sensitive.Patterns{}, Prompts: true},
		Probe: Probe{
			TimeoutMs:         5000,
			MaxGitStdoutBytes: 256 << 10,
			MaxPathRecords:    500,
			MaxResultBytes:    128 << 10,
		},
		Forges:         []Forge{},
		SecretPatterns: sensitive.Patterns{},
	}
}
