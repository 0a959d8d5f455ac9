package git

import (
	"cmp"
	"context"
	"maps"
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

// ID names the worktree among its repository's, wherever it is moved. It is empty for
// the main one.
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
		w, isBare := parseWorktree(record, r.layout.format)
		if isBare {
			continue
		}
		w.Main = i == 0
		w.GitDir = gitDirs[string(w.Path)]
		if w.Main {
			w.GitDir = r.layout.commonDir
		}
		w.Current = w.GitDir == r.layout.gitDir
		if w.Current {
			// For a submodule or a separate git directory, git names that directory.
			w.Path = Path(r.layout.root)
		} else {
			w.Missing = !exists(filepath.Join(string(w.Path), ".git"))
		}
		w.Branch = cmp.Or(w.Head.Branch, stateDir(w.GitDir).rebasedBranch())
		worktrees = append(worktrees, w)
	}
	return worktrees, err
}

// IsBusy reports whether an operation or a bisect is under way in it.
func (w Worktree) IsBusy() bool {
	state := stateDir(w.GitDir)
	for _, marker := range operationMarkers {
		if state.has(marker.name) {
			return true
		}
	}
	return state.has("sequencer") || state.has("BISECT_START")
}

// parseWorktree fills in only what git's own record says.
func parseWorktree(record string, format ObjectFormat) (w Worktree, isBare bool) {
	for line := range strings.SplitSeq(record, "\x00") {
		name, value, _ := strings.Cut(line, " ")
		switch name {
		case "worktree":
			w.Path = Path(filepath.Clean(value))
		case "branch":
			w.Head.Branch = RefName(value)
		case "HEAD":
			if Hash(value) != format.Zero() {
				w.Head.Commit = Hash(value)
			}
		case "locked":
			w.Locked = true
		case "bare":
			isBare = true
		}
	}
	return w, isBare
}

// linkedGitDirs maps each linked worktree's folder to its git directory, which
// no command prints for a folder that has gone.
func (r *WorktreeReader) linkedGitDirs() map[string]string {
	gitDirs := map[string]string{}
	for _, id := range r.layout.LinkedIDs() {
		gitDirs[r.layout.linkedRoot(id)] = r.layout.LinkedGitDir(id)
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
		if start := stateDir(w.GitDir).bisectedBranch(); !w.Current && start != "" {
			branches[start] = w.Path
		}
	}
	spelling := r.layout.RefSpelling()
	if err != nil || len(branches) == 0 || !spelling.ignoresCase {
		return branches, err
	}

	// A worktree's HEAD keeps the name that was typed, in whatever case.
	listed, err := r.operation.refs.RefIDs(ctx)
	for typed, folder := range maps.Clone(branches) {
		for name := range listed {
			if spelling.AreAlike(name, typed) {
				branches[name] = folder
			}
		}
	}
	return branches, err
}
