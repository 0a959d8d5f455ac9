package restore

import (
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
)

// takeIgnored makes some of the saved ignored files count among the others, so that
// they can be planned alike.
func (p planner) takeIgnored(paths []git.Path) {
	for _, path := range paths {
		if p.saved.Ignored[path].Kind.HasContent() && !p.saved.Files[path].Exists() {
			p.saved.Files.CopyFrom(p.saved.Ignored, path)
		}
	}
}

// chooseIgnored returns the ignored files that isWanted picks, and that are to be written. One
// that is missing comes back. One that has changed is offered, and stays unless it is chosen.
func (p planner) chooseIgnored(isWanted func(git.Path) bool, choices map[git.Path]bool) (chosen []git.Path, _ error) {
	var paths []git.Path
	for _, path := range p.saved.Ignored.PathsWithContent() {
		if isWanted(path) && !p.saved.Files[path].Exists() {
			paths = append(paths, path)
		}
	}
	now, err := manifest.Observe(p.st, p.st.Repo.Root(), paths, nil)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		option := Option{Key: path, Name: path.String(), Kind: "file", Moved: true}
		switch {
		case isBlocked(now, path), now[path].Content == p.saved.Ignored[path].Content:
		case !now[path].Exists(), now[path].Kind.HasContent() && p.offer(option, choices):
			chosen = append(chosen, path)
		}
	}
	p.takeIgnored(chosen)
	return chosen, nil
}

// isBlocked reports whether something other than a folder stands above a path.
func isBlocked(now manifest.Manifest, path git.Path) bool {
	for folder := range path.Ancestors() {
		if now[folder].Exists() && now[folder].Kind != disk.Folder {
			return true
		}
	}
	return false
}
