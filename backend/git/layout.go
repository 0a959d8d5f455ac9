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

// IndexFile is where the worktree's index lives. It may not exist yet.
func (l Layout) IndexFile() string { return filepath.Join(l.gitDir, "index") }

func (l Layout) objectDir() string { return l.commonDir + "/objects" }

// hasReftable is false if refs are plain files, which can answer some questions
// without starting git.
func (l Layout) hasReftable() bool { return exists(filepath.Join(l.commonDir, "reftable")) }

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
