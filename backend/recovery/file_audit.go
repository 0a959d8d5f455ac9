package recovery

import (
	"cmp"
	"context"
	"io"
	"slices"

	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/platform/disk"
)

// fileAudit finds the uncommitted work that left the disk while an operation ran. It
// is stricter than the comparison of two points: what a hook has put in a stash or a
// patch of its own counts as gone, since the user does not know to look there.
type fileAudit struct {
	store      *Store
	entry      Entry
	before     Point
	committing *Committing
}

// changedFile is a path that differs on the two sides of an operation.
type changedFile struct {
	path    git.Path
	was, is File
	// wasID and isID are what git would make of each, and empty where there is no file.
	wasID, isID git.Hash
	// base is what HEAD had before, and committed what it has now.
	base, committed git.Object
}

// addMissing fills in the files of a loss.
func (a fileAudit) addMissing(ctx context.Context, loss *Loss) error {
	files, err := a.changedFiles(ctx)
	if err != nil || len(files) == 0 {
		return err
	}
	if files, err = a.withoutKept(ctx, files); err != nil || len(files) == 0 {
		return err
	}
	index, err := a.store.readIndex(ctx, a.before.Snapshot.Index)
	if err != nil {
		return err
	}

	var rewritten []changedFile
	for _, file := range files {
		switch {
		case file.wasID == file.isID:
			if file.lostItsMode() {
				loss.Files = append(loss.Files, file.path)
			}
		case file.isID == file.base.ID, file.isID == file.committed.ID, file.isID == index.Staged(file.path).ID:
			loss.addReverted(file)
		case file.wasID == "":
			// A new file stands where one was deleted.
		case file.isID == "", file.isID == a.store.repo.ObjectFormat().EmptyBlob():
			loss.Files = append(loss.Files, file.path)
		case file.was.Kind == disk.File && file.is.Kind == disk.File:
			rewritten = append(rewritten, file)
		}
	}
	err = a.addRewritten(ctx, loss, rewritten)
	slices.Sort(loss.Files)
	return err
}

// changedFiles leaves out what was moved, and what the operation was meant to write.
func (a fileAudit) changedFiles(ctx context.Context) ([]changedFile, error) {
	was, is, err := a.store.readDifference(ctx, a.before.Snapshot.Files, a.entry.After.Files)
	if err != nil {
		return nil, err
	}
	paths := was.differences(is)
	arrived := map[string]bool{}
	for _, path := range paths {
		if !was[path].exists() && is[path].Kind.HasContent() {
			arrived[is[path].Content] = true
		}
	}
	paths = slices.DeleteFunc(paths, func(path git.Path) bool {
		switch {
		case scratchName.MatchString(string(path)):
			return true
		case is[path].Kind.HasContent():
			return false
		case !was[path].Kind.HasContent(), arrived[was[path].Content]:
			return true
		}
		entry, _ := disk.Stat(a.store.repo.Root(), path) // what cannot be seen is taken for gone
		return entry.Kind.HasContent()                   // it is only ignored now
	})
	if paths, err = a.withoutMeant(ctx, paths); err != nil || len(paths) == 0 {
		return nil, err
	}
	return a.describe(ctx, paths, was, is)
}

// withoutMeant leaves out the scope of an operation that ran to its end, for which
// its preview has answered.
func (a fileAudit) withoutMeant(ctx context.Context, paths []git.Path) (_ []git.Path, err error) {
	if !a.entry.ranToItsEnd() || len(paths) == 0 {
		return paths, nil
	}
	var tracked git.Index
	if a.entry.Scope.AllTracked {
		if tracked, err = a.store.readIndex(ctx, a.before.Snapshot.Index); err != nil {
			return nil, err
		}
	}
	isMeant := git.NewPathSet(a.entry.Scope.filter(slices.Clone(paths), tracked))
	if a.committing != nil {
		for _, path := range a.committing.Paths {
			delete(isMeant, path)
		}
	}
	return slices.DeleteFunc(paths, func(path git.Path) bool { return isMeant[path] }), nil
}

// describe leaves out the files that had no uncommitted work.
func (a fileAudit) describe(ctx context.Context, paths []git.Path, was, is manifest) (files []changedFile, _ error) {
	repo, format := a.store.Repository(), a.store.repo.ObjectFormat()
	base, err := repo.Tree(ctx, a.before.Snapshot.Head.Commit)
	if err != nil {
		return nil, err
	}
	committed, err := repo.Tree(ctx, a.entry.After.Head.Commit)
	if err != nil {
		return nil, err
	}
	// Most files are stored as they are, which spares converting them.
	paths = slices.DeleteFunc(paths, func(path git.Path) bool {
		return was[path].blob(format) == base[path].ID && was[path].Content != is[path].Content
	})
	if len(paths) == 0 {
		return nil, nil
	}
	wasIDs, err := a.store.storedAs(ctx, was, paths)
	if err != nil {
		return nil, err
	}
	isIDs, err := a.store.storedAs(ctx, is, paths)
	if err != nil {
		return nil, err
	}

	for _, path := range paths {
		file := changedFile{
			path:      path,
			was:       was[path],
			is:        is[path],
			wasID:     cmp.Or(wasIDs[path], was[path].blob(format)),
			isID:      cmp.Or(isIDs[path], is[path].blob(format)),
			base:      base[path],
			committed: committed[path],
		}
		hadWork := file.wasID != file.base.ID || file.lostItsMode()
		if hadWork && file.base.Mode != git.SubmoduleMode {
			files = append(files, file)
		}
	}
	return files, nil
}

// lostItsMode reports whether a change to the executable bit has been taken back.
func (f changedFile) lostItsMode() bool {
	return f.was.Kind == disk.File && f.is.Kind == disk.File &&
		git.FileMode(f.was.Perm) != f.base.Mode && git.FileMode(f.is.Perm) == f.base.Mode
}

// withoutKept leaves out the work that the operation has committed, stashed or set aside.
func (a fileAudit) withoutKept(ctx context.Context, files []changedFile) ([]changedFile, error) {
	committed, stashed, err := a.takenPaths(ctx)
	if err != nil {
		return nil, err
	}
	pending, err := a.store.Pending()
	if err != nil {
		return nil, err
	}
	var meant map[git.Version]bool
	if a.committing != nil && len(committed) > 0 {
		if meant, err = a.committing.Recorded(ctx, a.entry.Scope.Paths); err != nil {
			return nil, err
		}
	}

	inScope := git.NewPathSet(a.entry.Scope.Paths)
	return slices.DeleteFunc(files, func(file changedFile) bool {
		switch {
		case stashed[file.path], pending.holds(file.path, file.was):
			return true
		case file.committed == file.base:
			return false
		case file.committed.ID == file.wasID:
			return true
		case a.committing != nil && inScope[file.path]:
			// A formatter changes what is committed, and a commit of some lines takes only those.
			return committed[file.path] && meant[git.Version{Path: file.path, ID: file.wasID}]
		}
		return committed[file.path]
	}), nil
}

// takenPaths lists what the commits made since the point have changed, and the
// stashes that were made on purpose: the operation's own, and the user's during a
// transfer. If that did not complete, a hook may have had no chance to pop its stash.
func (a fileAudit) takenPaths(ctx context.Context) (committed, stashed git.PathSet, _ error) {
	p, err := a.store.readPresent(ctx)
	if err != nil {
		return nil, nil, err
	}
	shared, err := a.store.readShared(ctx, a.before.Snapshot)
	if err != nil {
		return nil, nil, err
	}
	commits, err := p.committedSince(ctx, a.before, shared)
	if err != nil {
		return nil, nil, err
	}
	inCommits, err := p.Repository().PathsTouched(ctx, commits)
	areStashesMeant := a.entry.Scope.Stashes || a.entry.ranToItsEnd() && a.entry.LeftQueue
	if err != nil || !areStashesMeant {
		return git.NewPathSet(inCommits), nil, err
	}

	var stashes []git.Revision
	for _, stash := range lacking(p.stashes, shared.Stashes) {
		stashes = append(stashes, partsOf(stash)...)
	}
	inStashes, err := p.Repository().PathsTouched(ctx, stashes)
	return git.NewPathSet(inCommits), git.NewPathSet(inStashes), err
}

// addRewritten tells a file that has lost edits from one that a formatter, or the
// user, has merely changed.
func (a fileAudit) addRewritten(ctx context.Context, loss *Loss, files []changedFile) error {
	if len(files) == 0 {
		return nil
	}
	var names []string
	var blobs []git.Hash
	for _, file := range files {
		names = append(names, string(file.isID))
		base := cmp.Or(file.base.ID, a.store.repo.ObjectFormat().EmptyBlob())
		blobs = append(blobs, base, git.Hash(file.was.Content), git.Hash(file.is.Content))
	}
	known, err := a.store.repo.ExistingObjects(ctx, names)
	if err != nil {
		return err
	}
	// Unlike the empty tree, the empty blob is not built into git.
	if _, err := a.store.vault.Put(ctx, []vault.Source{vault.Bytes(nil)}); err != nil {
		return err
	}

	var texts []string
	return a.store.vault.Read(ctx, blobs, func(i int, content io.Reader) error {
		text, err := io.ReadAll(content)
		if texts = append(texts, string(text)); err != nil || len(texts) < 3 {
			return err
		}
		file, edit := files[i/3], rewrite{base: texts[0], was: texts[1], is: texts[2]}
		texts = nil
		switch {
		case edit.isBinary():
		case slices.Contains(known, file.isID) && edit.onlyTakesBack():
			// A hook runner has checked out the index that was being committed.
			loss.addReverted(file)
		case edit.leavesNothing():
			loss.Files = append(loss.Files, file.path)
		}
		return nil
	})
}

// addReverted adds a file that has gone back to a version that git has.
func (l *Loss) addReverted(file changedFile) {
	l.Files = append(l.Files, file.path)
	if file.is.Kind != disk.File || file.isID == file.base.ID {
		return
	}
	if l.RevertedTo == nil {
		l.RevertedTo = git.Map[git.Path, git.Hash]{}
	}
	l.RevertedTo[file.path] = file.isID
}
