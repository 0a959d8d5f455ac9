package recovery

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"belay/backend/disk"
	"belay/backend/git"
)

// scratchName matches the files that editors make and remove as they work.
var scratchName = regexp.MustCompile(`(^|/)(\..*\.sw[a-p]|4913|\.#.*|#.*#|\.belay-\w+|\.goutputstream-\w+)$|(~|\.tmp|\.tmp\.[\d.]+|___jb_\w+___)$`)

// compareWorktree says what was edited since a baseline, and what of its work has gone.
func (s *Store) compareWorktree(ctx context.Context, before Point, now Snapshot) (*Edits, *Loss, error) {
	was, is, err := s.readDifference(ctx, before.Snapshot.Files, now.Files)
	if err != nil {
		return nil, nil, err
	}
	changed := slices.DeleteFunc(was.differences(is), func(path git.Path) bool {
		return !was[path].Kind.HasContent() && !is[path].Kind.HasContent()
	})
	edits := &Edits{Paths: firstFew(changed), Count: len(changed)}
	if before.Snapshot.Head != now.Head {
		edits.Move = s.repo.LastMove(ctx)
	}

	wiped, err := s.wiped(ctx, before.Snapshot, was, is, changed)
	if err != nil {
		return nil, nil, err
	}
	loss := &Loss{Move: edits.Move}
	if loss.Files, err = s.keptNowhere(ctx, before, was, wiped, now); err != nil {
		return nil, nil, err
	}
	loss.Branches, err = s.lostFromHead(ctx, before.Snapshot, now, wiped)
	return edits, loss, err
}

// readDifference reads only the pages that two manifests do not share.
func (s *Store) readDifference(ctx context.Context, a, b []git.Hash) (first, second manifest, err error) {
	only := func(pages, others []git.Hash) []git.Hash {
		return slices.DeleteFunc(slices.Clone(pages), func(page git.Hash) bool { return slices.Contains(others, page) })
	}
	first, second, a, b = manifest{}, manifest{}, only(a, b), only(b, a)
	err = s.vault.Read(ctx, slices.Concat(a, b), func(i int, content io.Reader) error {
		if i < len(a) {
			return first.addPage(content)
		}
		return second.addPage(content)
	})
	return first, second, err
}

// wiped keeps the changed files that were not merely edited or moved: they are
// deleted or emptied, or are now what HEAD has, or what was already staged.
func (s *Store) wiped(ctx context.Context, before Snapshot, was, is manifest, changed []git.Path) (wiped []git.Path, err error) {
	moved := map[string]bool{}
	for _, path := range changed {
		moved[is[path].Content] = true
	}
	empty, _ := s.repo.ObjectFormat().HashBlob(strings.NewReader(""), 0) // it reads nothing
	var rewritten []git.Path
	for _, path := range changed {
		switch entry, _ := disk.Stat(s.repo.Root(), path); { // what cannot be seen is taken for gone
		case !was[path].Kind.HasContent(), moved[was[path].Content], scratchName.MatchString(string(path)):
		case !entry.Kind.HasContent(), is[path].Content == string(empty):
			wiped = append(wiped, path)
		case is[path].Kind == disk.File && entry.Kind == disk.File: // otherwise it is only ignored now
			rewritten = append(rewritten, path)
		}
	}
	if len(rewritten) == 0 {
		return wiped, nil
	}

	stored, err := s.repo.StoredAs(ctx, s.repo.Root(), rewritten)
	if err != nil {
		return nil, err
	}
	// Most edits give a text that git has never had, which spares reading the old index.
	names := make([]string, 0, 2*len(stored))
	for i, id := range stored {
		names = append(names, string(id), is[rewritten[i]].Content)
	}
	if known, err := s.repo.ExistingObjects(ctx, names); err != nil || len(known) == 0 {
		return wiped, err
	}
	var old map[git.Version]bool
	err = s.withIndexFile(ctx, before.Index, func(file string) error {
		old, err = s.Repository().WithIndex(file).VersionsOf(ctx, rewritten, "HEAD", "")
		return err
	})
	for i, path := range rewritten {
		if old[git.Version{Path: path, ID: stored[i]}] || old[git.Version{Path: path, ID: git.Hash(is[path].Content)}] {
			wiped = append(wiped, path)
		}
	}
	return wiped, err
}

// keptNowhere keeps the paths whose saved content was uncommitted, and that no
// commit or stash has taken since. It looks at the refs as they are now, because
// `git stash` may have finished while the files were being read.
func (s *Store) keptNowhere(ctx context.Context, before Point, files manifest, paths []git.Path, now ...Snapshot) ([]git.Path, error) {
	drop := func(isKept func(git.Path) bool) { paths = slices.DeleteFunc(slices.Clone(paths), isKept) }
	dropVersionsIn := func(trees []string, idOf func(git.Path) git.Hash) error {
		if len(paths) == 0 {
			return nil
		}
		versions, err := s.Repository().VersionsOf(ctx, paths, trees...)
		drop(func(path git.Path) bool { return versions[git.Version{Path: path, ID: idOf(path)}] })
		return err
	}
	committed := []string{string(cmp.Or(before.Snapshot.Head.Commit, s.repo.ObjectFormat().EmptyTree()))}
	rawID := func(path git.Path) git.Hash { return files[path].blob(s.repo.ObjectFormat()) }
	if err := dropVersionsIn(committed, rawID); err != nil || len(paths) == 0 {
		return nil, err
	}

	taken, err := s.takenSince(ctx, before)
	if drop(func(path git.Path) bool { return taken[path] }); err != nil || len(paths) == 0 {
		return nil, err
	}
	keepers, err := s.keepers(ctx, len(paths), append(now, before.Snapshot))
	if err != nil {
		return nil, err
	}
	stored, err := s.storedAs(ctx, files, paths)
	if err != nil {
		return nil, err
	}
	err = dropVersionsIn(slices.Concat(committed, keepers), func(path git.Path) git.Hash { return cmp.Or(stored[path], rawID(path)) })
	return paths, err
}

// takenSince is the paths that a commit or a stash made here since a baseline has
// changed. Such a file may have been edited again first, so its content says nothing.
func (s *Store) takenSince(ctx context.Context, before Point) (git.PathSet, error) {
	was, err := s.readShared(ctx, before.Snapshot)
	if err != nil {
		return nil, err
	}
	refs, err := s.repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	head, err := s.repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	stashes, err := s.repo.Stashes(ctx)
	if err != nil {
		return nil, err
	}
	// Only this worktree's own branch counts: the others' commits hold their own work.
	made := git.Range{Include: []git.Hash{refs.Find(before.Snapshot.Head.Branch).Commit}, Exclude: []git.Hash{before.Snapshot.Head.Commit}}
	if before.Worktree == s.repo.WorktreeID() {
		made.Include = append(made.Include, head.Commit)
	}
	for _, stash := range lacking(stashes, was.Stashes) {
		made.Include = append(made.Include, stash.ID)
	}
	for name, id := range was.Refs {
		if name.Kind() != "" {
			made.Exclude = append(made.Exclude, id)
		}
	}
	// A new commit that a remote has was either fetched, or made and pushed just now.
	pushed, err := s.Repository().PathsTouched(ctx, made, before.Time)
	if err != nil {
		return nil, err
	}
	made.Exclude = append(made.Exclude, refs.Tips(func(name git.RefName) bool {
		return name != head.Branch && name != before.Snapshot.Head.Branch
	})...)
	local, err := s.Repository().PathsTouched(ctx, made, time.Time{})
	return git.NewPathSet(slices.Concat(pushed, local)), err
}

// keepers names the trees in which git may still offer a file: the index, the
// stashes, what an operation in progress holds, and the branches.
func (s *Store) keepers(ctx context.Context, files int, snapshots []Snapshot) ([]string, error) {
	var texts []git.Hash
	for _, snapshot := range snapshots {
		if snapshot.Operation != "" {
			records, err := s.readManifest(ctx, snapshot.GitFiles)
			if texts = append(texts, records.blobs()...); err != nil {
				return nil, err
			}
		}
	}
	held, err := s.namedIn(ctx, nil, texts)
	if err != nil {
		return nil, err
	}
	stashes, err := s.repo.Stashes(ctx)
	if err != nil {
		return nil, err
	}
	refs, err := s.repo.Refs(ctx)
	trees := []string{""}
	for _, stash := range stashes {
		trees = append(trees, string(stash.ID), string(stash.ID)+"^3") // the third parent has its untracked files
	}
	for _, id := range slices.Concat(held, refs.Tips(func(name git.RefName) bool { return name.Kind() == git.Branch })) {
		trees = append(trees, string(id))
	}
	const maxLookups = 50_000
	return trees[:min(len(trees), 1+maxLookups/files)], err
}

// storedAs returns what git would make of each saved file, which under autocrlf or
// a filter is not its raw bytes.
func (s *Store) storedAs(ctx context.Context, files manifest, paths []git.Path) (map[git.Path]git.Hash, error) {
	dir, err := os.MkdirTemp("", "belay-saved-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	plain := slices.DeleteFunc(slices.Clone(paths), func(path git.Path) bool { return files[path].Kind != disk.File })
	copies := manifest{}
	for _, path := range plain {
		copies[path] = File{Kind: disk.File, Perm: 0o600, Content: files[path].Content}
		for folder := range path.Ancestors() {
			copies[folder] = File{Kind: disk.Folder, Perm: 0o700}
		}
	}
	// Without the worktree's own, git would convert by no attributes.
	for _, path := range append(union(copies, nil), ".") {
		if rules, err := os.ReadFile(filepath.Join(disk.Join(s.repo.Root(), path), attributesFile)); err == nil {
			if err := errors.Join(os.MkdirAll(disk.Join(dir, path), 0o700), os.WriteFile(filepath.Join(disk.Join(dir, path), attributesFile), rules, 0o600)); err != nil {
				return nil, err
			}
		}
	}
	if err := s.writeAll(ctx, dir, copies); err != nil {
		return nil, err
	}
	ids, err := s.repo.StoredAs(ctx, dir, plain)
	stored := map[git.Path]git.Hash{}
	for i, id := range ids {
		stored[plain[i]] = id
	}
	return stored, err
}

const attributesFile = ".gitattributes"
