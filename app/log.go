package app

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
)

const maxLogBytes = 1 << 20

// startLog sends slog's output to file, which starts afresh once it is large.
// If the file cannot be written, the output stays on standard error.
func startLog(file string) (stop func()) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(file); err == nil && info.Size() > maxLogBytes {
		flags |= os.O_TRUNC
	}
	_ = os.MkdirAll(filepath.Dir(file), 0o700) // opening the file reports any failure
	log, err := os.OpenFile(file, flags, 0o600)
	if err != nil {
		slog.Warn("cannot write the log", "error", err)
		return func() {}
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))
	return func() { _ = log.Close() }
}

// wailsLog keeps Wails' warnings and errors. Its other levels repeat the
// arguments and results of calls.
type wailsLog struct{}

func (wailsLog) Print(string)        {}
func (wailsLog) Trace(string)        {}
func (wailsLog) Debug(string)        {}
func (wailsLog) Info(string)         {}
func (wailsLog) Warning(text string) { slog.Warn(withoutArguments(text)) }
func (wailsLog) Error(text string)   { slog.Error(withoutArguments(text)) }
func (wailsLog) Fatal(text string)   { slog.Error(withoutArguments(text)) }

// withoutArguments cuts a failed call's arguments, which may hold an API key,
// out of Wails' report of it.
func withoutArguments(report string) string {
	call, rest, found := strings.Cut(report, `"args":`)
	cause := strings.LastIndex(rest, "} -> ")
	if found && cause >= 0 {
		return call + rest[cause:]
	}
	return call
}
