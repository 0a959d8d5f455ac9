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

func (s *Site) checkNewRef(ctx context.Context, name git.RefName) error {
	if err := checkRoomFor(name, append(git.Refs{{Name: s.Head.Branch}}, s.Refs...)); err != nil {
		return err
	}
	return s.Repo.CheckName(ctx, name)
}

func checkRoomFor(name git.RefName, others git.Refs) error {
	for _, other := range others {
		if name.Excludes(other.Name) {
			return ErrNameTaken.With("name", name.Short(), "other", other.Name.Short())
		}
	}
	return nil
}

// refNamed takes a name in full or short, whether or not the ref exists.
func refNamed(kind git.RefKind, typed string) git.RefName {
	var name git.RefName
	_ = name.UnmarshalText([]byte(strings.TrimSpace(typed))) // any text is valid
	if name.Kind() == kind {
		return name
	}
	return kind.Ref(string(name))
}
