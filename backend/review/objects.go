package review

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/recovery"
	"belay/backend/review/record"
)

// The uncommitted files that reviews have shown are kept in a folder, so that a page can go on
// reading them, and take or mark exactly what it shows. All of it can be made again.
const (
	shownFolder = "shown"
	mostShown   = 256 << 20
	shownFor    = 24 * time.Hour
)

// Objects returns a view that can read every version of a file that a review names.
func Objects(repo *git.Repository, points *recovery.Store) *git.Repository {
	folders := []string{
		points.ObjectDir(),
		record.Threads(repo.Layout).ObjectDir(),
		record.Marks(repo.Layout).ObjectDir(),
		filepath.Join(record.Dir(repo.Layout), shownFolder),
	}
	for _, folder := range folders {
		if _, err := os.Stat(folder); err == nil {
			repo = repo.Borrowing(folder)
		}
	}
	return repo
}

func (r *Reviewer) objects() *git.Repository { return Objects(r.repo, r.points) }

func (r *Reviewer) newScratch() (*git.Scratch, error) {
	r.trimming.Do(r.trimShown)
	folder, err := record.MakeFolder(r.repo.Layout, shownFolder)
	if err != nil {
		return nil, err
	}
	return r.objects().NewScratchIn(folder)
}

// trimShown empties the folder once it is large, or has been left alone.
func (r *Reviewer) trimShown() {
	var size int64
	var newest time.Time
	folder := filepath.Join(record.Dir(r.repo.Layout), shownFolder)
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error { // it may not exist
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
			newest = slices.MaxFunc([]time.Time{newest, info.ModTime()}, time.Time.Compare)
		}
		return nil
	})
	if size > mostShown || time.Since(newest) > shownFor {
		_ = os.RemoveAll(folder) // the next try goes on
	}
}

// Purge takes all that is kept of a file, or of those in a folder, out of every review. Its
// threads stay, without their lines.
func (r *Reviewer) Purge(ctx context.Context, path git.Path) error {
	if _, err := os.Stat(record.Dir(r.repo.Layout)); err != nil {
		return nil // nothing has been reviewed
	}
	purged := git.PathSet{path: true}
	marksErr := r.marks.Update(ctx, func(marks []record.Mark) ([]record.Mark, error) {
		return slices.DeleteFunc(marks, func(mark record.Mark) bool { return mark.Path.Within(purged) }), nil
	})
	threadsErr := r.threads.Update(ctx, func(threads []record.Thread) ([]record.Thread, error) {
		for i, thread := range threads {
			if thread.Anchor.Path.Within(purged) {
				threads[i].Anchor.Blob = ""
			}
		}
		return threads, nil
	})
	return errors.Join(marksErr, threadsErr, os.RemoveAll(filepath.Join(record.Dir(r.repo.Layout), shownFolder)))
}
