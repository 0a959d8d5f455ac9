package state

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
)

// Reasons why a name cannot be used.
const (
	ErrNeedsTarget   fault.Code = "needs_target"
	ErrNoCommits     fault.Code = "no_commits"
	ErrNameTaken     fault.Code = "name_taken"
	ErrNameAlike     fault.Code = "name_alike"
	ErrNoSuchRef     fault.Code = "no_such_ref"
	ErrUnpredictable fault.Code = "revision_unpredictable"
)

// Target is a commit, with the ref by which it was asked for, if any.
type Target struct {
	git.Commit
	Ref git.RefName
}

// Name is what a title calls the target.
func (t Target) Name() string { return cmp.Or(t.Ref.Short(), t.ID.Short()) }

// Resolve finds the commit that a revision names.
func (s *State) Resolve(ctx context.Context, revision string) (Target, error) {
	typed := strings.TrimSpace(revision)
	if typed == "" {
		return Target{}, ErrNeedsTarget
	}
	commit, err := s.commit(ctx, revision)
	if err != nil {
		return Target{}, err
	}
	for _, ref := range s.Refs {
		if ref.Commit == commit.ID && (string(ref.Name) == typed || ref.Name.Short() == typed) {
			return Target{Commit: commit, Ref: ref.Name}, nil
		}
	}
	return Target{Commit: commit}, nil
}

// ResolveForMove is for an operation that moves the current branch. It refuses
// if that has no commits, or if another operation is in progress.
func (s *State) ResolveForMove(ctx context.Context, revision string) (Target, error) {
	if s.Head.Commit == "" {
		return Target{}, ErrNoCommits
	}
	if err := s.CheckIdle(); err != nil {
		return Target{}, err
	}
	return s.Resolve(ctx, revision)
}

func (s *State) commit(ctx context.Context, revision string) (git.Commit, error) {
	if s.predicted == nil {
		return s.Repo.Commit(ctx, git.Revision(revision))
	}
	// Git knows only the refs as they are now, so it is asked to count from an id.
	typed := strings.TrimSpace(revision)
	end := strings.IndexAny(typed+"~", "~^")
	start, err := s.predictedName(ctx, typed[:end])
	if err != nil {
		return git.Commit{}, err
	}
	commit, err := s.Scratch.Commit(ctx, git.Revision(start+typed[end:]))
	if start == "" || errors.Is(err, git.ErrUnknownRevision) {
		return git.Commit{}, git.ErrUnknownRevision.With("revision", revision)
	}
	return commit, err
}

var stashName = regexp.MustCompile(`^(?:refs/)?stash(?:@\{(\d+)\})?$`)

// predictedName returns the id that a name will have, or the name itself if no step can
// change its meaning. It returns nothing if the name will mean nothing.
func (s *State) predictedName(ctx context.Context, name string) (string, error) {
	if name == string(git.HeadRef) || name == "@" {
		return string(s.Head.Commit), nil
	}
	if match := stashName.FindStringSubmatch(name); match != nil {
		stashes, err := s.Stashes(ctx)
		position, _ := strconv.Atoi(match[1]) // with no number, it is the newest
		if err != nil || position >= len(stashes) {
			return "", err
		}
		return string(stashes[position].ID), nil
	}
	// This is the order in which git tries them.
	prefixes := []string{"", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"}
	for _, prefix := range prefixes {
		if ref := s.Refs.Find(git.RefName(prefix + name)); ref.Name != "" {
			return string(ref.Commit), nil
		}
	}
	for _, prefix := range prefixes {
		if isDeleted := s.predicted.present.Refs.Find(git.RefName(prefix+name)).Name != ""; isDeleted {
			return "", nil
		}
	}
	if strings.Contains(name, "@{") || strings.HasSuffix(name, "_HEAD") {
		return "", ErrUnpredictable.With("revision", name)
	}
	return name, nil
}

// RefNamed takes a name in full or short, whether or not the ref exists.
func RefNamed(kind git.RefKind, typed string) git.RefName {
	var name git.RefName
	_ = name.UnmarshalText([]byte(strings.TrimSpace(typed))) // any text is valid
	if name.Kind() == kind {
		return name
	}
	return kind.Ref(string(name))
}

// ExistingRef finds a branch or a tag by the name that was typed.
func (s *State) ExistingRef(kind git.RefKind, typed string) (git.Ref, error) {
	if strings.TrimSpace(typed) == "" {
		return git.Ref{}, ErrNeedsTarget
	}
	ref := s.Refs.Find(RefNamed(kind, typed))
	if ref.Name == "" {
		return git.Ref{}, ErrNoSuchRef.With("kind", kind, "name", typed)
	}
	return ref, nil
}

// CheckNewRef refuses a name that is taken, or that git does not allow.
func (s *State) CheckNewRef(ctx context.Context, name git.RefName) error {
	unborn := git.Refs{{Name: s.Head.Branch}}
	others := slices.Concat(unborn, s.Refs)
	if err := s.CheckRoomFor(name, others); err != nil {
		return err
	}
	spelling := s.Repo.RefSpelling()
	for _, other := range others {
		if spelling.ShareAFolder(name, other.Name) {
			return ErrNameAlike.With("name", name.Short(), "other", other.Name.Short())
		}
	}
	return s.Repo.CheckName(ctx, name)
}

// CheckRoomFor refuses a name that cannot exist beside others.
func (s *State) CheckRoomFor(name git.RefName, others git.Refs) error {
	spelling := s.Repo.RefSpelling()
	for _, other := range others {
		switch {
		case name.Excludes(other.Name):
			return ErrNameTaken.With("name", name.Short(), "other", other.Name.Short())
		case spelling.Excludes(name, other.Name):
			return ErrNameAlike.With("name", name.Short(), "other", other.Name.Short())
		}
	}
	return nil
}
