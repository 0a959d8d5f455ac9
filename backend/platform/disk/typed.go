package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// TypedPath takes a path as people paste it: with spaces around it, in quotes, or from ~.
func TypedPath(typed string) (string, error) {
	path := strings.TrimSpace(typed)
	last := len(path) - 1
	isQuoted := last > 0 && path[0] == path[last] && strings.ContainsAny(path[:1], `"'`)
	if isQuoted {
		path = path[1:last]
	}
	rest, isInHome := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/")
	if !isInHome {
		return path, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, rest), err
}
