package loss

import (
	"cmp"
	"context"
	"io"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/storage"
)

// fileAudit finds the uncommitted work that left the disk while an operation ran. It
// is stricter than [InWorktree]: what a hook has put in a stash or a patch of its own
// counts as gone, since the user does not know to look there.
type fileAudit struct {
	st *storage.Storage
	op Operation
}

// addLostFiles fills in the files of a loss.
func (a fileAudit) addLostFiles(ctx context.Context, lost *Loss) error {
	files, err := a.changedFiles(ctx)
	if err != nil || len(files) == 0 {
		return err
	}
	files, err = a.withoutKept(ctx, files)
	if err != nil || len(files) == 0 {
		return err
	}
	index, err := a.op.Before.Snapshot.Index.Read(ctx, a.st)
	if err != nil {
		return err
	}

	var rewritten []changedFile
	for _, file := range files {
		switch {
		case file.wasID == file.isID:
			if file.lostItsMode() {
				lost.Files = append(lost.Files, file.path)
			}
		case file.isID == file.base.ID, file.isID == file.committed.ID, file.isID == index.Staged(file.path).ID:
			lost.addReverted(file)
		case file.wasID == "":
			// A new file stands where one was deleted.
		case file.isID == "", file.isID == a.st.Repo.ObjectFormat().EmptyBlob():
			lost.Files = append(lost.Files, file.path)
		case file.isRegular():
			rewritten = append(rewritten, file)
		}
	}
	err = a.addRewritten(ctx, lost, rewritten)
	slices.Sort(lost.Files)
	return err
}

// addRewritten tells a file that has lost edits from one that a formatter, or the
// user, has merely changed.
func (a fileAudit) addRewritten(ctx context.Context, lost *Loss, files []changedFile) error {
	if len(files) == 0 {
		return nil
	}
	var names []string
	for _, file := range files {
		names = append(names, string(file.isID))
	}
	knownToGit, err := a.st.Repo.ExistingObjects(ctx, names)
	if err != nil {
		return err
	}

	return a.readRewrites(ctx, files, func(file changedFile, texts rewrite) {
		switch {
		case texts.isBinary():
			// Nothing can be said of its lines or words.
		case slices.Contains(knownToGit, file.isID) && texts.onlyTakesBack():
			// A hook runner has checked out the index that was being committed.
			lost.addReverted(file)
		case texts.leavesNothing():
			lost.Files = append(lost.Files, file.path)
		}
	})
}

// readRewrites calls use with the texts of each file, so that only one file's are in memory.
func (a fileAudit) readRewrites(ctx context.Context, files []changedFile, use func(changedFile, rewrite)) error {
	// Unlike the empty tree, the empty blob is not built into git.
	empty, err := a.st.PutBytes(ctx, nil)
	if err != nil {
		return err
	}
	const textsPerFile = 3
	var blobs []git.Hash
	for _, file := range files {
		blobs = append(blobs, cmp.Or(file.base.ID, empty), git.Hash(file.was.Content), git.Hash(file.is.Content))
	}

	var texts []string
	return a.st.Vault.Read(ctx, blobs, func(i int, content io.Reader) error {
		text, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		texts = append(texts, string(text))
		if len(texts) == textsPerFile {
			use(files[i/textsPerFile], rewrite{base: texts[0], was: texts[1], is: texts[2]})
			texts = nil
		}
		return nil
	})
}
