package git

import (
	"context"
	"errors"
	"regexp"

	"belay/backend/git/internal/run"
)

// Blame says which commit last changed each line of a file.
type Blame struct {
	Commits []Commit `json:"commits"`
	// Lines holds an index into Commits for each line.
	Lines []int `json:"lines"`
}

var blamedLine = regexp.MustCompile(`(?m)^([0-9a-f]{40,64}) \d+ \d+`)

// Blame passes over the commits that the user's config says to ignore.
func (r *Repository) Blame(ctx context.Context, commit Hash, path Path) (Blame, error) {
	command := run.Command{
		Name: "blame", Flags: []string{"--porcelain", "--no-textconv"}, Operands: []string{string(commit)}, Text: []string{"--", string(path)},
	}
	out, err := r.git.Run(ctx, command)
	if errors.Is(err, ErrFailed) { // a global setting may name a file that this repository lacks
		command.Flags = append(command.Flags, "--no-ignore-revs-file")
		out, err = r.git.Run(ctx, command)
	}
	if err != nil {
		return Blame{}, err
	}
	blame, indexOf := Blame{Lines: []int{}}, map[Hash]int{}
	var ids []Hash
	for _, match := range blamedLine.FindAllSubmatch(out.Stdout, -1) {
		id := Hash(match[1])
		if _, isKnown := indexOf[id]; !isKnown {
			indexOf[id], ids = len(ids), append(ids, id)
		}
		blame.Lines = append(blame.Lines, indexOf[id])
	}
	blame.Commits, err = r.Commits(ctx, ids...)
	return blame, err
}
