package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Layout says where a worktree and its repository keep their files. It starts no git.
type Layout struct {
	root      string
	gitDir    string
	commonDir string
	format    ObjectFormat
}

// Root is the worktree's top folder.
func (l Layout) Root() string { return l.root }

// GitDir holds this worktree's HEAD, index and operation in progress.
func (l Layout) GitDir() string { return l.gitDir }

// CommonDir holds what all worktrees share: objects, refs and config.
func (l Layout) CommonDir() string { return l.commonDir }

// ObjectFormat is the hash function that names the repository's objects.
func (l Layout) ObjectFormat() ObjectFormat { return l.format }

// WorktreeID names this worktree among its repository's, wherever it is moved.
// It is empty for the main one.
func (l Layout) WorktreeID() string {
	if l.gitDir == l.commonDir {
		return ""
	}
	return filepath.Base(l.gitDir)
}

// MainFolder is that of the main worktree, as seen from a linked one. It is empty if this is the
// main one, or there is none around the repository.
func (l Layout) MainFolder() Path {
	if l.WorktreeID() == "" || filepath.Base(l.commonDir) != ".git" {
		return ""
	}
	return Path(filepath.Dir(l.commonDir))
}

// IndexFile is where the worktree's index lives. It may not exist yet.
func (l Layout) IndexFile() string { return filepath.Join(l.gitDir, "index") }

// IsHome reports whether the worktree is the user's home folder, or holds it. Nearly all
// that is in such a worktree has nothing to do with its repository.
func (l Layout) IsHome() bool {
	home, err := os.UserHomeDir()
	root, _ := os.Stat(l.root) // nil is the same as no other
	for ; err == nil; home = filepath.Dir(home) {
		if folder, _ := os.Stat(home); os.SameFile(root, folder) {
			return true
		}
		if home == filepath.Dir(home) {
			break
		}
	}
	return false
}

// IsGitDir reports whether a folder has all that git looks for in a repository's own.
func IsGitDir(dir string) bool {
	head, err := os.Stat(filepath.Join(dir, "HEAD"))
	return err == nil && head.Size() > 0 && exists(filepath.Join(dir, "objects")) && exists(filepath.Join(dir, "refs"))
}

// LinkedIDs lists the linked worktrees that git knows, in order, also those whose folder has gone.
func (l Layout) LinkedIDs() []string {
	children, _ := os.ReadDir(filepath.Join(l.commonDir, "worktrees")) // it exists only once there is one
	ids := make([]string, len(children))
	for i, child := range children {
		ids[i] = child.Name()
	}
	return ids
}

// LinkedGitDir is where the git directory of a linked worktree is, or would be.
func (l Layout) LinkedGitDir(id string) string { return filepath.Join(l.commonDir, "worktrees", id) }

// LinkedFolder is where a linked worktree is now. It is empty if that has gone.
func (l Layout) LinkedFolder(id string) string {
	root := l.linkedRoot(id)
	if !exists(filepath.Join(l.LinkedGitDir(id), "gitdir")) || !exists(filepath.Join(root, ".git")) {
		return ""
	}
	return root
}

func (l Layout) linkedRoot(id string) string {
	gitDir := l.LinkedGitDir(id)
	link := stateDir(gitDir).read("gitdir")
	if !filepath.IsAbs(link) {
		link = filepath.Join(gitDir, link)
	}
	return filepath.Dir(filepath.Clean(link))
}

func (l Layout) objectDir() string { return l.commonDir + "/objects" }

// HasReftable is false if refs are plain files, which can answer some questions
// without starting git.
func (l Layout) HasReftable() bool { return exists(filepath.Join(l.commonDir, "reftable")) }

func (l Layout) state() stateDir { return stateDir(l.gitDir) }

// stateDir is a worktree's git directory, as the place of the small files in which
// git records what it is doing.
type stateDir string

func (d stateDir) file(name string) string { return filepath.Join(string(d), name) }

func (d stateDir) has(name string) bool { return exists(d.file(name)) }

// read returns a file without the space around it, or "" if it is absent.
func (d stateDir) read(name string) string { return strings.TrimSpace(d.readMessage(name)) }

// readMessage keeps the space that a commit message starts with.
func (d stateDir) readMessage(name string) string {
	content, _ := os.ReadFile(d.file(name)) // each of these files may be absent
	return strings.TrimRight(string(content), "\n")
}

// IsShallow reports whether the history is cut off, so that a commit may only seem to have no parent.
func (l Layout) IsShallow() bool { return exists(filepath.Join(l.commonDir, "shallow")) }

// bisectedBranch is the branch that a bisect in progress will return to, if any.
func (d stateDir) bisectedBranch() RefName {
	start := strings.TrimSpace(d.read("BISECT_START"))
	if start == "" {
		return ""
	}
	return BranchRef(start) // no branch has the name of a commit
}

// rebasedBranch is the branch that a rebase in progress will move, if any.
func (d stateDir) rebasedBranch() RefName {
	for _, folder := range []string{"rebase-merge", "rebase-apply"} {
		if name := RefName(d.read(folder + "/head-name")); name.Kind() == Branch {
			return name
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
