package recovery

import (
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git/write"
)

// Reasons why an operation cannot be taken back from here.
const (
	ErrOtherWorktree fault.Code = "undo_other_worktree"
	ErrOtherBranch   fault.Code = "undo_other_branch"
	ErrOtherCommit   fault.Code = "undo_other_commit"
	ErrBusy          fault.Code = "operation_in_progress"
)

// Reverse plans taking back one operation: the refs, index entries and files
// that it changed, and nothing else.
func (s *Store) Reverse(ctx context.Context, entry Entry) (*Restoration, error) {
	if entry.Worktree != s.repo.WorktreeID() {
		return nil, ErrOtherWorktree
	}
	done, err := s.effectOf(ctx, entry)
	if err != nil {
		return nil, err
	}
	now, err := s.observe(ctx, nil, nil)
	if err != nil {
		return nil, err
	}
	if done.touchedWorktree() {
		if err := s.checkSamePlace(ctx, done.after, now); err != nil {
			return nil, err
		}
	}

	r := s.newRestoration(done.before, now)
	if done.movedHead() {
		r.Head = done.before.Head
	}
	r.planRefs(done.refs)
	r.planIndex(done.index)
	if r.gitFiles, err = s.planFiles(s.repo.GitDir(), done.before.gitFiles, done.gitFiles); err != nil {
		return nil, err
	}
	r.Files, err = s.planFiles(s.repo.Root(), done.before.files, done.files)
	return r, err
}

// checkSamePlace refuses to put one branch's files back on another, or to move
// HEAD from under a merge or a rebase that began since.
func (s *Store) checkSamePlace(ctx context.Context, then, now state) error {
	if now.Operation != "" && now.Operation != then.Operation {
		return ErrBusy.With("operation", now.Operation)
	}
	if then.Head.Branch != "" {
		if now.Head.Branch != then.Head.Branch {
			return ErrOtherBranch.With("branch", then.Head.Branch.Short())
		}
		return nil
	}
	base, err := s.Repository().MergeBase(ctx, then.Head.Commit, now.Head.Commit)
	if err == nil && (now.Head.Branch != "" || base != then.Head.Commit) {
		return ErrOtherCommit.With("commit", then.Head.Commit.Short())
	}
	return err
}

// IsEmpty reports whether the restoration would change nothing that a person
// could notice.
func (r *Restoration) IsEmpty() bool {
	movesRef := slices.ContainsFunc(r.Refs, func(u write.RefUpdate) bool { return u.Name.Kind() != "" })
	return !movesRef && r.Head == r.now.Head && len(r.Index)+len(r.Files) == 0 &&
		!slices.ContainsFunc(r.gitFiles, func(c FileChange) bool { return c.Path != "ORIG_HEAD" })
}
