package tools

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/arguments"
	"belay/backend/git"
	"belay/backend/view/probe"
)

func needsID(tool string) bool { return tool != activeName && tool != probeName && tool != gitName }

type activeResult struct {
	RepositoryID string `json:"repositoryId"`
	Name         string `json:"name"`
	Branch       string `json:"branch"`
	// Own is set if it is the worktree that the caller works in. Note says so in words.
	Own  bool   `json:"own"`
	Note string `json:"note"`
}

// Caller is an outside agent.
type Caller struct {
	// Name is what it calls itself, and Folder is where it works, if that is known.
	Name   string
	Folder git.Path
}

// ownBinding is nil unless a folder lies in a worktree of a repository that is open. Once that
// worktree has been removed, it still answers for its plans.
func (d *Directory) ownBinding(ctx context.Context, tool string, folder git.Path) *binding {
	if folder == "" {
		return nil
	}
	repo, err := git.Open(ctx, string(folder))
	var branch git.RefName
	if err == nil {
		branch, err = repo.CurrentBranch(ctx)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err != nil {
		i := slices.IndexFunc(d.bindings, func(b *binding) bool { return b.folder == folder })
		if i < 0 || tool != planStatusName {
			return nil
		}
		return d.bindings[i]
	}
	hosts := d.open[repo.CommonDir()]
	if hosts == nil {
		return nil
	}
	own := d.bind(hosts("").Sibling(git.Worktree{Path: git.Path(repo.Root()), GitDir: repo.GitDir()}), branch)
	own.folder = folder
	return own
}

// resolve finds the worktree that a call is about: the one whose id it has, or else the caller's
// own, or else the window's.
func (d *Directory) resolve(ctx context.Context, caller Caller, tool, id string) (_ *binding, isOwn bool, _ error) {
	if id == "" || tool == activeName {
		if own := d.ownBinding(ctx, tool, caller.Folder); own != nil {
			return own, true, nil
		}
	}
	found, err := d.find(ctx, tool, id)
	return found, false, err
}

func noteOn(isOwn bool) string {
	if isOwn {
		return "This is the worktree that you work in. The other tools use it when repositoryId is left out."
	}
	return "This is the repository that Belay's window shows, and not your own folder. Pass its repositoryId to the other tools."
}

// Call runs one of [Listed] for a client.
func (d *Directory) Call(ctx context.Context, caller Caller, rules Rules, name string, text []byte) Reply {
	fields, err := arguments.Parse(text)
	if err != nil {
		return Refuse(name, err)
	}
	id, isText := fields[idArgument].(string)
	if !isText && fields[idArgument] != nil {
		return Refuse(name, ErrDeadID)
	}
	delete(fields, idArgument)
	found, isOwn, err := d.resolve(ctx, caller, name, strings.TrimSpace(id))
	if name == probeName && errors.Is(err, git.ErrFolderMissing) {
		err = probe.ErrNoWorktree // its messages hold no path
	}
	if err != nil {
		return Refuse(name, err)
	}
	table := Table{Host: found.hosts(caller.Name), Rules: rules}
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
		Own:          isOwn,
		Note:         noteOn(isOwn),
	}}
}

var activeForm = sync.OnceValue(func() arguments.Form { return arguments.For[struct{}](nil) })

// Listed is the tools of a [Directory]. It needs no repository.
func Listed(readOnly bool) []Tool {
	listed := []Tool{{
		Name:   activeName,
		Schema: activeForm().Schema,
		Description: "Call this first. Names your own worktree, or else the one in the window, and gives its repositoryId for the other tools. " +
			"The id dies when the branch changes, or the repository is closed.",
	}}
	for _, tool := range offered(forOutside(), readOnly) {
		schema := *tool.Schema
		schema.Properties = maps.Clone(schema.Properties)
		schema.Properties[idArgument] = &jsonschema.Schema{Type: "string"}
		schema.PropertyOrder = append([]string{idArgument}, schema.PropertyOrder...)
		tool.Schema = &schema
		listed = append(listed, tool)
	}
	return listed
}
