package review

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/review/record"
	"belay/backend/view/worktrees"
)

// ErrNotInReview refuses to mark a file that the work has not changed.
const ErrNotInReview fault.Code = "not_in_review"

// change is what a mark is about. Whoever has seen it once has seen it on every branch.
type change struct {
	path     git.Path
	from, to git.Object
}

// sightings are the marks as one subject has them.
type sightings struct {
	isSeen map[change]bool
	own    map[git.Path]record.Mark
}

func sightingsOf(marks []record.Mark, o ownership) sightings {
	s := sightings{isSeen: map[change]bool{}, own: map[git.Path]record.Mark{}}
	for _, mark := range marks {
		s.isSeen[change{mark.Path, mark.Old, mark.New}] = true
		if o.has(mark.Owner, mark.Time) {
			s.own[mark.Path] = mark
		}
	}
	return s
}

// withMarks says which files have been viewed. It adds those that were, and whose change has since
// been taken back, because that is news too.
func (r *Reviewer) withMarks(ctx context.Context, v *view, files []File) ([]File, error) {
	marks, err := r.marks.Read()
	if err != nil {
		return nil, err
	}
	seen := sightingsOf(marks, v.ownership)
	for i := range files {
		if files[i].Unchanged {
			continue
		}
		if err := r.judge(ctx, v.scratch, seen, &files[i]); err != nil {
			return nil, err
		}
	}
	for _, pair := range v.pairs {
		delete(seen.own, pair.Path)
		delete(seen.own, pair.OriginalPath)
	}
	for path, mark := range seen.own {
		tree, err := v.readTree(ctx)
		if err != nil {
			return nil, err
		}
		if tree[path] == mark.Old && !isUnread(mark.New) {
			reverted := unchanged(path, mark.Old)
			reverted.Looked = &mark.New
			files = append(slices.DeleteFunc(files, func(file File) bool { return file.Path == path }), reverted)
		}
	}
	return files, nil
}

// judge sets a file's Viewed, or else its Looked if it has a mark.
func (r *Reviewer) judge(ctx context.Context, scratch *git.Scratch, seen sightings, file *File) error {
	file.Viewed = seen.isSeen[change{file.Path, file.Old, file.New}]
	mark := cmp.Or(seen.own[file.Path], seen.own[file.OriginalPath])
	if file.Viewed || mark.Path == "" || isUnread(mark.New) || isUnread(file.New) {
		return nil
	}
	looked, err := r.rebase(ctx, scratch, rebase{old: mark.Old, viewed: mark.New, base: file.Old})
	switch {
	case errors.Is(err, git.ErrFailed), errors.Is(err, git.ErrOutputTooLarge):
		// A version has been lost, or is too large to merge. All of the file then counts as new.
	case err != nil:
		return err
	case looked == file.New && mark.Path == file.Path:
		file.Viewed = true
	default:
		file.Looked = &looked
	}
	return nil
}

// rebase is a version that was viewed against an old base, and the base that it has now.
type rebase struct{ old, viewed, base git.Object }

// rebase returns what the viewed version would be if only its base had changed. Where the two
// conflict it stays as it was, so that the resolution shows as new.
func (r *Reviewer) rebase(ctx context.Context, scratch *git.Scratch, b rebase) (git.Object, error) {
	if b.old.ID == b.base.ID || !b.viewed.IsFile() || !b.base.IsFile() {
		return b.viewed, nil
	}
	result := b.viewed
	if b.viewed.Mode == b.old.Mode {
		result.Mode = b.base.Mode
	}
	if known, isKnown := r.rebased.Load(b); isKnown && scratch.IsStandIn(known.(git.Hash)) {
		result.ID = known.(git.Hash)
		return result, nil
	}
	var texts [3][]byte
	for i, version := range []git.Object{b.viewed, b.old, b.base} {
		if !version.IsFile() {
			continue
		}
		var err error
		if texts[i], err = scratch.ReadBlob(ctx, version.ID, worktrees.MaxCompared); err != nil {
			return git.Object{}, err
		}
	}
	merged, err := scratch.MergeTextFavoringOurs(ctx, texts[0], texts[1], texts[2])
	if err != nil {
		return git.Object{}, err
	}
	if result.ID, err = scratch.Blob(merged); err == nil {
		r.rebased.Store(b, result.ID)
	}
	return result, err
}

// Mark records that the person has seen some files in the versions that a review gave them,
// whatever has been written since. With isViewed false, it forgets that.
func (r *Reviewer) Mark(ctx context.Context, request Request, files []git.FilePair, isViewed bool) error {
	subject, err := r.resolve(ctx, request)
	if err != nil {
		return err
	}
	isMeant := map[change]bool{}
	isReplaced := git.PathSet{}
	for _, file := range files {
		isMeant[change{file.Path, file.Old, file.New}] = true
		isReplaced[file.Path] = true
		isReplaced[file.OriginalPath] = true
	}
	return r.marks.Update(ctx, func(marks []record.Mark) ([]record.Mark, error) {
		marks = slices.DeleteFunc(marks, func(mark record.Mark) bool {
			isOwn := subject.ownership.has(mark.Owner, mark.Time) && isReplaced[mark.Path]
			return isOwn || !isViewed && isMeant[change{mark.Path, mark.Old, mark.New}]
		})
		if !isViewed {
			return marks, nil
		}
		for _, file := range files {
			if file.Old != file.New {
				marks = append(marks, record.Mark{Owner: subject.ownership.owner, Path: file.Path, Old: file.Old, New: file.New, Time: time.Now()})
			}
		}
		return marks, r.keepViewed(ctx, files)
	})
}

// keepViewed stores the newer versions, which may never be committed.
func (r *Reviewer) keepViewed(ctx context.Context, files []git.FilePair) error {
	var ids []git.Hash
	for _, file := range files {
		if file.New.IsFile() && !isUnread(file.New) {
			ids = append(ids, file.New.ID)
		}
	}
	return r.objects().EachBlob(ctx, ids, func(_ int, blob io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(blob, worktrees.MaxCompared+1))
		if err == nil && len(content) <= worktrees.MaxCompared {
			_, err = r.marks.Keep(content)
		}
		return err
	})
}

// MarkPaths marks files, or all in some folders, as viewed as they are now.
func (r *Reviewer) MarkPaths(ctx context.Context, request Request, paths []git.Path) error {
	read, err := r.Read(ctx, request)
	if err != nil {
		return err
	}
	var files []git.FilePair
	for _, path := range paths {
		count := len(files)
		for _, file := range read.Files {
			if (path == "." || file.Path.Within(git.PathSet{path: true})) && (!file.Unchanged || file.Looked != nil) {
				files = append(files, file.FilePair)
			}
		}
		if len(files) == count {
			return ErrNotInReview.With("path", path)
		}
	}
	return r.Mark(ctx, request, files, true)
}
