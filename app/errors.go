package app

import (
	"encoding/json"
	"log/slog"

	"belay/backend/fault"
)

// formatError sends an error to the frontend as JSON in a string, the one form
// that Wails passes on unchanged.
func formatError(err error) any {
	failure := fault.From(err)
	if failure.Code == fault.Unexpected {
		slog.Error("a call failed", "error", err)
	}
	encoded, _ := json.Marshal(failure) // it holds only strings
	return string(encoded)
}
