package recovery

import (
	"context"
	"errors"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Happening is the change that some points stand for: their edits, their operation's, or a loss.
type Happening struct {
	st *storage.Storage
	// was and is have only the files that changed.
	was, is manifest.Manifest
	// later has a file's further edits, from the first that someone else's came before.
	later map[git.Path][]edit
	// from and to are what HEAD was and became.
	from, to git.Hash
}

type edit struct{ was, is manifest.File }

// span leads from one state to a later one.
type span struct {
	before, after snapshot.Snapshot
	// only keeps the paths that belong to it. It is nil for all.
	only func([]git.Path) []git.Path
}

// Happened takes the points of one row. What happened between two of them is no part of it.
func (t *Timeline) Happened(ctx context.Context, ids []ID) (Happening, error) {
	spans, err := t.spansOf(ids)
	h := Happening{st: t.st, was: manifest.Manifest{}, is: manifest.Manifest{}, later: map[git.Path][]edit{}}
	if err != nil || len(spans) == 0 {
		return h, err
	}
	h.from = spans[0].before.Head.Commit
	h.to = spans[len(spans)-1].after.Head.Commit
	for _, each := range spans {
		changes, err := snapshot.ReadChanges(ctx, t.st, each.before, each.after)
		if err != nil {
			return Happening{}, err
		}
		if each.only != nil {
			changes.Paths = each.only(changes.Paths)
		}
		for _, path := range changes.Paths {
			h.add(path, edit{was: changes.Was[path], is: changes.Is[path]})
		}
	}
	return h, nil
}

func (h Happening) add(path git.Path, next edit) {
	soFar, isKnown := h.is[path]
	areFiles := soFar.Kind == disk.File && next.was.Kind == disk.File && next.is.Kind == disk.File
	switch {
	case !isKnown:
		h.was[path] = next.was
		h.is[path] = next.is
	case areFiles && (soFar != next.was || len(h.later[path]) > 0):
		h.later[path] = append(h.later[path], next)
	default:
		h.is[path] = next.is
		delete(h.later, path)
	}
}

// result is a file with its later edits merged in, but not the others' between them. Where they
// touch the same lines, that cannot be told apart.
func (h Happening) result(ctx context.Context, scratch *git.Scratch, path git.Path) (manifest.File, error) {
	file := h.is[path]
	for _, next := range h.later[path] {
		var texts [3][]byte
		for i, version := range []manifest.File{file, next.was, next.is} {
			var err error
			if texts[i], err = scratch.ReadBlob(ctx, git.Hash(version.Content), 0); err != nil {
				return manifest.File{}, err
			}
		}
		file = next.is
		if merged, isClean, err := scratch.MergeText(ctx, texts[0], texts[1], texts[2]); err == nil && isClean {
			id, err := scratch.Blob(merged)
			if err != nil {
				return manifest.File{}, err
			}
			file.Content = string(id)
		}
	}
	return file, nil
}

// spansOf has the oldest first, and joins points that follow one another. It passes over a point
// whose other side has expired.
func (t *Timeline) spansOf(ids []ID) (spans []span, _ error) {
	var previous StateRef
	for _, id := range slices.Sorted(slices.Values(ids)) {
		point, err := t.points.read(id)
		if err != nil {
			return nil, err
		}
		if len(spans) > 0 && point.Follows == previous {
			spans[len(spans)-1].after = point.Snapshot
		} else if next, err := t.spanOf(point); err == nil {
			spans = append(spans, next)
		} else if !errors.Is(err, ErrUnknownPoint) {
			return nil, err
		}
		previous = StateRef{ID: id}
	}
	return spans, nil
}

func (t *Timeline) spanOf(point Point) (span, error) {
	if point.Loss != nil {
		lost := git.NewPathSet(point.Loss.Paths())
		only := func(paths []git.Path) []git.Path {
			return slices.DeleteFunc(paths, func(path git.Path) bool { return !lost[path] })
		}
		return span{before: point.Snapshot, after: t.afterLoss(point), only: only}, nil
	}
	entry, err := t.journal.find(point.ID)
	if err != nil {
		return span{}, err
	}
	if entry != nil && entry.After != nil {
		only := func(paths []git.Path) []git.Path { return entry.Scope.Filter(paths, nil) }
		return span{before: point.Snapshot, after: *entry.After, only: only}, nil
	}
	before, err := t.read(point.Follows)
	return span{before: before.Snapshot, after: point.Snapshot}, err
}

// afterLoss is the state in which a loss was noticed. If that is not known, it has no files.
func (t *Timeline) afterLoss(point Point) snapshot.Snapshot {
	for steps := 1; steps <= roomForLosses; steps++ {
		next, err := t.points.read(point.ID.minus(-steps))
		if err == nil && next.Loss == nil && next.Worktree == point.Worktree {
			return next.Snapshot
		}
	}
	for entry, err := range t.journal.entries.all() {
		if point.Loss.During == nil {
			break
		}
		if err == nil && entry.After != nil && entry.ID < point.ID && entry.Worktree == point.Worktree {
			return *entry.After
		}
	}
	return snapshot.Snapshot{Head: point.Snapshot.Head}
}

// isOfCommits is true of a change that wrote no file, such as a commit.
func (h Happening) isOfCommits() bool { return len(h.was) == 0 && h.from != h.to && h.to != "" }

// Files lists what changed on disk, or if nothing did, between the commits of HEAD.
func (h Happening) Files(ctx context.Context) ([]git.FileChange, error) {
	if h.isOfCommits() {
		return h.st.RepoWithVault().ChangedFiles(ctx, h.from, h.to)
	}
	files := []git.FileChange{}
	for _, path := range h.was.ChangedFiles(h.is) {
		file := git.FileChange{Path: path, Kind: git.Modified}
		if !h.was[path].Kind.HasContent() {
			file.Kind = git.Added
		} else if !h.is[path].Kind.HasContent() {
			file.Kind = git.Deleted
		}
		files = append(files, file)
	}
	return files, nil
}

// Patch is the diff of one of its files.
func (h Happening) Patch(ctx context.Context, file git.Change) ([]byte, error) {
	scratch, err := h.st.RepoWithVault().NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	from, to, err := h.treesOf(ctx, scratch, []git.Path{file.Path})
	if err != nil {
		return nil, err
	}
	return scratch.Patch(ctx, git.PatchRequest{File: file, From: from, To: to, MaxBytes: git.MaxShownPatch})
}

// Trees stores its files as they were before and after, in a scratch area that can read the store.
func (h Happening) Trees(ctx context.Context, scratch *git.Scratch) (from, to git.Hash, _ error) {
	return h.treesOf(ctx, scratch, h.was.ChangedFiles(h.is))
}

func (h Happening) treesOf(ctx context.Context, scratch *git.Scratch, paths []git.Path) (from, to git.Hash, err error) {
	if h.isOfCommits() {
		return h.from, h.to, nil
	}
	was := git.Tree{}
	is := git.Tree{}
	for _, path := range paths {
		result, err := h.result(ctx, scratch, path)
		if err != nil {
			return "", "", err
		}
		if was[path], err = objectOf(scratch, h.was[path]); err != nil {
			return "", "", err
		}
		if is[path], err = objectOf(scratch, result); err != nil {
			return "", "", err
		}
	}
	if from, err = scratch.EditTree(ctx, "", git.Selection{Entries: was.Index()}); err != nil {
		return "", "", err
	}
	to, err = scratch.EditTree(ctx, "", git.Selection{Entries: is.Index()})
	return from, to, err
}

func objectOf(scratch *git.Scratch, file manifest.File) (git.Object, error) {
	switch file.Kind {
	case disk.File:
		return git.Object{Mode: git.FileMode(file.Perm), ID: git.Hash(file.Content)}, nil
	case disk.Link:
		id, err := scratch.Blob([]byte(file.Content))
		return git.Object{Mode: git.LinkMode, ID: id}, err
	}
	return git.Object{}, nil
}

// Find lists the points that edited a file whose path has some text, in any case, although
// they do not name it among their first few.
func (t *Timeline) Find(ctx context.Context, text string) ([]ID, error) {
	hasText := func(path git.Path) bool {
		return strings.Contains(strings.ToLower(path.String()), strings.ToLower(text))
	}
	found := []ID{}
	for point, err := range t.points.all() {
		if err != nil || point.Edits == nil || point.Edits.Count == len(point.Edits.Paths) {
			continue
		}
		before, err := t.read(point.Follows)
		if err != nil {
			continue // it has expired
		}
		changes, _ := snapshot.ReadChanges(ctx, t.st, before.Snapshot, point.Snapshot) // a damaged one matches nothing
		if slices.ContainsFunc(changes.Paths, hasText) {
			found = append(found, point.ID)
		}
	}
	return found, ctx.Err()
}
