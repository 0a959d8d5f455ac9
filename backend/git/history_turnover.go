package git

import (
	"bufio"
	"context"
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
	Commit         Hash
	Emails         []string
	Added, Removed []Path
}

// EachTurnover visits every commit of span, without reading any file's content.
func (r *HistoryReader) EachTurnover(ctx context.Context, span Range, visit func(Turnover)) error {
	output, sink := io.Pipe()
	go func() {
		_, err := r.git.Run(ctx, run.Command{
			Name: "log", Stdin: span.input(), Stdout: sink, Timeout: wholeHistoryTimeout,
			Flags: slices.Concat(logFlags, []string{"--format=#%H%n%ae%n%ce", "--name-status", "--no-renames", "--root", "-c", "--stdin"}),
		})
		_ = sink.CloseWithError(err)
	}()
	return parseTurnovers(bufio.NewReader(output), visit)
}

func parseTurnovers(output *bufio.Reader, visit func(Turnover)) (err error) {
	next := func() (record string) {
		record, err = output.ReadString(0)
		return strings.TrimSuffix(record, "\x00")
	}
	var current Turnover
	for err == nil {
		record := strings.TrimLeft(next(), "\n")
		header, isHeader := strings.CutPrefix(record, "#")
		if (isHeader || err != nil) && current.Commit != "" {
			visit(current)
		}
		switch {
		case isHeader:
			lines := strings.Split(header, "\n")
			current = Turnover{Commit: Hash(lines[0]), Emails: lines[1:]}
		case strings.Contains(record, "A"): // a merge has a letter for each parent
			current.Added = append(current.Added, Path(next()))
		case strings.Contains(record, "D"):
			current.Removed = append(current.Removed, Path(next()))
		case record != "":
			next()
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}
