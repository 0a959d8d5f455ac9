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

// Lookalikes warns if the preview's files give a tree a file or a folder whose name differs from
// another's only in case or Unicode form. It does so on any disk, since colleagues have other ones.
func Lookalikes(preview *plan.Preview, before git.Tree) {
	var added []git.Path
	leaving := git.PathSet{}
	for _, file := range preview.Files {
		if file.OriginalPath != "" {
			leaving[file.OriginalPath] = true
		}
		if file.Kind == git.Deleted {
			leaving[file.Path] = true
		} else if before[file.Path].ID == "" {
			added = append(added, file.Path)
		}
	}
	if len(added) == 0 {
		return
	}

	staying := git.PathSet{}
	for path := range before {
		if !leaving[path] {
			addWithFolders(staying, path)
		}
	}
	after := maps.Clone(staying)
	for _, path := range added {
		addWithFolders(after, path)
	}
	var colliding []git.Path
	for _, group := range spelling.Lookalikes(slices.Collect(maps.Keys(after))) {
		if slices.ContainsFunc(group, func(path git.Path) bool { return !staying[path] }) {
			colliding = append(colliding, group...)
		}
	}
	if len(colliding) > 0 {
		preview.Warn(pathlist.Sentence(noteLookalikes, pathlist.Union(colliding)))
	}
}

func addWithFolders(set git.PathSet, path git.Path) {
	set[path] = true
	for folder := range path.Ancestors() {
		set[folder] = true
	}
}
