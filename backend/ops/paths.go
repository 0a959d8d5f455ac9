package ops

import (
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
)

// sorted joins lists into one that is in order, has no repeats, and is not nil.
func sorted(lists ...[]git.Path) []git.Path {
	paths := append([]git.Path{}, slices.Concat(lists...)...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// without returns the paths that are not among others.
func without(paths, others []git.Path) []git.Path {
	isOther := git.NewPathSet(others)
	return where(paths, func(path git.Path) bool { return !isOther[path] })
}

func where(paths []git.Path, keep func(git.Path) bool) []git.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool { return !keep(path) })
}

// maxNamed is how many paths a sentence names.
const maxNamed = 5

// about fills a sentence's "paths" and "count".
func about(key message.Key, paths []git.Path, more ...any) message.Message {
	var names []string
	for _, path := range paths[:min(len(paths), maxNamed)] {
		names = append(names, path.String())
	}
	if len(paths) > maxNamed {
		names = append(names, "…")
	}
	return key.With(append(more, "paths", strings.Join(names, ", "), "count", len(paths))...)
}
