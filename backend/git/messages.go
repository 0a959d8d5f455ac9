package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// RawMessages is [Repository.RawMessage] for many commits, with one run of git.
func (r *Repository) RawMessages(ctx context.Context, ids ...Hash) (map[Hash]string, error) {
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
