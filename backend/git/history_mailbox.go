package git

import (
	"context"
	"io"
	"os"

	"belay/backend/git/internal/run"
)

// WriteMailbox writes commits as patches that `git am` takes, in the given order.
func (r *HistoryReader) WriteMailbox(ctx context.Context, to io.Writer, commits []Hash) error {
	for _, id := range commits {
		_, err := r.git.Run(ctx, run.Command{
			Name: "format-patch",
			Flags: []string{
				"-1", "--stdout", "--root", "--always", "--binary", "--no-cover-letter", "--no-base", "--no-attach", "--no-notes",
				"--no-relative", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", "--unified=3",
				"--encoding=UTF-8", "-O" + os.DevNull,
			},
			Operands: []string{string(id)},
			Stdout:   to,
		})
		if err != nil {
			return err
		}
	}
	return nil
}
