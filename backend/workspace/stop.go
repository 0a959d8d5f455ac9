package workspace

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"belay/backend/git"
	"belay/backend/recovery"
)

// Stop is an operation that waits, whoever started it.
type Stop struct {
	// Kind is a [git.Operation], or for conflicts with none: "set_aside", "stash",
	// or "other" if Belay did not cause them.
	Kind   string `json:"kind"`
	Ours   Side   `json:"ours"`
	Theirs Side   `json:"theirs"`
	// Onto names what a rebase is going onto.
	Onto string `json:"onto"`
	// IsPaused is set if no commit waits to be made, as at an edit in a rebase. Then
	// there is none to skip, and the last one can be amended.
	IsPaused bool `json:"isPaused"`
	// Step counts from 1 to Steps. Both are zero if there is no count.
	Step      int        `json:"step"`
	Steps     int        `json:"steps"`
	Conflicts []git.Path `json:"conflicts"`
}

// Side is one side of a conflict. What is not known is empty.
type Side struct {
	// Name is a branch's, or else the commit's short id.
	Name    string   `json:"name"`
	Commit  git.Hash `json:"commit"`
	Subject string   `json:"subject"`
}

func (w *Workspace) readStop(ctx context.Context, pending recovery.Pending) (*Stop, error) {
	state, err := w.Repo.Stop(ctx)
	if err != nil {
		return nil, err
	}
	conflicts, err := w.Repo.Conflicts(ctx)
	if err != nil || state.Operation == "" && len(conflicts) == 0 {
		return nil, err
	}
	head, err := w.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	refs, err := w.Repo.Refs(ctx)
	if err != nil {
		return nil, err
	}

	stop := &Stop{
		Kind:      cmp.Or(string(state.Operation), "other"),
		Ours:      Side{Name: cmp.Or(head.Branch.Short(), refs.NameOf(head.Commit)), Commit: head.Commit},
		Theirs:    Side{Name: cmp.Or(state.Branch.Short(), refs.NameOf(state.Applying)), Commit: state.Applying},
		IsPaused:  state.IsPaused && len(conflicts) == 0,
		Step:      state.Step,
		Steps:     state.Steps,
		Conflicts: append([]git.Path{}, conflicts.Paths()...),
	}
	applied := pending.ConflictAt(head.Commit, state, stop.Conflicts)
	if applied != nil && applied.Stash != "" {
		stop.Kind = "stash"
		stop.Theirs.Commit = applied.Stash
	} else if applied != nil {
		stop.Kind = "set_aside"
	}
	for _, side := range []*Side{&stop.Ours, &stop.Theirs} {
		commit, _ := w.Repo.Commit(ctx, git.Revision(side.Commit)) // a side need not be a commit
		side.Subject = commit.Subject
	}
	if state.Operation != git.Rebasing {
		return stop, nil
	}
	return stop, w.describeRebase(ctx, stop, state, refs)
}

func (w *Workspace) describeRebase(ctx context.Context, stop *Stop, state git.Stop, refs git.Refs) error {
	stop.Onto = refs.NameOf(state.Onto)
	base, err := w.Repo.MergeBase(ctx, state.Onto, state.Origin)
	if err != nil {
		return err
	}
	// If the branch has that commit already, both sides are its own commits.
	if isInPlace := base == state.Onto || state.Onto == state.Placeholder; isInPlace {
		stop.Ours.Name = stop.Ours.Commit.Short()
	} else {
		stop.Ours.Name = stop.Onto
	}
	// Between two fixups, HEAD's subject is a comment of git's.
	message, isDraft, err := w.Repo.MessageSoFar(ctx, state, stop.Ours.Commit)
	if isDraft {
		stop.Ours.Subject, _, _ = strings.Cut(message, "\n")
	}
	return err
}

// AppliedConflicts has a key for each file that set-aside work or a stash put in
// conflict, resolved or not. It is nil unless that is the present stop.
func (w *Workspace) AppliedConflicts(ctx context.Context) (git.Index, error) {
	pending, err := w.Points.Pending.Read()
	if err != nil || pending.Conflict == nil {
		return nil, err
	}
	head, headErr := w.Repo.Head(ctx)
	stop, stopErr := w.Repo.Stop(ctx)
	conflicts, err := w.Repo.Conflicts(ctx)
	if err := errors.Join(headErr, stopErr, err); err != nil {
		return nil, err
	}
	if applied := pending.ConflictAt(head.Commit, stop, conflicts.Paths()); applied != nil {
		return applied.Index, nil
	}
	return nil, nil
}
