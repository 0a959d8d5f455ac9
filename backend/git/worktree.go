package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/git/internal/run"
)

// WorktreeReader reads the files on disk as git sees them, and lists the worktrees.
type WorktreeReader struct {
	git       run.Runner
	layout    Layout
	operation *OperationReader
}

// Worktree is one of a repository's working folders.
type Worktree struct {
	// Path is absolute.
	Path Path `json:"path"`
	Head Head `json:"head"`
	// Branch is what it has checked out, or is rebasing.
	Branch  RefName `json:"branch"`
	Main    bool    `json:"main"`
	Current bool    `json:"current"`
	Locked  bool    `json:"locked"`
	// Missing is set if its folder has gone.
	Missing bool `json:"missing"`
	// GitDir holds its HEAD and index.
	GitDir string `json:"-"`
}

// ID is as [Layout.WorktreeID].
func (w Worktree) ID() string {
	if w.Main {
		return ""
	}
	return filepath.Base(w.GitDir)
}

// Worktrees lists the main one first.
func (r *WorktreeReader) Worktrees(ctx context.Context) ([]Worktree, error) {
	out, err := r.git.Run(ctx, run.Command{Name: "worktree list", Flags: []string{"--porcelain", "-z"}})
	gitDirs := r.linkedGitDirs()
	worktrees := []Worktree{}
	for i, record := range out.Records("\x00\x00") {
		facts := map[string]string{}
		for line := range strings.SplitSeq(record, "\x00") {
			name, value, _ := strings.Cut(line, " ")
			facts[name] = value
		}
		if _, bare := facts["bare"]; bare {
			continue
		}
		path := filepath.Clean(facts["worktree"])
		w := Worktree{Path: Path(path), Head: Head{Branch: RefName(facts["branch"])}, Main: i == 0, GitDir: gitDirs[path]}
		if commit := Hash(facts["HEAD"]); commit != r.layout.format.Zero() {
			w.Head.Commit = commit
		}
		if w.Main {
			w.GitDir = r.layout.commonDir
		}
		if w.GitDir == r.layout.gitDir {
			w.Path = Path(r.layout.root) // for a submodule or a separate git directory, git names that directory
		}
		_, w.Locked = facts["locked"]
		w.Current, w.Missing = w.GitDir == r.layout.gitDir, w.GitDir != r.layout.gitDir && !exists(filepath.Join(string(w.Path), ".git"))
		w.Branch = cmp.Or(w.Head.Branch, stateDir(w.GitDir).rebasedBranch())
		worktrees = append(worktrees, w)
	}
	return worktrees, err
}

// linkedGitDirs maps each linked worktree's folder to its git directory, which
// no command prints for a folder that has gone.
func (r *WorktreeReader) linkedGitDirs() map[string]string {
	gitDirs := map[string]string{}
	parent := filepath.Join(r.layout.commonDir, "worktrees")
	children, _ := os.ReadDir(parent) // it exists only once there is a linked worktree
	for _, child := range children {
		gitDir := filepath.Join(parent, child.Name())
		link := stateDir(gitDir).read("gitdir")
		if !filepath.IsAbs(link) {
			link = filepath.Join(gitDir, link)
		}
		gitDirs[filepath.Dir(filepath.Clean(link))] = gitDir
	}
	return gitDirs
}

// CheckedOutElsewhere maps each branch that another worktree is on to its folder.
func (r *WorktreeReader) CheckedOutElsewhere(ctx context.Context) (map[RefName]Path, error) {
	worktrees, err := r.Worktrees(ctx)
	branches := map[RefName]Path{}
	for _, w := range worktrees {
		if !w.Current && w.Branch != "" {
			branches[w.Branch] = w.Path
		}
	}
	return branches, err
}
