package compare

import (
	"bytes"
	"context"

	"belay/backend/git"
)

// CountLines says how many lines each uncommitted file gains and loses. untracked are the new
// files that git does not know. It leaves out what is binary or large.
func CountLines(ctx context.Context, repo *git.Repository, head git.Hash, untracked []git.Path) (git.Map[git.Path, git.LineCount], error) {
	counts, err := repo.EditedLines(ctx, head)
	for _, path := range untracked {
		const largest = 1 << 20
		content, _ := onDisk(repo.Root(), path, largest) // its diff says why it cannot be read
		if len(content) > 0 && bytes.IndexByte(content, 0) < 0 {
			counts[path] = git.LineCount{Added: bytes.Count(bytes.TrimSuffix(content, []byte("\n")), []byte("\n")) + 1}
		}
	}
	return counts, err
}
