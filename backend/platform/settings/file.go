package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"belay/backend/fault"
	"belay/backend/platform/sensitive"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
)

// A file that fails in one of these ways is left as it is.
const (
	ErrUnreadable  fault.Code = "settings_unreadable"
	ErrMalformed   fault.Code = "settings_malformed"
	ErrBadValue    fault.Code = "settings_bad_value"
	ErrBadCount    fault.Code = "settings_bad_count"
	ErrNewerFormat fault.Code = "settings_newer_format"
)

// File is a versioned JSON file that people may also edit by hand. A missing key
// takes its default, and an unknown key survives a rewrite.
type File[T any] struct {
	path string
	// version is the format that it is written in. Older ones are read too.
	version  int
	defaults func() T
}

type object = map[string]json.RawMessage

// Load returns the defaults together with any error.
func (f File[T]) Load() (T, error) {
	value, _, err := f.read()
	return value, err
}

func (f File[T]) read() (value T, content []byte, err error) {
	content, err = sharing.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f.defaults(), nil, nil
	}
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		return f.defaults(), nil, ErrUnreadable.With("path", f.path).Detailed(err.Error())
	}
	if len(bytes.TrimSpace(content)) == 0 {
		return f.defaults(), nil, nil
	}

	var header struct{ Version int }
	if err := json.Unmarshal(content, &header); err != nil {
		return f.defaults(), nil, f.malformed(content, err)
	}
	if header.Version > f.version {
		return f.defaults(), nil, ErrNewerFormat.With("path", f.path)
	}
	value = f.defaults()
	if err := json.Unmarshal(content, &value); err != nil {
		return f.defaults(), nil, f.malformed(content, err)
	}
	return value, content, nil
}

func (f File[T]) malformed(content []byte, err error) error {
	if errors.Is(err, ErrBadValue) || errors.Is(err, ErrBadContext) || errors.Is(err, sensitive.ErrBadPattern) {
		return err
	}
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if limit, isNumber := maxima[mismatch.Type]; isNumber {
			return ErrBadCount.With("key", mismatch.Field, "value", mismatch.Value, "limit", limit)
		}
		offset = mismatch.Offset
	}
	line := 1 + bytes.Count(content[:max(offset-1, 0)], []byte("\n"))
	return ErrMalformed.With("path", f.path, "line", line).Detailed(err.Error())
}

// Update applies change to what the file holds now, and saves the result.
func (f File[T]) Update(change func(*T)) (T, error) {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return f.defaults(), err
	}
	lock := flock.New(f.path + ".lock")
	if err := lock.Lock(); err != nil {
		return f.defaults(), err
	}
	defer lock.Close()

	value, stored, err := f.read()
	if err != nil {
		return value, err
	}
	change(&value)
	known, err := json.Marshal(value)
	if err != nil {
		return value, err
	}
	version, _ := json.Marshal(map[string]int{"version": f.version})
	merged := merge(merge(stored, known), version)
	content, err := json.MarshalIndent(merged, "", "  ")
	if err != nil {
		return value, err
	}
	path := f.path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // the file may be a link into the user's dotfiles
	}
	return value, alter.WriteFile(path, append(content, '\n'), 0o600)
}

// merge lays newer over older, key by key wherever both are objects.
func merge(older, newer json.RawMessage) json.RawMessage {
	var base, changes object
	if json.Unmarshal(older, &base) != nil || json.Unmarshal(newer, &changes) != nil || base == nil {
		return newer
	}
	for key, value := range changes {
		base[key] = merge(base[key], value)
	}
	merged, _ := json.Marshal(base) // its parts were all just parsed
	return merged
}
