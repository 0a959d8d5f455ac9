package watch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git"
)

// scope is the paths of a worktree and its repository whose changes matter.
type scope struct {
	root, gitDir, commonDir string
	// stateFolders are the folders of the git directory, beside refs, whose own files hold state.
	stateFolders []string
	// ignored are the worktree's folders that hold nothing but ignored files.
	ignored git.PathSet
}

func readScope(ctx context.Context, tree Worktree) (scope, error) {
	ignored, err := tree.IgnoredFolders(ctx)
	if err != nil {
		return scope{}, err
	}
	common := func(name string) string { return filepath.Join(tree.CommonDir(), filepath.FromSlash(name)) }
	return scope{
		root:      tree.Root(),
		gitDir:    tree.GitDir(),
		commonDir: tree.CommonDir(),
		ignored:   git.NewPathSet(ignored),
		stateFolders: []string{
			tree.GitDir(),
			tree.CommonDir(),
			common("info"),
			common("belay"),
			common("belay/journal"),
			common("belay/points"),
			common("belay/review"),
			common("worktrees"),
			common("logs/refs"), // dropping an older stash writes only its reflog
			common("reftable"),
			filepath.Join(tree.GitDir(), "reftable"),
		},
	}, nil
}

// changeOf returns the zero change for an event that does not matter.
func (s scope) changeOf(e event) Change {
	inWorktree, isInRoot := within(s.root, e.path)
	inGitDir, isGits := within(s.commonDir, e.path)
	var change Change
	switch {
	case isGits && s.holdsState(e.path, inGitDir):
		change = s.changeOfState(e, inGitDir)
	case isInRoot && s.isOwn(inWorktree):
		change.Own = true
	}
	// Windows reports a folder as edited whenever a file in it is made or removed.
	if change == (Change{}) || e.kind == edited && isFolder(e.path) {
		return Change{}
	}
	return change
}

func (s scope) holdsState(path string, inGitDir git.Path) bool {
	return strings.HasPrefix(string(inGitDir), "refs/") || slices.Contains(s.stateFolders, filepath.Dir(path))
}

func (s scope) changeOfState(e event, inGitDir git.Path) Change {
	folder := filepath.Dir(e.path)
	name := filepath.Base(e.path)
	switch {
	case strings.HasSuffix(name, ".lock"), e.kind == touched:
		return Change{} // git writes under a lock's name and then renames, which is the event to wait for
	case strings.HasPrefix(string(inGitDir), "belay") && !strings.HasPrefix(string(inGitDir), "belay/journal"):
		return Change{Points: true}
	}
	return Change{
		Own:  folder == s.gitDir || folder == filepath.Join(s.gitDir, "reftable") || name == "exclude",
		Refs: !strings.HasPrefix(name, "index"),
	}
}

// isOwn is false inside an ignored folder, a git directory, or another repository.
func (s scope) isOwn(path git.Path) bool {
	for folder := range path.Ancestors() {
		switch {
		case s.ignored[folder], filepath.Base(string(folder)) == ".git":
			return false
		case path == folder+"/.git":
			return true // it makes its folder a repository, or ends that
		case isRepository(filepath.Join(s.root, string(folder))):
			return false
		}
	}
	return true
}

// isNewToGit reports whether an event brings a folder of the git directory into scope. What
// is already inside it has caused no event of its own.
func (s scope) isNewToGit(e event) bool {
	_, isInside := within(s.commonDir, e.path)
	return (isInside || e.path == s.commonDir) && e.kind == moved && isFolder(e.path)
}

// reshapes reports whether an event that matters brings a folder, or makes one a repository.
func reshapes(e event) bool {
	return filepath.Base(e.path) == ".git" || e.kind == moved && isFolder(e.path)
}

// affectsIgnored reports whether an event that matters may change which folders hold nothing
// but ignored files. The index does, when a checkout or `git add --force` tracks a file in one.
func affectsIgnored(e event) bool {
	return slices.Contains([]string{".gitignore", "exclude", "index", "config"}, filepath.Base(e.path))
}

// within returns a path as seen from a folder that holds it.
func within(folder, path string) (inner git.Path, isInside bool) {
	const separator = string(filepath.Separator)
	rest, isInside := strings.CutPrefix(path, strings.TrimSuffix(folder, separator)+separator)
	return git.Path(filepath.ToSlash(rest)), isInside
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}
