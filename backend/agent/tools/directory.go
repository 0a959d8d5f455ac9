package tools

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/arguments"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/view/probe"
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
	// isOpen has the repositories, by their common git directories.
	isOpen map[string]bool
	// bindings has the oldest first.
	bindings []*binding
}

type binding struct {
	id     string
	branch git.RefName
	hosts  Hosts
	isDead bool
}

func (h Hosts) repo() *git.Repository { return h("").Repository() }

// Open makes a worktree the active one. Its repository is open until [Directory.Close].
func (d *Directory) Open(hosts Hosts) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.active = hosts
	if d.isOpen == nil {
		d.isOpen = map[string]bool{}
	}
	d.isOpen[hosts.repo().CommonDir()] = true
}

// Close makes the ids of a repository die. If it was the active one, none is.
func (d *Directory) Close(hosts Hosts) {
	d.mu.Lock()
	defer d.mu.Unlock()
	closed := hosts.repo().CommonDir()
	delete(d.isOpen, closed)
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
	if !d.isOpen[hosts.repo().CommonDir()] {
		return ""
	}
	return d.bind(hosts, branch).id
}

func needsID(tool string) bool { return tool != activeName && tool != probeName && tool != gitName }

type activeResult struct {
	RepositoryID string `json:"repositoryId"`
	Name         string `json:"name"`
	Branch       string `json:"branch"`
}

// Call runs one of [Listed] for a client.
func (d *Directory) Call(ctx context.Context, client string, rules Rules, name string, text []byte) Reply {
	fields, err := arguments.Parse(text)
	if err != nil {
		return Refuse(name, err)
	}
	id, isText := fields[idArgument].(string)
	if !isText && fields[idArgument] != nil {
		return Refuse(name, ErrDeadID)
	}
	delete(fields, idArgument)
	found, err := d.find(ctx, name, strings.TrimSpace(id))
	if name == probeName && errors.Is(err, git.ErrFolderMissing) {
		err = probe.ErrNoWorktree // its messages hold no path
	}
	if err != nil {
		return Refuse(name, err)
	}
	table := Table{Host: found.hosts(client), Rules: rules}
	table.identify = func(w git.Worktree) string { return d.identify(table.Host.Sibling(w), w.Branch) }
	if name != activeName {
		return table.call(ctx, name, fields)
	}
	if err := activeForm().Decode(fields, new(struct{})); err != nil {
		return Refuse(name, err)
	}
	return Reply{Value: activeResult{
		RepositoryID: found.id,
		Name:         filepath.Base(table.repo().Root()),
		Branch:       found.branch.Short(),
	}}
}

var activeForm = sync.OnceValue(func() arguments.Form { return arguments.For[struct{}](nil) })

// Listed is the tools of a [Directory]. It needs no repository.
func Listed(readOnly bool) []Tool {
	listed := []Tool{{
		Name:   activeName,
		Schema: activeForm().Schema,
		Description: "Call this first. Names the open repository, and gives the repositoryId that the other tools need. " +
			"The id dies when the branch changes, or the repository is closed.",
	}}
	for _, tool := range offered(readOnly) {
		schema := *tool.Schema
		schema.Properties = maps.Clone(schema.Properties)
		schema.Properties[idArgument] = &jsonschema.Schema{Type: "string"}
		schema.PropertyOrder = append([]string{idArgument}, schema.PropertyOrder...)
		if needsID(tool.Name) {
			schema.Required = append([]string{idArgument}, schema.Required...)
		}
		tool.Schema = &schema
		listed = append(listed, tool)
	}
	return listed
}
