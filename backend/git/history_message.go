package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// RawMessages is [HistoryReader.RawMessage] for many commits, with one run of git.
func (r *HistoryReader) RawMessages(ctx context.Context, ids ...Hash) (map[Hash]string, error) {
	messages := make(map[Hash]string, len(ids))
	if len(ids) == 0 {
		return messages, nil
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:  "log",
		Flags: slices.Concat(logFlags, []string{"--format=%H%n%B", "--no-walk=unsorted", "--stdin"}),
		Stdin: run.Records(ids, '\n'),
	})
	if err != nil {
		return nil, err
	}
	for _, record := range out.Records("\x00") {
		id, message, found := strings.Cut(record, "\n")
		if !found {
			return nil, fmt.Errorf("git log: unexpected record %q", record)
		}
		messages[Hash(id)] = strings.TrimRight(message, "\n")
	}
	return messages, nil
}

// RawMessage returns a commit's message with its lines as they were written.
func (r *HistoryReader) RawMessage(ctx context.Context, id Hash) (string, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name: "log", Flags: slices.Concat(logFlags, []string{"--format=%B", "--max-count=1"}), Operands: []string{string(id)},
	})
	return strings.TrimRight(string(out.Stdout), "\n\x00"), err
}

// MessageToCommit returns a commit's message in the encoding that git takes a new one to have.
func (r *HistoryReader) MessageToCommit(ctx context.Context, id Hash) (string, error) {
	config, err := r.config.Config(ctx, `^i18n\.commitencoding$`)
	if err != nil {
		return "", err
	}
	encoding := "--encoding=" + cmp.Or(config.Get("i18n.commitencoding"), "UTF-8")
	out, err := r.git.Run(ctx, run.Command{
		Name: "log", Flags: slices.Concat(logFlags, []string{encoding, "--format=%B", "--max-count=1"}), Operands: []string{string(id)},
	})
	return strings.TrimRight(string(out.Stdout), "\n\x00"), err
}

// MessageEncoding returns the encoding that a commit's message is stored in.
func (r *HistoryReader) MessageEncoding(ctx context.Context, id Hash) (string, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "log",
		Flags:    slices.Concat(logFlags, []string{"--format=%e", "--max-count=1"}),
		Operands: []string{string(id)},
	})
	return cmp.Or(strings.TrimRight(string(out.Stdout), "\x00"), "UTF-8"), err
}
