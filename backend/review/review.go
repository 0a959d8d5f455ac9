// Package review shows all the work of a worktree, a branch or a range, says which of it the
// person has seen, and keeps their threads with an agent on the right lines.
package review

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/recovery"
	"belay/backend/review/record"
)

// Request says what to review. The zero value is all the work of the open worktree.
type Request struct {
	// Worktree is a folder. Target is a branch, a commit or a range, and takes its place.
	Worktree git.Path `json:"worktree,omitempty"`
	Target   string   `json:"target,omitempty"`
	// Base is a revision to start from, or from where the work parted from it.
	Base string `json:"base,omitempty"`
	// Pull is the number of its pull request. If Target is only a commit, the marks and the threads go by that.
	Pull int `json:"pull,omitempty"`
	// Other is the folder of a worktree whose work is compared with, in place of a base.
	Other git.Path `json:"other,omitempty"`
	// Commit narrows it to one commit, and Points to the edits of one turn.
	Commit git.Hash      `json:"commit,omitempty"`
	Points []recovery.ID `json:"points,omitempty"`
	// Pinned keeps to the files of an earlier answer, while their marks and threads move on.
	Pinned *Ends `json:"pinned,omitempty"`
	// Also are files to list although they have not changed.
	Also []git.Path `json:"also,omitempty"`

	// isForThreads is set if only the files of its open threads matter.
	isForThreads bool
	// published are the threads of its pull request.
	published []forge.Thread
}

// isWhole reports whether it shows all of the work, which is what a viewed mark is about.
func (r Request) isWhole() bool { return r.Other == "" && !r.isNarrowed() }

func (r Request) isNarrowed() bool { return r.Commit != "" || len(r.Points) > 0 }

// Ends are the two commits or trees that are compared.
type Ends struct {
	From git.Hash `json:"from"`
	To   git.Hash `json:"to"`
}

// Review is some work, as it is to be read.
type Review struct {
	Subject
	Ends Ends `json:"ends"`
	// Uncommitted counts files, and CommitCount all the commits, of which Commits has the newest.
	Uncommitted int          `json:"uncommitted"`
	CommitCount int          `json:"commitCount"`
	Commits     []git.Commit `json:"commits"`
	// Files are in order of path.
	Files   []File   `json:"files"`
	Threads []Thread `json:"threads"`
	// Ask is set while an agent waits for the person to look.
	Ask *record.Ask `json:"ask,omitempty"`
}

// File is one that a review lists.
type File struct {
	git.FilePair
	Viewed bool `json:"viewed"`
	// Looked is set if it has changed since it was viewed. It is that version, with what a
	// rebase has brought in since.
	Looked *git.Object `json:"looked,omitempty"`
	// Unchanged is set if it is as the base has it, and is listed for its threads or its mark.
	Unchanged bool `json:"unchanged,omitempty"`
	Generated bool `json:"generated,omitempty"`
	// TooLarge is set for an uncommitted file that was not read.
	TooLarge bool `json:"tooLarge,omitempty"`
}

// Reviewer reads the reviews of one repository, and records what is said in them. It changes
// nothing in the repository, and is safe for concurrent use.
type Reviewer struct {
	repo    *git.Repository
	points  *recovery.Store
	threads record.File[record.Thread]
	marks   record.File[record.Mark]
	asks    record.File[record.Ask]
	// rebased has the blob that each [rebase] comes to.
	rebased  sync.Map
	trimming rate.Sometimes
}

// New is for the worktree that a request means when it names no other.
func New(repo *git.Repository, points *recovery.Store) *Reviewer {
	return &Reviewer{
		repo:     repo,
		points:   points,
		threads:  record.Threads(repo.Layout),
		marks:    record.Marks(repo.Layout),
		asks:     record.Asks(repo.Layout),
		trimming: rate.Sometimes{Interval: time.Minute},
	}
}

const listedCommits = 200

// Read returns a review as it stands.
func (r *Reviewer) Read(ctx context.Context, request Request) (Review, error) {
	v, err := r.look(ctx, request)
	if err != nil {
		return Review{}, err
	}
	defer v.close()

	read := Review{Subject: v.Subject, Ends: v.Ends, Uncommitted: len(v.work.Changes), Commits: []git.Commit{}}
	var reads errgroup.Group
	reads.Go(func() error { return r.readCommits(ctx, &read) })
	reads.Go(func() (err error) {
		read.Ask, err = r.askOf(v.ownership)
		return err
	})
	reads.Go(func() error { return r.readFiles(ctx, v, &read) })
	return read, reads.Wait()
}

func (r *Reviewer) readCommits(ctx context.Context, read *Review) (err error) {
	if read.Head == read.Base {
		return nil
	}
	read.Commits, err = r.repo.Log(ctx, git.LogRequest{From: read.Head, Not: read.Base, Limit: listedCommits})
	read.CommitCount = len(read.Commits)
	if err == nil && read.CommitCount == listedCommits {
		read.CommitCount, err = r.repo.Count(ctx, git.Between(read.Base, read.Head))
	}
	return err
}

func (r *Reviewer) readFiles(ctx context.Context, v *view, read *Review) (err error) {
	if err := v.readPairs(ctx, v.scratch.ChangedPairs); err != nil {
		return err
	}
	if read.Threads, err = r.placeThreads(ctx, v); err != nil {
		return err
	}
	read.Files = make([]File, len(v.pairs))
	for i, pair := range v.pairs {
		read.Files[i] = File{FilePair: pair, TooLarge: isUnread(pair.New)}
	}
	others := slices.Clone(v.request.Also)
	for _, thread := range read.Threads {
		if thread.Path != "" {
			others = append(others, thread.Path)
		}
	}
	if read.Files, err = withUnchanged(ctx, v, read.Files, others); err != nil {
		return err
	}
	if v.request.isWhole() {
		if read.Files, err = r.withMarks(ctx, v, read.Files); err != nil {
			return err
		}
	}
	slices.SortFunc(read.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return markGenerated(ctx, v.repo, read.Files)
}

// withUnchanged adds those of some paths that are not listed yet.
func withUnchanged(ctx context.Context, v *view, files []File, paths []git.Path) ([]File, error) {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if _, isChanged := v.pair(path); isChanged {
			continue
		}
		object, err := v.objectAt(ctx, path)
		if err != nil {
			return nil, err
		}
		files = append(files, unchanged(path, object))
	}
	return files, nil
}

func unchanged(path git.Path, object git.Object) File {
	change := git.FileChange{Path: path, Kind: git.Modified}
	return File{FilePair: git.FilePair{FileChange: change, Old: object, New: object}, Unchanged: true}
}

// isUnread is true of the stand-in for a file that is too large. See [worktrees.Work.Pairs].
func isUnread(object git.Object) bool { return object.ID != "" && object.Mode == "" }
