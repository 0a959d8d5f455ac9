package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"belay/backend/git/internal/run"
)

// StoppedAt returns when the operation in progress stopped at its present commit,
// which tells two attempts at the same merge apart. It is zero if git left no sign.
func (r *Repository) StoppedAt() time.Time {
	for _, name := range []string{"MERGE_MSG", "rebase-apply/patch"} {
		if info, err := os.Stat(filepath.Join(r.gitDir, name)); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// BlobSize returns the number of bytes that are stored for a file.
func (r *Repository) BlobSize(ctx context.Context, id Hash) (int, error) {
	out, err := r.git.Run(ctx, run.Command{Name: "cat-file", Flags: []string{"-s"}, Operands: []string{string(id)}})
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out.Line())
}
