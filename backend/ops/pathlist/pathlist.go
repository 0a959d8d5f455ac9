// Package pathlist combines lists of paths, and names them in sentences.
package pathlist

import (
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
)

// MaxNamed is how many paths a sentence names.
const MaxNamed = 5

// Union joins lists into one that is in order, has no repeats, and is not nil.
func Union(lists ...[]git.Path) []git.Path {
	paths := append([]git.Path{}, slices.Concat(lists...)...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Without returns the paths that are not among others.
func Without(paths, others []git.Path) []git.Path {
	isOther := git.NewPathSet(others)
	return Where(paths, func(path git.Path) bool { return !isOther[path] })
}

// Common returns the paths that are also among others.
func Common(paths, others []git.Path) []git.Path {
	isOther := git.NewPathSet(others)
	return Where(paths, func(path git.Path) bool { return isOther[path] })
}

// Where returns the paths that keep passes.
func Where(paths []git.Path, keep func(git.Path) bool) []git.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool { return !keep(path) })
}

// Sentence fills a sentence's "paths" and "count", and any more names and values.
func Sentence(key message.Key, paths []git.Path, more ...any) message.Message {
	var names []string
	for _, path := range paths[:min(len(paths), MaxNamed)] {
		names = append(names, path.String())
	}
	if len(paths) > MaxNamed {
		names = append(names, "…")
	}
	return key.With(append(more, "paths", strings.Join(names, ", "), "count", len(paths))...)
}
