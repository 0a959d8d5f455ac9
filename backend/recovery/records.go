package recovery

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery/internal/storage"
)

// ID names a point, and the journal entry of the operation that it was saved for. It is
// a time in milliseconds, in base 36, so later ids sort after earlier ones.
type ID string

const idLength = 8

var idPattern = regexp.MustCompile(`^[0-9a-z]{8}$`)

func idAt(milliseconds int64) ID {
	digits := strconv.FormatInt(milliseconds, 36)
	padding := strings.Repeat("0", max(0, idLength-len(digits)))
	return ID(padding + digits)
}

func (id ID) time() time.Time {
	milliseconds, _ := strconv.ParseInt(string(id), 36, 64) // the pattern admits only base 36
	return time.UnixMilli(milliseconds).UTC()
}

// records is a folder with one JSON file per id.
type records[T any] struct {
	dir string
	// version is the present one, and migrate brings a record that has been read up to it.
	version int
	migrate func(*T)
}

func (r records[T]) file(id ID) string { return filepath.Join(r.dir, string(id)+".json") }

// ids lists the newest first.
func (r records[T]) ids() ([]ID, error) {
	files, err := os.ReadDir(r.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []ID
	for _, file := range slices.Backward(files) {
		id, isJSON := strings.CutSuffix(file.Name(), ".json")
		if isJSON && idPattern.MatchString(id) {
			ids = append(ids, ID(id))
		}
	}
	return ids, nil
}

// roomForLosses is how many ids stay free before each point. Its losses are found once
// it has been saved, and come before it.
const roomForLosses = 2

func (id ID) minus(steps int) ID { return idAt(id.time().UnixMilli() - int64(steps)) }

// nextID sorts after every other, even if the clock went back.
func (r records[T]) nextID(now time.Time) (ID, error) {
	ids, err := r.ids()
	if err != nil {
		return "", err
	}
	next := now.UnixMilli()
	if len(ids) > 0 {
		next = max(next, ids[0].time().UnixMilli()+roomForLosses+1)
	}
	return idAt(next), nil
}

func (r records[T]) read(id ID) (T, error) {
	var none T
	if !idPattern.MatchString(string(id)) {
		return none, ErrUnknownPoint.With("id", id)
	}
	record, err := storage.ReadRecord[T](r.file(id), r.version)
	if errors.Is(err, fs.ErrNotExist) {
		return none, ErrUnknownPoint.With("id", id)
	}
	if err != nil {
		return none, err
	}
	r.migrate(&record)
	return record, nil
}

// all yields the newest first. A record that cannot be read is yielded as an error, and
// the others follow.
func (r records[T]) all() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ids, err := r.ids()
		if err != nil {
			var none T
			yield(none, err)
			return
		}
		for _, id := range ids {
			record, err := r.read(id)
			if errors.Is(err, ErrUnknownPoint) {
				continue // removed since it was listed
			}
			if !yield(record, err) {
				return
			}
		}
	}
}

func (r records[T]) write(id ID, record T) error {
	if err := alter.MakeFolder(r.dir); err != nil {
		return err
	}
	return storage.WriteRecord(r.file(id), record)
}

// update takes the storage's lock, and changes a record that exists.
func (r records[T]) update(ctx context.Context, st *storage.Storage, id ID, edit func(*T)) error {
	unlock, err := st.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return r.edit(id, edit)
}

// edit is [records.update] for a caller who holds the lock.
func (r records[T]) edit(id ID, edit func(*T)) error {
	record, err := r.read(id)
	if err != nil {
		return err
	}
	edit(&record)
	return r.write(id, record)
}

// remove does nothing if there is no such record.
func (r records[T]) remove(id ID) error { return alter.Remove(r.file(id)) }

func (r records[T]) has(id ID) bool {
	_, err := os.Lstat(r.file(id))
	return err == nil
}

// differingFrom lists the records that another folder lacks, or has in another version. A
// link or a copy keeps its original's time.
func (r records[T]) differingFrom(other records[T]) ([]ID, error) {
	ids, err := r.ids()
	return slices.DeleteFunc(ids, func(id ID) bool {
		own, ownErr := os.Lstat(r.file(id))
		copied, copiedErr := os.Lstat(other.file(id))
		return ownErr != nil || copiedErr == nil && own.Size() == copied.Size() && own.ModTime().Equal(copied.ModTime())
	}), err
}

// copyTo takes ids newest first, and copies the oldest first.
func (r records[T]) copyTo(other records[T], ids []ID) error {
	if err := alter.MakeFolder(other.dir); err != nil {
		return err
	}
	for _, id := range slices.Backward(ids) {
		if err := alter.LinkOrCopy(r.file(id), other.file(id)); err != nil && r.has(id) {
			return err
		}
	}
	return nil
}
