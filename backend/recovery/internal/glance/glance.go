// Package glance tells that nothing in a worktree or its git directory has changed, without
// starting git or reading a file. It looks at each entry's size, times and inode.
package glance

import (
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// Digest stands for some entries as they were.
type Digest [sha256.Size]byte

// add does not depend on the order.
func (d *Digest) add(entries []byte) {
	for i, b := range sha256.Sum256(entries) {
		d[i] ^= b
	}
}

// Glance is one look at a worktree.
type Glance struct {
	// All is of every entry, and Rules of those that decide which folders are ignored.
	All, Rules Digest
	// IsSure is false if a write could yet leave All as it is, or an entry could not be seen.
	// AreRulesSure is the same for Rules.
	IsSure, AreRulesSure bool
}

// maxEntries bounds the look, since the save that may follow has a deadline.
const maxEntries = 30_000

var errTooMany = errors.New("too many entries")

type looker struct {
	began   time.Time
	skipped map[string]bool
	folders errgroup.Group

	mu      sync.Mutex
	seen    Glance
	entries int
}

// Take passes over some of the worktree's folders. It is sure only of what was written before a time.
func Take(repo git.Layout, skipped []git.Path, before time.Time) Glance {
	l := &looker{began: before, skipped: map[string]bool{}, seen: Glance{IsSure: true, AreRulesSure: true}}
	l.folders.SetLimit(4)
	for _, folder := range skipped {
		l.skipped[disk.Join(repo.Root(), folder)] = true
	}
	gitDirs := []string{repo.CommonDir()}
	for _, id := range repo.LinkedIDs() {
		gitDirs = append(gitDirs, repo.LinkedGitDir(id))
		l.seen.All.add([]byte(id + repo.LinkedFolder(id)))
	}
	for _, gitDir := range gitDirs {
		for _, name := range []string{"objects", "belay", "modules", "lfs", "logs", "rr-cache"} {
			l.skipped[filepath.Join(gitDir, name)] = true
		}
	}
	l.note(filepath.Join(repo.CommonDir(), "logs", "refs"), []string{"stash"})

	err := errors.Join(l.look(repo.Root()), l.look(repo.CommonDir()), l.folders.Wait())
	if err != nil {
		return Glance{}
	}
	return l.seen
}

func (l *looker) look(folder string) error {
	children, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var names, inner []string
	for _, child := range children {
		path := filepath.Join(folder, child.Name())
		if !l.skipped[path] {
			names = append(names, child.Name())
		}
		if child.IsDir() && !l.skipped[path] && child.Name() != ".git" {
			inner = append(inner, path)
		}
	}
	if l.note(folder, names) > maxEntries {
		return errTooMany
	}
	for _, path := range inner {
		if l.folders.TryGo(func() error { return l.look(path) }) {
			continue
		}
		if err := l.look(path); err != nil {
			return err
		}
	}
	return nil
}

var ruleFiles = []string{".gitignore", "exclude", "index", "config"}

// note adds some entries of a folder, and returns how many have been seen in all.
func (l *looker) note(folder string, names []string) int {
	all := []byte(folder)
	rules := []byte(folder)
	isSure, areRulesSure := true, true
	for _, name := range names {
		entry, err := disk.Stat(folder, git.Path(name))
		isSettled := err == nil && entry.Stamp.FinelySettledBy(l.began)
		isSure = isSure && isSettled
		start := len(all)
		all = append(append(append(all, 0), name...), entry.Target...)
		for _, number := range []int64{int64(entry.Perm), entry.Stamp.Size, entry.Stamp.Modified, entry.Stamp.Changed, int64(entry.Stamp.Inode)} {
			all = strconv.AppendInt(append(all, 0), number, 36)
		}
		if slices.Contains(ruleFiles, name) {
			rules = append(rules, all[start:]...)
			areRulesSure = areRulesSure && isSettled
		}
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen.All.add(all)
	if len(rules) > len(folder) {
		l.seen.Rules.add(rules)
	}
	l.seen.IsSure = l.seen.IsSure && isSure
	l.seen.AreRulesSure = l.seen.AreRulesSure && areRulesSure
	l.entries += len(names)
	return l.entries
}
