package tools

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"belay/backend/fault"
	"belay/backend/git"
)

// Reasons why a call finds no worktree.
const (
	ErrNothingOpen fault.Code = "nothing_open"
	ErrNeedsID     fault.Code = "needs_repository_id"
	ErrDeadID      fault.Code = "dead_repository_id"
)

const (
	activeName = "get_active_repository"
	idArgument = "repositoryId"
	// maxRemembered is how many dead ids still answer for their plans.
	maxRemembered = 100
)

// Directory is the table as outside agents use it. They name a worktree by an id
// that dies when its branch changes or its repository is closed, so that one which has not kept up
// cannot act on the wrong work. The zero value has nothing open.
type Directory struct {
	mu sync.Mutex
	// active is the worktree that the window shows.
	active Hosts
	// open has a worktree of each repository, by its common git directory.
	open map[string]Hosts
	// bindings has the oldest first.
	bindings []*binding
}

type binding struct {
	id     string
	branch git.RefName
	hosts  Hosts
	// folder is that of the last agent whose own worktree this was.
	folder git.Path
	isDead bool
}

func (h Hosts) repo() *git.Repository { return h("").Repository() }

// Open makes a worktree the window's. Its repository is open until [Directory.Close].
func (d *Directory) Open(hosts Hosts) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.active = hosts
	if d.open == nil {
		d.open = map[string]Hosts{}
	}
	d.open[hosts.repo().CommonDir()] = hosts
}

// Close makes the ids of a repository die. If it was the active one, none is.
func (d *Directory) Close(hosts Hosts) {
	d.mu.Lock()
	defer d.mu.Unlock()
	closed := hosts.repo().CommonDir()
	delete(d.open, closed)
	if d.active != nil && d.active.repo().CommonDir() == closed {
		d.active = nil
	}
	for _, b := range d.bindings {
		b.isDead = b.isDead || b.hosts.repo().CommonDir() == closed
	}
}

// Notice looks for a change of branch, which may be undone before the next call.
func (d *Directory) Notice(ctx context.Context) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, b := range d.bindings {
		_ = b.check(ctx) // the next call reports an error
	}
}

// check is called under the lock, or a slow read could pass for a new one.
func (b *binding) check(ctx context.Context) error {
	if !b.isDead {
		branch, err := b.hosts.repo().CurrentBranch(ctx)
		if err != nil {
			return err
		}
		b.isDead = branch != b.branch
	}
	if b.isDead {
		return ErrDeadID
	}
	return nil
}

// bind returns a worktree's living binding, or a new one. The caller holds the lock.
func (d *Directory) bind(hosts Hosts, branch git.RefName) *binding {
	for _, b := range d.bindings {
		if b.isDead || b.hosts.repo().Root() != hosts.repo().Root() {
			continue
		}
		if b.branch == branch {
			return b
		}
		b.isDead = true
	}
	d.forgetOldestDead()
	fresh := &binding{id: strings.ToLower(rand.Text()[:12]), branch: branch, hosts: hosts}
	d.bindings = append(d.bindings, fresh)
	return fresh
}

// forgetOldestDead leaves at most maxRemembered dead bindings. The caller holds the lock.
func (d *Directory) forgetOldestDead() {
	excess := -maxRemembered
	for _, b := range d.bindings {
		if b.isDead {
			excess++
		}
	}
	var kept []*binding
	for _, b := range d.bindings {
		if b.isDead && excess > 0 {
			excess--
			continue
		}
		kept = append(kept, b)
	}
	d.bindings = kept
}

func (d *Directory) find(ctx context.Context, tool, id string) (*binding, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.bindings, func(b *binding) bool { return b.id == id })
	switch {
	case id == "" && needsID(tool):
		return nil, ErrNeedsID
	case d.active == nil && (i < 0 || tool == activeName):
		return nil, ErrNothingOpen
	case tool == activeName:
		branch, err := d.active.repo().CurrentBranch(ctx)
		if err != nil {
			return nil, err
		}
		return d.bind(d.active, branch), nil
	case id == "":
		return &binding{hosts: d.active}, nil
	case i < 0:
		return nil, ErrDeadID
	case tool == planStatusName:
		return d.bindings[i], nil
	}
	return d.bindings[i], d.bindings[i].check(ctx)
}

// identify gives no id once the repository has been closed.
func (d *Directory) identify(hosts Hosts, branch git.RefName) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open[hosts.repo().CommonDir()] == nil {
		return ""
	}
	return d.bind(hosts, branch).id
}
