package run

import (
	"io"
	"regexp"
	"strings"
	"time"
)

// Record is a command that has ended, for the user's own log.
type Record struct {
	Time     time.Time `json:"time" ts_type:"string"`
	Command  string    `json:"command"`
	Output   string    `json:"output"`
	ExitCode int       `json:"exitCode"`
}

// Observed passes each command that the runner runs to observe.
func (r Runner) Observed(observe func(Record)) Runner {
	r.observe = observe
	return r
}

const maxRecordBytes = 32 << 10

func newRecord(started time.Time, c Command, result Result) Record {
	output := string(result.Stdout) + result.Stderr
	return Record{
		Time:     started,
		Command:  WithoutCredentials(c.String()),
		ExitCode: result.ExitCode,
		Output:   WithoutCredentials(output[max(0, len(output)-maxRecordBytes):]),
	}
}

// overwritten is what a terminal would draw over, such as a progress meter.
var overwritten = regexp.MustCompile(`[^\n]*\r([^\n])`)

func asShown(output string) string {
	// This is how git relays the end of a server's CRLF line, which draws over nothing.
	output = strings.ReplaceAll(output, "\rremote: \n", "\n")
	return overwritten.ReplaceAllString(output, "$1")
}

func tee(first, second io.Writer) io.Writer {
	if second == nil {
		return first
	}
	return io.MultiWriter(first, second)
}
