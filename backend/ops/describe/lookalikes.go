package describe

import (
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/plan"
	"belay/backend/platform/spelling"
)

const noteLookalikes message.Key = "note.lookalikes"

// Lookalikes warns if the preview's files give a tree a path that differs from another only
// in case or Unicode form. It does so on any disk, since colleagues have other ones.
func Lookalikes(preview *plan.Preview, before git.Tree) {
	arriving := git.PathSet{}
	leaving := git.PathSet{}
	for _, file := range preview.Files {
		if file.OriginalPath != "" {
			leaving[file.OriginalPath] = true
		}
		if file.Kind == git.Deleted {
			leaving[file.Path] = true
		} else if before[file.Path].ID == "" {
			arriving[file.Path] = true
		}
	}
	if len(arriving) == 0 {
		return
	}

	after := slices.Collect(maps.Keys(arriving))
	for path := range before {
		if !leaving[path] && !arriving[path] {
			after = append(after, path)
		}
	}
	var colliding []git.Path
	for _, group := range spelling.Lookalikes(after) {
		if slices.ContainsFunc(group, func(path git.Path) bool { return arriving[path] }) {
			colliding = append(colliding, group...)
		}
	}
	if len(colliding) > 0 {
		preview.Warn(pathlist.Sentence(noteLookalikes, pathlist.Union(colliding)))
	}
}
