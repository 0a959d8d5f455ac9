package loss

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
)

// changedFile is a path that differs on the two sides of an operation.
type changedFile struct {
	path    git.Path
	was, is manifest.File
	// wasID and isID are what git would make of each, and empty where there is no file.
	wasID, isID git.Hash
	// base is what HEAD had before, and committed what it has now.
	base, committed git.Object
}

// isRegular reports whether it is a regular file on both sides.
func (f changedFile) isRegular() bool { return f.was.Kind == disk.File && f.is.Kind == disk.File }

// lostItsMode reports whether a change to the executable bit has been taken back.
func (f changedFile) lostItsMode() bool {
	return f.isRegular() && git.FileMode(f.was.Perm) != f.base.Mode && git.FileMode(f.is.Perm) == f.base.Mode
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

// changedFiles lists the files that had uncommitted work, and that have changed although
// the operation was not meant to write them.
func (a fileAudit) changedFiles(ctx context.Context) ([]changedFile, error) {
	was, is, err := manifest.ReadUnshared(ctx, a.st, a.op.Before.Snapshot.Files, a.op.After.Files)
	if err != nil {
		return nil, err
	}
	paths, err := a.withoutMeant(ctx, a.changedPaths(was, is))
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	return a.withUncommittedWork(ctx, paths, was, is)
}

// changedPaths leaves out folders, and the files that were moved or have become ignored.
func (a fileAudit) changedPaths(was, is manifest.Manifest) []git.Path {
	paths := was.Differences(is)
	hasArrived := map[string]bool{}
	for _, path := range paths {
		if !was[path].Exists() && is[path].Kind.HasContent() {
			hasArrived[is[path].Content] = true
		}
	}
	kindOnDisk := onDisk(a.st.Repo.Root(), paths)
	return slices.DeleteFunc(paths, func(path git.Path) bool {
		switch {
		case isTemporary(path):
			return true
		case is[path].Kind.HasContent():
			return false
		case !was[path].Kind.HasContent(), hasArrived[was[path].Content]:
			return true
		}
		return kindOnDisk(path).HasContent()
	})
}

// withoutMeant leaves out the scope of an operation that ran to its end, for which
// its preview has answered.
func (a fileAudit) withoutMeant(ctx context.Context, paths []git.Path) (_ []git.Path, err error) {
	if !a.op.RanToItsEnd || len(paths) == 0 {
		return paths, nil
	}
	var tracked git.Index
	if a.op.Scope.AllTracked {
		if tracked, err = a.op.Before.Snapshot.Index.Read(ctx, a.st); err != nil {
			return nil, err
		}
	}
	isMeant := git.NewPathSet(a.op.Scope.Filter(paths, tracked))
	if a.op.Committing != nil {
		for _, path := range a.op.Committing.Paths {
			delete(isMeant, path)
		}
	}
	return slices.DeleteFunc(paths, func(path git.Path) bool { return isMeant[path] }), nil
}

// withUncommittedWork describes those of paths that were not as HEAD had them.
func (a fileAudit) withUncommittedWork(ctx context.Context, paths []git.Path, was, is manifest.Manifest) ([]changedFile, error) {
	repo := a.st.RepoWithVault()
	base, err := repo.Tree(ctx, a.op.Before.Snapshot.Head.Commit)
	if err != nil {
		return nil, err
	}
	committed, err := repo.Tree(ctx, a.op.After.Head.Commit)
	if err != nil {
		return nil, err
	}

	// Git stores most files as they are, which spares converting them. A file whose content
	// has not changed stays, since it may have lost its mode.
	paths = slices.DeleteFunc(paths, func(path git.Path) bool {
		wasAsInHead := was[path].Blob(repo.ObjectFormat()) == base[path].ID
		return wasAsInHead && was[path].Content != is[path].Content
	})
	if len(paths) == 0 {
		return nil, nil
	}
	wasIDs, err := convertedBlobs(ctx, a.st, was, paths)
	if err != nil {
		return nil, err
	}
	isIDs, err := convertedBlobs(ctx, a.st, is, paths)
	if err != nil {
		return nil, err
	}

	var files []changedFile
	for _, path := range paths {
		file := changedFile{
			path:      path,
			was:       was[path],
			is:        is[path],
			wasID:     wasIDs[path],
			isID:      isIDs[path],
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
