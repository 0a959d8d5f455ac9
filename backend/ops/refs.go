package ops

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Reasons to refuse a change to a branch or a tag.
const (
	ErrNameTaken     fault.Code = "name_taken"
	ErrNoSuchRef     fault.Code = "no_such_ref"
	ErrCurrentBranch fault.Code = "current_branch"
)

const (
	titleCreateBranch message.Key = "title.create_branch"
	titleCreateTag    message.Key = "title.create_tag"
	titleDeleteBranch message.Key = "title.delete_branch"
	titleDeleteTag    message.Key = "title.delete_tag"
	titleRenameBranch message.Key = "title.rename_branch"
	noteNothingLost   message.Key = "note.nothing_lost"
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
		p.Preview.Title.Key = titleCreateTag
	}
	if strings.TrimSpace(op.Message) == "" {
		return p, nil
	}
	command := write.AnnotatedTag(name, at.ID, op.Message)
	p.Preview.Commands, p.Run = write.Describe(command), running(command)
	return p, site.Repo.CheckIdentity(ctx)
}

// DeleteRef deletes a branch with its config, or a tag, on this computer only.
type DeleteRef struct {
	Kind git.RefKind
	Name string
}

// Prepare implements [Operation].
func (op DeleteRef) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	ref, err := site.existingRef(op.Kind, op.Name)
	if err != nil {
		return nil, err
	}
	if ref.Name == cmp.Or(site.Head.Branch, site.Stop.Branch) {
		return nil, ErrCurrentBranch.With("branch", ref.Name.Short())
	}
	if err := site.checkFree(ctx, ref.Name); err != nil {
		return nil, err
	}
	sections, err := site.Repo.BranchConfig(ctx)
	if err != nil {
		return nil, err
	}

	p := site.beginRefUpdate(write.RefUpdate{Name: ref.Name, From: ref.ID}, "delete")
	p.Preview.Title, p.Preview.Target = titleDeleteBranch.With("name", ref.Name.Short()), ref.Commit
	if op.Kind == git.Tag {
		p.Preview.Title.Key = titleDeleteTag
	}
	forget := write.BranchConfigCommands(ref.Name, sections[ref.Name], nil)
	p.Preview.Commands, p.Run = append(p.Preview.Commands, write.Describe(forget...)...), inOrder(p.Run, running(forget...))

	others := site.Refs.Tips(func(name git.RefName) bool { return name != ref.Name })
	orphans := git.Range{Include: []git.Hash{ref.Commit}, Exclude: append(others, site.Head.Commit)}
	if err := site.noteOrphans(ctx, &p.Preview, orphans); err != nil || p.Preview.Dropped == 0 {
		p.Preview.Note(noteNothingLost.With())
		return p, err
	}
	base, err := site.Repo.MergeBase(ctx, site.Head.Commit, ref.Commit)
	if err != nil {
		return nil, err
	}
	return p, site.draw(ctx, &p.Preview,
		picture{head: site.Head, base: base, bands: []band{{orphans, plan.Dropped}}}, picture{head: site.Head, base: base})
}

// RenameBranch renames a branch, by default the current one.
type RenameBranch struct {
	From, To string
}

// Prepare implements [Operation].
func (op RenameBranch) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	from, to := refNamed(git.Branch, cmp.Or(op.From, site.branchName())), refNamed(git.Branch, op.To)
	ref, err := site.existingRef(git.Branch, from.Short())
	switch {
	case op.From == "" && site.Head.Branch == "":
		return nil, cmp.Or[error](site.checkIdle(), ErrDetached)
	case from == site.Stop.Branch:
		return nil, recovery.ErrBusy.With("operation", site.Stop.Operation)
	case err != nil && from != site.Head.Branch: // an unborn branch has no ref
		return nil, err
	case strings.HasPrefix(from.Short(), "-"):
		return nil, git.ErrUnsafeValue.With("value", from.Short())
	}
	if err := cmp.Or(site.checkFree(ctx, from), site.checkNewRef(ctx, to)); err != nil {
		return nil, err
	}
	p, command := site.begin(), write.RenameBranch(from, to)
	p.Preview.Title, p.Preview.Target = titleRenameBranch.With("branch", from.Short(), "name", to.Short()), ref.Commit
	p.Preview.Commands, p.Run = write.Describe(command), running(command)
	p.Scope = recovery.Scope{Refs: []git.RefName{from, to}, Apart: from != site.Head.Branch}
	return p, nil
}

func (s *Site) beginRefUpdate(update write.RefUpdate, reason string) *Prepared {
	p := s.begin()
	p.Preview.Commands, p.also = []string{update.String()}, update
	p.Scope = recovery.Scope{Refs: []git.RefName{update.Name}, Apart: true}
	p.Run = func(ctx context.Context, w *write.Writer) error {
		return w.UpdateRefs(ctx, reason, []write.RefUpdate{update})
	}
	return p
}

func (s *Site) existingRef(kind git.RefKind, typed string) (git.Ref, error) {
	if strings.TrimSpace(typed) == "" {
		return git.Ref{}, ErrNeedsTarget
	}
	ref := s.Refs.Find(refNamed(kind, typed))
	if ref.Name == "" {
		return ref, ErrNoSuchRef.With("kind", kind, "name", typed)
	}
	return ref, nil
}

// checkNewRef also refuses "a/b" beside "a", since git stores refs as paths.
func (s *Site) checkNewRef(ctx context.Context, name git.RefName) error {
	for _, ref := range append(git.Refs{{Name: s.Head.Branch}}, s.Refs...) {
		if ref.Name != "" && (strings.HasPrefix(string(ref.Name+"/"), string(name+"/")) || strings.HasPrefix(string(name), string(ref.Name+"/"))) {
			return ErrNameTaken.With("name", name.Short(), "other", ref.Name.Short())
		}
	}
	return s.Repo.CheckName(ctx, name)
}
