package gittest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// State maps each part of a repository to its exact content.
type State map[string]string

const quietGit = "GIT_OPTIONAL_LOCKS=0 git -c core.fsmonitor=false -c core.hooksPath=/dev/null -c diff.orderFile=/dev/null "

const (
	listIndex  = quietGit + "ls-files --stage -v"
	listStatus = quietGit + "status --porcelain=v2 --branch -uall"
)

var inProgressFile = regexp.MustCompile(`^(HEAD|(ORIG|CHERRY_PICK|REVERT|REBASE)_HEAD|MERGE_.*|BELAY_.*|(rebase-.*|sequencer)/.*)$`)

// State is all that an undo must bring back: files with their modes, the index,
// refs, the stash list, the config and any operation in progress.
func (r Repo) State() State {
	r.T.Helper()
	state := r.Files()
	gitDir := r.Sh("git rev-parse --absolute-git-dir")
	isStore := func(name string) bool { return name == "objects" || name == "belay" }
	r.walk(gitDir, isStore, func(name, content string) {
		if inProgressFile.MatchString(name) {
			state[".git/"+name] = content
		}
	})
	for name, script := range map[string]string{
		"index":   listIndex,
		"status":  listStatus,
		"refs":    "git for-each-ref --format='%(refname) %(objectname)' refs/heads refs/tags refs/stash",
		"stashes": "git stash list --no-show-signature --format='%H %gn %ge %gd %gs' --date=raw",
		"pseudo":  "for name in {ORIG,CHERRY_PICK,REVERT,REBASE}_HEAD; do git rev-parse -q --verify $name || echo none; done",
		"config":  "git config --local --list | sort",
	} {
		state["git "+name] = r.Sh(script)
	}

	worktrees := r.Sh("git worktree list --porcelain")
	state["git worktrees"] = worktrees
	for line := range strings.Lines(worktrees) {
		dir, isWorktree := strings.CutPrefix(strings.TrimSpace(line), "worktree ")
		if !isWorktree || dir == r.Dir {
			continue
		}
		if _, err := os.Stat(dir); err != nil {
			continue // its folder has gone
		}
		other := Repo{T: r.T, Dir: dir}
		state[dir] = fmt.Sprint(other.Files(), other.Sh(listIndex+"; "+listStatus))
	}
	return state
}

// Files is the worktree's files, links and folders, ignored ones included.
func (r Repo) Files() State {
	state := State{}
	isGitDir := func(name string) bool { return name == ".git" }
	r.walk(r.Dir, isGitDir, func(name, content string) { state[name] = content })
	return state
}

// Bytes is every file of the worktree and the git directory. It is the same
// after anything that only reads.
func (r Repo) Bytes() State {
	state := State{}
	r.walk(r.Dir, func(string) bool { return false }, func(name, content string) { state[name] = content })
	return state
}

func (r Repo) walk(root string, skip func(name string) bool, visit func(name, content string)) {
	r.T.Helper()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name := filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
		switch {
		case err != nil || path == root:
			return err
		case skip(name) && entry.IsDir():
			return fs.SkipDir
		case skip(name):
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = string(Must(os.ReadFile(path)))
		}
		visit(name, fmt.Sprintf("%v %s", info.Mode(), content))
		return nil
	})
	if err != nil {
		r.T.Fatal(err)
	}
}

// ExpectState fails the test unless got is want.
func (r Repo) ExpectState(when string, want, got State) {
	r.T.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.T.Fatalf("%s, the repository differs (-want +got):\n%s", when, diff)
	}
}
