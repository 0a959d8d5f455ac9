package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/review/anchor"
	"belay/backend/review/record"
	"belay/backend/view/diff"
)

// Thread is one as it stands in a review.
type Thread struct {
	ID string `json:"id"`
	// Path and Line are where it is now. Line is zero for a whole file, and for one that is outdated.
	Path    git.Path `json:"path"`
	Line    int      `json:"line"`
	EndLine int      `json:"endLine"`
	// Removed is set if its lines count in the base, and the work removes them.
	Removed bool `json:"removed"`
	// Outdated is set if its code has gone. Near is then the last line of what took its place, if any.
	Outdated bool `json:"outdated"`
	Near     int  `json:"near"`
	// Code is its lines as they were, and OriginalLine where they began.
	Code         []string         `json:"code"`
	OriginalLine int              `json:"originalLine"`
	Resolved     bool             `json:"resolved"`
	Comments     []record.Comment `json:"comments"`
	// IsPublished is set if it is on the forge, and not kept here.
	IsPublished bool `json:"isPublished,omitempty"`

	anchor record.Anchor
	// original is all of the file that it was begun on.
	original string
}

// placeThreads lists the subject's threads, the oldest first. A commit or a turn has only those
// of its own files and of the whole, and those with drafts, which are all sent together.
func (r *Reviewer) placeThreads(ctx context.Context, v *view) ([]Thread, error) {
	stored, err := r.threads.Read()
	threads := []Thread{}
	for _, each := range stored {
		_, isChanged := v.pair(each.Anchor.Path)
		hasDraft := slices.ContainsFunc(each.Comments, func(comment record.Comment) bool { return comment.State == record.Draft })
		isShown := !v.request.isNarrowed() || isChanged || each.Anchor.Path == "" || hasDraft
		if !isShown || !v.ownership.hasThread(each) {
			continue
		}
		thread, err := place(ctx, v, each)
		if err != nil {
			return nil, err
		}
		threads = append(threads, thread)
	}
	published, placeErr := placePublished(ctx, v)
	return append(published, threads...), cmp.Or(err, placeErr)
}

func place(ctx context.Context, v *view, stored record.Thread) (Thread, error) {
	begun := stored.Anchor
	thread := Thread{
		ID:           stored.ID,
		Removed:      begun.IsRemoved,
		Code:         []string{},
		OriginalLine: begun.Line,
		Resolved:     !stored.Resolved.IsZero(),
		Comments:     stored.Comments,
		anchor:       begun,
	}
	if begun.Path == "" {
		return thread, nil
	}
	file, err := fileOf(ctx, v, begun)
	thread.Path = file.Path
	if err != nil || begun.Line == 0 {
		thread.Outdated = file.New.ID == "" && file.Old.ID == ""
		return thread, err
	}

	// If its file has been purged or lost, the comments are still worth reading.
	thread.original, _ = v.text(ctx, git.Object{Mode: git.FileMode(0), ID: begun.Blob})
	thread.Code = diff.Excerpt(thread.original, begun.Line, begun.EndLine)
	version := file.New
	if begun.IsRemoved {
		version = file.Old
	}
	now := thread.original
	if version.ID != begun.Blob {
		if now, err = v.text(ctx, version); err != nil {
			return Thread{}, err
		}
	}
	found := anchor.Follow(thread.original, now, anchor.Span{First: begun.Line, Last: begun.EndLine})
	thread.Line = found.First
	thread.EndLine = found.Last
	thread.Near = found.Near
	thread.Outdated = found.First == 0
	return thread, ctx.Err()
}

// fileOf finds an anchor's file, under whatever name it has now. One that has gone keeps its old name.
func fileOf(ctx context.Context, v *view, begun record.Anchor) (git.FilePair, error) {
	path := begun.Path
	object, err := v.objectAt(ctx, path)
	if err == nil && object.ID == "" {
		if path, err = newNameOf(ctx, v, begun); err == nil {
			object, err = v.objectAt(ctx, path)
		}
	}
	if pair, isChanged := v.pair(path); isChanged {
		return pair, err
	}
	return unchanged(path, object).FilePair, err
}

// newNameOf asks git which of the files that have come since is the anchor's, if any.
func newNameOf(ctx context.Context, v *view, begun record.Anchor) (git.Path, error) {
	neighbours, err := v.scratch.ReadBlob(ctx, begun.Neighbours, 0)
	if err != nil {
		return begun.Path, ctx.Err() // there is nothing to go by
	}
	tree, err := v.readTree(ctx)
	if err != nil {
		return "", err
	}
	newcomers := maps.Clone(tree)
	for path := range strings.SplitSeq(string(neighbours), "\x00") {
		delete(newcomers, git.Path(path))
	}
	for _, pair := range v.pairs {
		if pair.OriginalPath == begun.Path && newcomers[pair.Path].ID != "" {
			return pair.Path, nil
		}
	}
	if len(newcomers) == 0 || begun.Blob == "" {
		return begun.Path, nil
	}

	from, err := v.scratch.TreeWith(begun.Path, git.Object{Mode: git.FileMode(0), ID: begun.Blob})
	if err != nil {
		return "", err
	}
	to, err := v.scratch.EditTree(ctx, "", git.Selection{Entries: newcomers.Index()})
	if err != nil {
		return "", err
	}
	changes, err := v.scratch.DifferingFiles(ctx, from, to)
	if i := slices.IndexFunc(changes, func(change git.Change) bool { return change.Kind == git.Renamed }); i >= 0 {
		return changes[i].Path, err
	}
	return begun.Path, err
}
