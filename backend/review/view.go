package review

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/view/worktrees"
)

// view is a request under way: a subject, and the two trees that are compared.
type view struct {
	Subject
	Ends
	request Request
	// repo is the subject's worktree, if it has one.
	repo    *git.Repository
	scratch *git.Scratch
	work    worktrees.Work
	pairs   []git.FilePair
	// tree is that of To, once it has been read.
	tree git.Tree
}

// look stores uncommitted work as it is now, so that all that follows is about one state of it.
// The caller closes the result.
func (r *Reviewer) look(ctx context.Context, request Request) (*view, error) {
	subject, err := r.resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	scratch, err := r.newScratch()
	if err != nil {
		return nil, err
	}
	v := &view{Subject: subject, request: request, repo: r.worktreeOf(subject), scratch: scratch}
	if err := r.findEnds(ctx, v); err != nil {
		v.close()
		return nil, err
	}
	return v, nil
}

func (v *view) close() { v.scratch.Close() }

func (r *Reviewer) findEnds(ctx context.Context, v *view) (err error) {
	var only git.PathSet
	if v.request.isForThreads {
		if only, err = r.filesOfOpenThreads(v.ownership); err != nil {
			return err
		}
	}
	if v.work, err = r.workOf(ctx, v.scratch, v.Subject, only); err != nil {
		return err
	}
	v.Ends = Ends{From: v.Base, To: v.work.Tree}
	switch request := v.request; {
	case request.Pinned != nil:
		v.Ends = *request.Pinned
	case request.Commit != "":
		commit, err := r.repo.Commit(ctx, git.Revision(request.Commit))
		v.Ends = Ends{From: commit.FirstParent(), To: commit.ID}
		return err
	case len(request.Points) > 0:
		turn, err := r.points.Timeline.Happened(ctx, request.Points)
		if err != nil {
			return err
		}
		v.From, v.To, err = turn.Trees(ctx, v.scratch)
		return err
	case request.Other != "":
		other, err := r.resolve(ctx, Request{Worktree: request.Other})
		if err != nil {
			return err
		}
		work, err := r.workOf(ctx, v.scratch, other, nil)
		v.From = work.Tree
		return err
	}
	return nil
}

func (r *Reviewer) workOf(ctx context.Context, scratch *git.Scratch, subject Subject, only git.PathSet) (worktrees.Work, error) {
	if subject.hasFolder() {
		return worktrees.ReadWorkIn(ctx, scratch, r.worktreeOf(subject), worktrees.MaxCompared, only)
	}
	tree, err := r.repo.TreeOf(ctx, subject.Head)
	return worktrees.Work{Head: subject.Head, Tree: tree}, err
}

// readPairs takes the way to compare, since counting lines is slow.
func (v *view) readPairs(ctx context.Context, compare func(ctx context.Context, from, to git.Hash) ([]git.FilePair, error)) error {
	stored, err := compare(ctx, v.From, v.To)
	work := v.work
	if v.request.isNarrowed() {
		work = worktrees.Work{}
	}
	v.pairs = work.Pairs(stored)
	return err
}

// pair finds a changed file by its newer name.
func (v *view) pair(path git.Path) (git.FilePair, bool) {
	i, isFound := slices.BinarySearchFunc(v.pairs, path, func(pair git.FilePair, path git.Path) int { return cmp.Compare(pair.Path, path) })
	if !isFound {
		return git.FilePair{}, false
	}
	return v.pairs[i], true
}

func (v *view) readTree(ctx context.Context) (_ git.Tree, err error) {
	if v.tree == nil {
		v.tree, err = v.scratch.Tree(ctx, v.To)
	}
	return v.tree, err
}

// objectAt returns a file as the work has it, if it does. It may be one that git ignores, such as a plan.
func (v *view) objectAt(ctx context.Context, path git.Path) (git.Object, error) {
	if pair, isChanged := v.pair(path); isChanged {
		return pair.New, nil
	}
	tree, err := v.readTree(ctx)
	if err != nil || tree[path].ID != "" || !v.hasFolder() || !path.IsInWorktree() {
		return tree[path], err
	}
	listing, err := disk.Scan(v.repo.Root(), []git.Path{path}, nil)
	entry := listing[path]
	if err != nil || entry.Kind != disk.File || entry.Stamp.Size > worktrees.MaxCompared {
		return git.Object{}, err
	}
	content, err := os.ReadFile(disk.Join(v.repo.Root(), path))
	if err != nil {
		return git.Object{}, err
	}
	id, err := v.scratch.Blob(content)
	return git.Object{Mode: git.FileMode(entry.Perm), ID: id}, err
}

// text is empty for what is no file, or is too large.
func (v *view) text(ctx context.Context, object git.Object) (string, error) {
	if !object.IsFile() || isUnread(object) {
		return "", nil
	}
	content, err := v.scratch.ReadBlob(ctx, object.ID, worktrees.MaxCompared)
	if errors.Is(err, git.ErrOutputTooLarge) {
		return "", nil
	}
	return string(content), err
}
