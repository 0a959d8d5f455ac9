package sensitive

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"belay/backend/fault"
	"belay/backend/git"
)

// ErrBadPattern refuses a pattern that would protect less than its writer meant.
const ErrBadPattern fault.Code = "bad_pattern"

// Pattern names files, as a line of .gitignore does, in any case.
type Pattern string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Pattern) UnmarshalText(text []byte) error {
	*p = Pattern(strings.TrimSpace(string(text)))
	if !doublestar.ValidatePattern(p.glob()) || strings.HasPrefix(string(*p), "!") {
		return ErrBadPattern.With("pattern", string(*p))
	}
	return nil
}

func (p Pattern) glob() string {
	glob := strings.ToLower(strings.ReplaceAll(string(p), `\`, "/"))
	glob = strings.TrimRight(glob, "/")
	if glob != "" && !strings.Contains(glob, "/") {
		return "**/" + glob
	}
	return strings.TrimLeft(strings.TrimPrefix(glob, "./"), "/")
}

var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

func (p Pattern) matches(file git.Path) bool {
	glob := p.glob()
	if glob == "" {
		return false
	}
	name := originalName(file)
	covers := func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	}
	// Brackets are a set of characters, and also part of names such as [id].ts.
	return covers(glob) || covers(literalBrackets.Replace(glob))
}

// Patterns are the user's own.
type Patterns []Pattern

// IsSecret is the function [IsSecret], with these patterns too.
func (patterns Patterns) IsSecret(file git.Path) bool { return IsSecret(file) || patterns.Match(file) }

// Match reports whether a pattern names a path, or a folder that holds it.
func (patterns Patterns) Match(path git.Path) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.matches(path) })
}

// LeadInto reports whether a pattern spells out the way to something inside a folder.
func (patterns Patterns) LeadInto(folder git.Path) bool {
	prefix := strings.ToLower(string(folder)) + "/"
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return strings.HasPrefix(p.glob(), prefix) })
}

// ParsePatterns takes one pattern to a line.
func ParsePatterns(text string) (Patterns, error) {
	patterns := Patterns{}
	for line := range strings.Lines(text) {
		var pattern Pattern
		if err := pattern.UnmarshalText([]byte(line)); err != nil {
			return nil, err
		}
		if pattern != "" {
			patterns = append(patterns, pattern)
		}
	}
	return patterns, nil
}
