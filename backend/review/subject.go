package review

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/review/record"
	"belay/backend/view/branches"
)

// ErrNoWorktree means that the worktree under review has been removed.
const ErrNoWorktree fault.Code = "no_such_worktree"

// Subject is the work that a review is of.
type Subject struct {
	// Name is a branch's, or else a folder's, or what was typed.
	Name   string      `json:"name"`
	Branch git.RefName `json:"branch,omitempty"`
	// Worktree is set if it has one, whose uncommitted work then counts.
	Worktree *git.Worktree `json:"worktree,omitempty"`
	Head     git.Hash      `json:"head"`
	// Base is where the work starts, and Against what that is called.
	Base    git.Hash `json:"base"`
	Against string   `json:"against"`
	// Trunk is the main branch.
	Trunk git.RefName `json:"trunk"`
	// Began is when its branch was made, or with none its worktree, in seconds since the Unix epoch, if that is known.
	Began int64 `json:"began"`

	ownership ownership
}

// resolve finds what a request is about.
func (r *Reviewer) resolve(ctx context.Context, request Request) (Subject, error) {
	var listed []git.Worktree
	var facts branches.Facts
	var reads errgroup.Group
	reads.Go(func() (err error) {
		listed, err = r.repo.Worktrees(ctx)
		return err
	})
	reads.Go(func() (err error) {
		facts, err = branches.ReadFacts(ctx, r.repo)
		return err
	})
	if err := reads.Wait(); err != nil {
		return Subject{}, err
	}

	subject, err := r.find(ctx, request, listed, facts.Refs)
	if err != nil {
		return Subject{}, err
	}
	owned := subject.ownership
	worktree := r.worktreeOf(subject)
	reads.Go(func() (err error) {
		owned, err = ownershipOf(ctx, worktree, owned.owner)
		return err
	})
	reads.Go(func() error {
		trunk := branches.TrunkOf(ctx, r.repo, facts, listed)
		subject.Trunk = trunk.Local.Name
		return r.findBase(ctx, &subject, request, trunk)
	})
	err = reads.Wait()
	subject.ownership = owned
	subject.ownership.pull = ownerOfPull(request.Pull)
	subject.Began = owned.began
	return subject, err
}

func (r *Reviewer) find(ctx context.Context, request Request, listed []git.Worktree, refs git.Refs) (Subject, error) {
	older, newer, _ := git.SplitRange(request.Target)
	ref := refNamed(refs, string(newer))
	i := slices.IndexFunc(listed, func(w git.Worktree) bool {
		if newer != "" {
			return older == "" && (ref.Name != "" && w.Branch == ref.Name || newer == "HEAD" && w.Current)
		}
		return w.Path == request.Worktree || request.Worktree == "" && w.Current
	})
	switch {
	case i >= 0:
		return subjectIn(listed[i]), nil
	case newer == "":
		return Subject{}, ErrNoWorktree.With("path", request.Worktree)
	}

	subject := Subject{Name: strings.TrimSpace(request.Target), Head: ref.Commit}
	if ref.Name == "" {
		var err error
		if subject.Head, err = r.repo.Resolve(ctx, newer); err != nil {
			return Subject{}, err
		}
	}
	if older == "" && ref.Name != "" {
		subject.Name = git.Path(ref.Name.Short()).String()
	}
	if older == "" && ref.Name.Kind() == git.Branch {
		subject.Branch = ref.Name
	}
	subject.ownership.owner = cmp.Or(record.Owner(ref.Name), record.Owner(subject.Head))
	if ref.Name == "" && request.Pull > 0 {
		subject.Name = "#" + strconv.Itoa(request.Pull)
		subject.ownership.owner = ownerOfPull(request.Pull)
	}
	return subject, nil
}

// refNamed prefers a branch to a tag of the same name, since work is done on branches.
func refNamed(refs git.Refs, typed string) git.Ref {
	var name git.RefName
	_ = name.UnmarshalText([]byte(typed)) // any text is valid
	return cmp.Or(refs.Find(name), refs.Find(git.BranchRef(string(name))), refs.Find(git.RemoteBranch.Ref(string(name))))
}

func subjectIn(w git.Worktree) Subject {
	return Subject{
		Name:      git.Path(cmp.Or(w.Branch.Short(), filepath.Base(string(w.Path)))).String(),
		Branch:    w.Branch,
		Worktree:  &w,
		Head:      w.Head.Commit,
		ownership: ownership{owner: ownerOf(w.Branch, w.ID())},
	}
}

func (r *Reviewer) findBase(ctx context.Context, subject *Subject, request Request, trunk git.Trunk) (err error) {
	older, _, _ := git.SplitRange(request.Target)
	subject.Against = cmp.Or(strings.TrimSpace(request.Base), string(older))
	if subject.Against == "" {
		start, err := branches.StartOf(ctx, r.repo, trunk, git.Head{Branch: subject.Branch, Commit: subject.Head})
		subject.Base = start.Commit
		subject.Against = git.Path(cmp.Or(start.Against.Short(), string(git.HeadRef))).String()
		return err
	}
	// HEAD~2 counts from the worktree that is reviewed.
	base, err := r.worktreeOf(*subject).Resolve(ctx, git.Revision(subject.Against))
	if err != nil {
		return err
	}
	subject.Base, err = r.repo.MergeBase(ctx, base, subject.Head)
	subject.Base = cmp.Or(subject.Base, base)
	return err
}

// worktreeOf is the open one for a subject that has no folder.
func (r *Reviewer) worktreeOf(subject Subject) *git.Repository {
	if !subject.hasFolder() {
		return r.repo
	}
	return r.repo.Sibling(*subject.Worktree)
}

func (s Subject) hasFolder() bool { return s.Worktree != nil && !s.Worktree.Missing }
