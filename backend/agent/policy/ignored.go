package policy

import (
	"context"
	"maps"
	"slices"

	"belay/backend/git"
)

// ignoredAmong keeps the paths that are ignored now, or in one of the commits. None
// of them is tracked now, but a stash or an earlier commit has their content.
func (r *Reader) ignoredAmong(ctx context.Context, paths []git.Path, commits ...git.Hash) (git.PathSet, error) {
	files := ignoreFilesOf(paths)
	ruleSets := []git.IgnoreFiles{r.rulesOnDisk(files)}
	for _, commit := range commits {
		if commit == "" {
			continue
		}
		rules, err := r.rulesIn(ctx, commit, files)
		if err != nil {
			return nil, err
		}
		isRepeat := slices.ContainsFunc(ruleSets, func(other git.IgnoreFiles) bool { return maps.Equal(other, rules) })
		if !isRepeat {
			ruleSets = append(ruleSets, rules)
		}
	}

	var ignored []git.Path
	for _, rules := range ruleSets {
		matched, err := r.repo.IgnoredBy(ctx, rules, paths)
		if err != nil {
			return nil, err
		}
		ignored = append(ignored, matched...)
	}
	return git.NewPathSet(ignored), nil
}

// ignoreFilesOf lists the .gitignore files that could have a say about the paths.
func ignoreFilesOf(paths []git.Path) []git.Path {
	files := git.PathSet{".gitignore": true}
	for _, path := range paths {
		for folder := range path.Ancestors() {
			files[folder+"/.gitignore"] = true
		}
	}
	return slices.Collect(maps.Keys(files))
}

func (r *Reader) rulesOnDisk(files []git.Path) git.IgnoreFiles {
	rules := git.IgnoreFiles{}
	for _, file := range files {
		if content, err := readPlainFile(r.repo.Root(), file, maxRulesBytes); err == nil {
			rules[file] = string(content)
		}
	}
	return rules
}

// rulesIn takes a stash's two commits together, as its files were on disk.
func (r *Reader) rulesIn(ctx context.Context, commit git.Hash, files []git.Path) (git.IgnoreFiles, error) {
	trees := []string{string(commit)}
	if i := slices.IndexFunc(r.stashes, func(s stash) bool { return s.untracked == commit }); i >= 0 {
		trees = append(trees, string(r.stashes[i].commit))
	}
	versions, err := r.repo.VersionsOf(ctx, files, trees...)
	if err != nil {
		return nil, err
	}
	rules := git.IgnoreFiles{}
	for version := range versions {
		content, err := r.repo.ReadBlob(ctx, version.ID, maxRulesBytes)
		if err != nil {
			return nil, err
		}
		rules[version.Path] = string(content)
	}
	return rules, nil
}
