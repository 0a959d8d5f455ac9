// Package ignored chooses the ignored files that a point holds: the small ones that a
// person may have written, and not those that a tool can make again.
package ignored

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/storage"
)

// The limits of the rule. A file that the user has included counts towards none.
const (
	maxFileSize = 1 << 20
	maxBytes    = 16 << 20
	maxFiles    = 2000
	// A folder with more entries than this was filled by a program.
	maxFolderEntries = 500
)

// Survey is the rule applied to a worktree.
type Survey struct {
	// Files are to be saved.
	Files []git.Path
	// Passed are folders in which nothing is.
	Passed []git.Path
}

// Find passes over what it cannot read.
func Find(ctx context.Context, repo *git.Repository, rules storage.Rules) (Survey, error) {
	entries, err := repo.IgnoredEntries(ctx)
	if err != nil {
		return Survey{}, err
	}
	s := surveyor{root: repo.Root(), rules: rules}
	// Git may list a folder, and then what is in it.
	isListed := git.PathSet{}
	for _, entry := range entries {
		name, isFolder := strings.CutSuffix(string(entry), "/")
		path := git.Path(name)
		switch {
		case path.Within(isListed):
		case isFolder:
			isListed[path] = true
			s.addOutermost(path)
		default:
			s.addFile(path, ToolFolderOf(path) != "")
		}
	}
	return Survey{Files: append(s.included, withinBudget(s.candidates)...), Passed: s.passed}, nil
}

type candidate struct {
	path git.Path
	size int64
}

type surveyor struct {
	root  string
	rules storage.Rules

	candidates []candidate
	included   []git.Path
	passed     []git.Path
	// entries counts those seen so far in one outermost folder.
	entries int
}

// addOutermost takes back what it has found in a folder that turns out to be too full.
func (s *surveyor) addOutermost(folder git.Path) {
	before := *s
	s.entries = 0
	s.addFolder(folder, ToolFolderOf(folder) != "")
	if s.entries > maxFolderEntries {
		*s = before
		s.addFolder(folder, true)
	}
}

// addFolder takes only what the user has included from a folder that is generated.
func (s *surveyor) addFolder(folder git.Path, isGenerated bool) {
	isIncluded := s.rules.Include.Match(folder) || s.rules.Include.LeadInto(folder)
	isGenerated = isGenerated || generatedFolder.MatchString(nameOf(folder)) || s.hasAny(folder, markers...)
	if s.rules.Exclude.Match(folder) || isGenerated && !isIncluded || s.hasAny(folder, ".git") {
		s.passed = append(s.passed, folder)
		return
	}

	children := s.list(folder, isIncluded)
	if !isGenerated {
		s.entries += len(children)
	}
	for _, child := range children {
		path := folder + "/" + git.Path(child.Name())
		switch {
		case s.entries > maxFolderEntries && !isGenerated:
			return
		case child.IsDir():
			s.addFolder(path, isGenerated)
		default:
			s.addFile(path, isGenerated)
		}
	}
}

func (s *surveyor) hasAny(folder git.Path, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(disk.Join(s.root, folder+"/"+git.Path(name)))
		return err == nil
	})
}

// list stops once it knows that a folder is too full, unless all of it is wanted.
func (s *surveyor) list(folder git.Path, isWhole bool) []fs.DirEntry {
	opened, err := os.Open(disk.Join(s.root, folder))
	if err != nil {
		return nil
	}
	defer opened.Close()
	limit := maxFolderEntries + 1
	if isWhole {
		limit = -1
	}
	children, _ := opened.ReadDir(limit)
	return children
}

func (s *surveyor) addFile(path git.Path, isGenerated bool) {
	switch {
	case s.rules.Exclude.Match(path):
	case s.rules.Include.Match(path):
		s.included = append(s.included, path)
	case isGenerated, generatedFile.MatchString(nameOf(path)):
	default:
		entry, _ := disk.Stat(s.root, path)
		if entry.Kind.HasContent() && entry.Stamp.Size <= maxFileSize {
			s.candidates = append(s.candidates, candidate{path: path, size: entry.Stamp.Size})
		}
	}
}

// withinBudget prefers what looks hand-written, and then what is small.
func withinBudget(candidates []candidate) []git.Path {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.size, b.size), cmp.Compare(a.path, b.path))
	})
	var handWritten, others []candidate
	for _, file := range candidates {
		if LooksHandWritten(file.path) {
			handWritten = append(handWritten, file)
		} else {
			others = append(others, file)
		}
	}

	var paths []git.Path
	var bytes int64
	for _, file := range slices.Concat(handWritten, others) {
		if len(paths) < maxFiles && bytes+file.size <= maxBytes {
			paths = append(paths, file.path)
			bytes += file.size
		}
	}
	return paths
}
