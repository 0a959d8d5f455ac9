package git

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"belay/backend/git/internal/run"
)

// Path is a file's name as git holds it: raw bytes, relative to the worktree's
// root, with forward slashes.
//
// JSON cannot carry a byte that is not UTF-8, so in text such a byte is written
// as \xE9. A backslash that would be misread as such an escape is written \x5C.
type Path string

var escapedByte = regexp.MustCompile(`\\x(5C|[89A-F][0-9A-F])`)

// String returns the text form.
func (p Path) String() string {
	if utf8.ValidString(string(p)) && !strings.Contains(string(p), `\x`) {
		return string(p)
	}
	var text strings.Builder
	rest := escapedByte.ReplaceAllString(string(p), `\x5Cx${1}`)
	for rest != "" {
		char, size := utf8.DecodeRuneInString(rest)
		if char == utf8.RuneError && size == 1 {
			fmt.Fprintf(&text, `\x%02X`, rest[0])
		} else {
			text.WriteString(rest[:size])
		}
		rest = rest[size:]
	}
	return text.String()
}

// MarshalText implements [encoding.TextMarshaler].
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(escapedByte.ReplaceAllFunc(text, func(escape []byte) []byte {
		value, _ := strconv.ParseUint(string(escape[2:]), 16, 8) // the pattern admits only hex
		return []byte{byte(value)}
	}))
	return nil
}

// RawText is any other text of git's that need not be UTF-8, and must survive JSON.
type RawText = Path

// Map has keys that survive JSON. A plain map does not: encoding/json ignores the
// MarshalText of a key that is a string.
type Map[K ~string, V any] map[K]V

// MarshalJSON implements [json.Marshaler].
func (m Map[K, V]) MarshalJSON() ([]byte, error) {
	escaped := make(map[string]V, len(m))
	for key, value := range m {
		escaped[Path(key).String()] = value
	}
	return json.Marshal(escaped)
}

// IsInWorktree is false for a path that leads out of a worktree, or into a git directory.
func (p Path) IsInWorktree() bool {
	isOfGit := slices.ContainsFunc(strings.Split(string(p), "/"), func(name string) bool { return strings.EqualFold(name, ".git") })
	return filepath.IsLocal(string(p)) && !isOfGit
}

// Ancestors yields the folders that hold p, outermost first.
func (p Path) Ancestors() iter.Seq[Path] {
	return func(yield func(Path) bool) {
		for i := range len(p) {
			if p[i] == '/' && !yield(p[:i]) {
				return
			}
		}
	}
}

// Within reports whether p or a folder that holds it is in set.
func (p Path) Within(set PathSet) bool {
	for ancestor := range p.Ancestors() {
		if set[ancestor] {
			return true
		}
	}
	return set[p]
}

// PathSet is a set of paths.
type PathSet map[Path]bool

// NewPathSet returns the set of paths.
func NewPathSet(paths []Path) PathSet {
	set := make(PathSet, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

func convert[To, From ~string](items []From) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = To(item)
	}
	return converted
}

// listPaths runs a command that prints one path for each record.
func listPaths(ctx context.Context, git run.Runner, command run.Command) ([]Path, error) {
	command.Flags = append([]string{"-z"}, command.Flags...)
	out, err := git.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	return convert[Path](out.Records("\x00")), nil
}

// fewPaths limits a command to some paths, or to none if they are many. Reading everything
// is then quicker, and the command line stays short.
func fewPaths(paths []Path) []string {
	const few = 50
	if len(paths) > few {
		return nil
	}
	return convert[string](paths)
}

// unquotePath reads a name that git may have written in C style.
func unquotePath(name string) Path {
	unquoted, err := strconv.Unquote(name)
	if err != nil || name[0] != '"' { // Go has other quotes too
		return Path(name)
	}
	return Path(unquoted)
}
