package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// MessageEncoding returns the encoding that a commit's message is stored in.
func (r *Repository) MessageEncoding(ctx context.Context, id Hash) (string, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "log",
		Flags:    slices.Concat(logFlags, []string{"--format=%e", "--max-count=1"}),
		Operands: []string{string(id)},
	})
	return cmp.Or(strings.TrimRight(string(out.Stdout), "\x00"), "UTF-8"), err
}
