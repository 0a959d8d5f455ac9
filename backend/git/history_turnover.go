package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"belay/backend/git/internal/run"
)

// wholeHistoryTimeout allows for a million commits.
const wholeHistoryTimeout = 30 * time.Minute

// Turnover is the files that came and went in one commit, and who made it.
type Turnover struct {
	Commit  Hash
	Emails  []string
	Added   []Path
	Removed []Path
}

// EachTurnover visits every commit of span, without reading any file's content.
func (r *HistoryReader) EachTurnover(ctx context.Context, span Range, visit func(Turnover)) error {
	output, sink := io.Pipe()
	go func() {
		_, err := r.git.Run(ctx, run.Command{
			Name:    "log",
			Stdin:   span.input(),
			Stdout:  sink,
			Timeout: wholeHistoryTimeout,
			Flags: slices.Concat(logFlags, []string{
				"--format=#%H%n%ae%n%ce", "--name-status", "--no-renames", "--root", "-c", "--stdin",
			}),
		})
		_ = sink.CloseWithError(err)
	}()
	return parseTurnovers(bufio.NewReader(output), visit)
}

// parseTurnovers reads a header for each commit, and then a status and a path for each file.
func parseTurnovers(output *bufio.Reader, visit func(Turnover)) error {
	var current Turnover
	finish := func() {
		if current.Commit != "" {
			visit(current)
		}
	}
	for {
		record, err := readRecord(output)
		if errors.Is(err, io.EOF) {
			finish()
			return nil
		}
		if err != nil {
			return err
		}
		record = strings.TrimLeft(record, "\n")
		if record == "" {
			continue
		}
		if header, isHeader := strings.CutPrefix(record, "#"); isHeader {
			finish()
			lines := strings.Split(header, "\n")
			current = Turnover{Commit: Hash(lines[0]), Emails: lines[1:]}
			continue
		}

		path, err := readRecord(output)
		if err != nil {
			return err
		}
		switch {
		case strings.Contains(record, "A"): // a merge has a letter for each parent
			current.Added = append(current.Added, Path(path))
		case strings.Contains(record, "D"):
			current.Removed = append(current.Removed, Path(path))
		}
	}
}

func readRecord(output *bufio.Reader) (string, error) {
	record, err := output.ReadString(0)
	return strings.TrimSuffix(record, "\x00"), err
}
