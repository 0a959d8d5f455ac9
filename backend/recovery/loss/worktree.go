package loss

import (
	"context"
	"regexp"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// Edits is what happened in a worktree between two snapshots.
type Edits struct {
	// Paths are the first few of Count files.
	Paths []git.Path `json:"paths,omitempty"`
	Count int        `json:"count"`
	// Move is the reflog's account of HEAD's last move, if HEAD moved.
	Move git.RawText `json:"move,omitempty"`
}

// temporaryName matches the files that editors make and remove as they work.
var temporaryName = regexp.MustCompile(`(^|/)(\..*\.sw[a-p]|4913|\.#.*|#.*#|\.belay-\w+|\.goutputstream-\w+)$|(~|\.tmp|\.tmp\.[\d.]+|___jb_\w+___)$`)

func isTemporary(path git.Path) bool { return temporaryName.MatchString(string(path)) }

// InWorktree compares a snapshot that has just been taken with a baseline of the same
// worktree. It says what was edited, and which files, and commits of HEAD, were lost.
func InWorktree(ctx context.Context, st *storage.Storage, before Baseline, now snapshot.Snapshot) (*Edits, Loss, error) {
	was, is, err := manifest.ReadUnshared(ctx, st, before.Snapshot.Files, now.Files)
	if err != nil {
		return nil, Loss{}, err
	}
	changed := slices.DeleteFunc(was.Differences(is), func(path git.Path) bool {
		return !was[path].Kind.HasContent() && !is[path].Kind.HasContent()
	})
	edits := &Edits{Paths: snapshot.FirstFew(changed), Count: len(changed)}
	if before.Snapshot.Head != now.Head {
		edits.Move = st.Repo.LastMove(ctx)
	}

	gone, rewritten := classifyChanges(st.Repo, was, is, changed)
	reverted, err := revertedFiles(ctx, st, before.Snapshot.Index, is, rewritten)
	if err != nil {
		return nil, Loss{}, err
	}
	wiped := slices.Concat(gone, reverted)

	lost := Loss{Move: edits.Move}
	if lost.Files, err = keptNowhere(ctx, st, before, was, wiped, now); err != nil {
		return nil, Loss{}, err
	}
	lost.Branches, err = lostFromHead(ctx, st, before.Snapshot, now, wiped)
	return edits, lost, err
}

// OfVanished finds the uncommitted work that went with a linked worktree's folder.
func OfVanished(ctx context.Context, st *storage.Storage, last Baseline) (Loss, error) {
	files, err := manifest.Read(ctx, st, last.Snapshot.Files)
	if err != nil {
		return Loss{}, err
	}
	uncommitted, err := keptNowhere(ctx, st, last, files, files.PathsWithContent())
	if err != nil {
		return Loss{}, err
	}
	return Loss{Folder: true, Files: uncommitted}, nil
}

// classifyChanges tells the files that were deleted or emptied from those that have
// other content now. A file that is new, was moved, or has become ignored is in neither.
func classifyChanges(repo *git.Repository, was, is manifest.Manifest, changed []git.Path) (gone, rewritten []git.Path) {
	hasArrived := map[string]bool{}
	for _, path := range changed {
		hasArrived[is[path].Content] = true
	}
	empty := string(repo.ObjectFormat().EmptyBlob())
	kindOnDisk := onDisk(repo.Root(), changed)

	for _, path := range changed {
		wasMoved := hasArrived[was[path].Content]
		if !was[path].Kind.HasContent() || wasMoved || isTemporary(path) {
			continue
		}
		kind := kindOnDisk(path)
		switch {
		case !kind.HasContent(), is[path].Content == empty:
			gone = append(gone, path)
		case is[path].Kind == disk.File && kind == disk.File:
			rewritten = append(rewritten, path)
		}
	}
	return gone, rewritten
}

// revertedFiles returns those of paths that are now as HEAD has them, or as an earlier
// index had.
func revertedFiles(ctx context.Context, st *storage.Storage, earlier snapshot.IndexFile, is manifest.Manifest, paths []git.Path) ([]git.Path, error) {
	converted, err := st.Repo.StoredAs(ctx, st.Repo.Root(), paths)
	if err != nil || len(converted) == 0 {
		return nil, err
	}

	// Most edits give a text that git has never had, which spares reading the old index.
	names := make([]string, 0, 2*len(converted))
	for i, id := range converted {
		names = append(names, string(id), is[paths[i]].Content)
	}
	known, err := st.Repo.ExistingObjects(ctx, names)
	if err != nil || len(known) == 0 {
		return nil, err
	}

	var isOld map[git.Version]bool
	err = earlier.WithCopy(ctx, st, func(file string) (err error) {
		isOld, err = st.RepoWithVault().WithIndex(file).VersionsOf(ctx, paths, "HEAD", theIndex)
		return err
	})
	if err != nil {
		return nil, err
	}
	var reverted []git.Path
	for i, path := range paths {
		asConverted := git.Version{Path: path, ID: converted[i]}
		asOnDisk := git.Version{Path: path, ID: git.Hash(is[path].Content)}
		if isOld[asConverted] || isOld[asOnDisk] {
			reverted = append(reverted, path)
		}
	}
	return reverted, nil
}
