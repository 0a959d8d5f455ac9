package ops

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
)

const (
	titleCreateBranch message.Key = "title.create_branch"
	titleCreateTag    message.Key = "title.create_tag"
)

// CreateRef makes a branch or a tag, and switches to nothing.
type CreateRef struct {
	Kind git.RefKind
	Name string
	// At is HEAD if it is empty.
	At git.Revision
	// Message makes a tag an annotated one.
	Message string
}

// Prepare implements [Operation].
func (op CreateRef) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if op.At == "" && site.Head.Commit == "" {
		return nil, ErrNoCommits
	}
	name := refNamed(op.Kind, op.Name)
	if err := site.checkNewRef(ctx, name); err != nil {
		return nil, err
	}
	at, err := site.resolve(ctx, cmp.Or(op.At, "HEAD"))
	if err != nil {
		return nil, err
	}
	p := site.beginRefUpdate(write.RefUpdate{Name: name, To: at.ID}, "branch: Created from "+at.name())
	p.Preview.Title, p.Preview.Target = titleCreateBranch.With("name", name.Short(), "subject", at.Subject), at.ID
	if op.Kind == git.Tag {
		p.Preview.Title = titleCreateTag.With("name", name.Short(), "subject", at.Subject)
	}
	if strings.TrimSpace(op.Message) == "" {
		return p, nil
	}
	command := write.AnnotatedTag(name, at.ID, op.Message)
	p.Preview.Commands, p.Run = write.Describe(command), running(command)
	return p, site.Repo.CheckIdentity(ctx)
}
