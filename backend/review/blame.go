package review

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/recovery/author"
	"belay/backend/view/diff"
	"belay/backend/view/worktrees"
)

// Prompts says which prompt each line of a file was written for.
type Prompts struct {
	Agents []author.Agent `json:"agents"`
	// Lines has an index into Agents for each line, or -1 if none is known.
	Lines []int `json:"lines"`
}

// Prompts matches a file's lines at a commit with the edits that agents' points have. A line must
// have been committed after the edit began, which leaves out what a merge or a checkout wrote.
// If two worktrees' agents wrote it, it is nobody's.
func (r *Reviewer) Prompts(ctx context.Context, commit git.Hash, path git.Path, blame git.Blame) (Prompts, error) {
	prompts := Prompts{Agents: []author.Agent{}, Lines: slices.Repeat([]int{-1}, len(blame.Lines))}
	edits, err := r.points.Timeline.AgentEdits(ctx, append(slices.Clone(blame.Paths), path))
	if err != nil || len(edits) == 0 {
		return prompts, err
	}
	id, err := r.repo.ObjectAt(ctx, commit, path)
	if err != nil {
		return prompts, err
	}
	current := r.linesOf(ctx, id)
	writtenIn := map[int]string{}
	for _, edit := range edits {
		prompts.Agents = append(prompts.Agents, edit.Agent)
		for _, line := range written(r.linesOf(ctx, edit.Was), r.linesOf(ctx, edit.Is), current) {
			if line >= len(blame.Lines) || blame.Commits[blame.Lines[line]].Time < edit.Began.Unix() {
				continue
			}
			worktree, isClaimed := writtenIn[line]
			if !isClaimed {
				writtenIn[line] = edit.Worktree
				prompts.Lines[line] = len(prompts.Agents) - 1
			} else if worktree != edit.Worktree {
				prompts.Lines[line] = -1
			}
		}
	}
	return prompts, ctx.Err()
}

// written lists where the lines that an edit added are in the current version.
func written(was, is, current []string) (positions []int) {
	before := diff.Kept(is, was)
	for line, position := range diff.Kept(is, current) {
		if position >= 0 && before[line] < 0 {
			positions = append(positions, position)
		}
	}
	return positions
}

// linesOf has none for a blob that cannot be read. A point has the line endings of the disk.
func (r *Reviewer) linesOf(ctx context.Context, blob git.Hash) (lines []string) {
	if blob == "" {
		return nil
	}
	content, _ := r.objects().ReadBlob(ctx, blob, worktrees.MaxCompared)
	for line := range strings.Lines(string(content)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
