package recovery

import (
	"encoding/json"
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

	"github.com/moby/sys/atomicwriter"

	"belay/backend/fault"
)

const (
	// pointVersion is written into every point. Version 2 adds [Loss.During] and
	// [Loss.RevertedTo]. A point of version 1 reads as one that has neither.
	pointVersion = 2
	// journalVersion is written into every entry. Version 2 adds [Entry.HalfDone].
	// Version 3 adds [Entry.Steps], and has a list of pushes where there was one.
	journalVersion = 3
)

// Failures to read a record.
const (
	ErrUnknownPoint fault.Code = "unknown_point"
	ErrUnreadable   fault.Code = "recovery_unreadable"
	ErrNewerFormat  fault.Code = "recovery_newer_format"
)

// ID names a point, and the journal entry of the operation that it was saved
// for. Later ids sort after earlier ones.
type ID string

var idPattern = regexp.MustCompile(`^[0-9a-z]{8}$`)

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
		if id, ok := strings.CutSuffix(file.Name(), ".json"); ok && idPattern.MatchString(id) {
			ids = append(ids, ID(id))
		}
	}
	return ids, nil
}

// nextID is the time in milliseconds, in base 36, unless the clock went back.
func (r records[T]) nextID(now time.Time) (ID, error) {
	ids, err := r.ids()
	next := now.UnixMilli()
	if len(ids) > 0 {
		next = max(next, ids[0].time().UnixMilli()+1)
	}
	digits := strconv.FormatInt(next, 36)
	return ID(strings.Repeat("0", max(0, 8-len(digits))) + digits), err
}

func (r records[T]) read(id ID) (record T, err error) {
	if !idPattern.MatchString(string(id)) {
		return record, ErrUnknownPoint.With("id", id)
	}
	content, err := os.ReadFile(r.file(id))
	if errors.Is(err, fs.ErrNotExist) {
		return record, ErrUnknownPoint.With("id", id)
	}
	if record, err = decode[T](r.file(id), content, err, r.version); err == nil {
		r.migrate(&record)
	}
	return record, err
}

// decode takes the result of reading a file, and the newest version that it may have.
func decode[T any](file string, content []byte, err error, newest int) (record T, _ error) {
	var header struct{ Version int }
	if err == nil {
		err = json.Unmarshal(content, &header)
	}
	if header.Version > newest {
		return record, ErrNewerFormat.With("path", file)
	}
	if err == nil {
		err = json.Unmarshal(content, &record)
	}
	if err != nil {
		return record, ErrUnreadable.With("path", file).Detailed(err.Error())
	}
	return record, nil
}

// all yields the newest first.
func (r records[T]) all() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ids, err := r.ids()
		if err != nil {
			yield(*new(T), err)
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
	content, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(r.file(id), append(content, '\n'), 0o600)
}
