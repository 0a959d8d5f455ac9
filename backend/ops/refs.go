package ops

import (
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/recovery"
)

// Reasons to refuse a change to a branch or a tag.
const (
	ErrNameTaken     fault.Code = "name_taken"
	ErrNoSuchRef     fault.Code = "no_such_ref"
	ErrCurrentBranch fault.Code = "current_branch"
)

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
