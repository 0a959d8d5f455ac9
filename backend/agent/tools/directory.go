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
	"belay/backend/snapshot"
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
// that dies with the branch or the repository, so that one which has not kept up
// cannot act on the wrong work. The zero value has nothing open.
type Directory struct {
	mu sync.Mutex
	// bindings end with the one that is alive.
	bindings []binding
}

type binding struct {
	id     string
	branch git.RefName
	hosts  func(client string) Host
}

// Open makes a worktree the active one. hosts returns its view for a client.
func (d *Directory) Open(hosts func(client string) Host) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.bind(binding{hosts: hosts}) // it gets an id when one is first needed
}

func (d *Directory) bind(b binding) {
	d.bindings = append(slices.Clone(d.bindings[max(0, len(d.bindings)-maxRemembered):]), b)
}

// Notice looks for a change of branch, which may be undone before the next call.
func (d *Directory) Notice(ctx context.Context) { _, _ = d.active(ctx) }

// active reads the branch under the lock, or a slow read could revive an old one.
func (d *Directory) active(ctx context.Context) (binding, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.bindings) == 0 {
		return binding{}, ErrNothingOpen
	}
	current := d.bindings[len(d.bindings)-1]
	branch, err := current.hosts("").Repository().CurrentBranch(ctx)
	if err == nil && (current.id == "" || branch != current.branch) {
		current.id, current.branch = strings.ToLower(rand.Text()[:12]), branch
		d.bind(current)
	}
	return current, err
}

func (d *Directory) find(ctx context.Context, tool, id string) (binding, error) {
	if id == "" && needsID(tool) {
		return binding{}, ErrNeedsID
	}
	if tool == planStatusName {
		return d.remembered(id)
	}
	if id == "" && tool != activeName {
		return d.latest()
	}
	current, err := d.active(ctx)
	if err == nil && id != current.id && tool != activeName {
		return binding{}, ErrDeadID
	}
	return current, err
}

func (d *Directory) latest() (binding, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.bindings) == 0 {
		return binding{}, ErrNothingOpen
	}
	return d.bindings[len(d.bindings)-1], nil
}

func (d *Directory) remembered(id string) (binding, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.IndexFunc(d.bindings, func(b binding) bool { return b.id == id }); i >= 0 {
		return d.bindings[i], nil
	}
	return binding{}, ErrDeadID
}

func needsID(tool string) bool { return tool != activeName && tool != snapshotName && tool != gitName }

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
	if name == snapshotName && errors.Is(err, git.ErrFolderMissing) {
		err = snapshot.ErrNoWorktree // its messages hold no path
	}
	if err != nil {
		return Refuse(name, err)
	}
	table := Table{Host: found.hosts(client), Rules: rules}
	if name != activeName {
		return table.call(ctx, name, fields)
	}
	if err := activeForm().Decode(fields, new(struct{})); err != nil {
		return Refuse(name, err)
	}
	return Reply{Value: activeResult{RepositoryID: found.id, Name: filepath.Base(table.repo().Root()), Branch: found.branch.Short()}}
}

var activeForm = sync.OnceValue(func() arguments.Form { return arguments.For[struct{}](nil) })

// Listed is the tools of a [Directory]. It needs no repository.
func Listed(readOnly bool) []Tool {
	listed := []Tool{{
		Name: activeName, Schema: activeForm().Schema,
		Description: "Call this first. Names the open repository, and gives the repositoryId that the other tools need. " +
			"The id dies when the branch or the repository changes.",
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
