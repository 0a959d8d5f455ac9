package storage

import (
	"encoding/json"
	"errors"
	"io/fs"

	"belay/backend/fault"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
)

// A record that fails in one of these ways is left as it is.
const (
	ErrUnreadable  fault.Code = "recovery_unreadable"
	ErrNewerFormat fault.Code = "recovery_newer_format"
)

// ReadRecord reads a JSON file that has at most the given version. The error is
// [fs.ErrNotExist] if there is no such file.
func ReadRecord[T any](file string, newestVersion int) (T, error) {
	var none T
	unreadable := func(cause error) error { return ErrUnreadable.With("path", file).Detailed(cause.Error()) }

	content, err := sharing.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return none, err
	}
	if err != nil {
		return none, unreadable(err)
	}

	// The version is read by itself, since a newer record may not fit T.
	var header struct{ Version int }
	if err := json.Unmarshal(content, &header); err != nil {
		return none, unreadable(err)
	}
	if header.Version > newestVersion {
		return none, ErrNewerFormat.With("path", file)
	}

	var record T
	if err := json.Unmarshal(content, &record); err != nil {
		return none, unreadable(err)
	}
	return record, nil
}

// WriteRecord replaces a file whole, so that no reader sees half of it.
func WriteRecord(file string, record any) error {
	content, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return alter.WriteFile(file, append(content, '\n'), 0o600)
}
