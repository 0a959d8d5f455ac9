package git

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"belay/backend/git/internal/run"
)

// Blame says which commit last changed each line of a file.
type Blame struct {
	Commits []Commit `json:"commits"`
	// Paths holds the file's name in each of Commits. It differs before a rename.
	Paths []Path `json:"paths"`
	// Lines holds an index into Commits for each line.
	Lines []int `json:"lines"`
}

var blamedLine = regexp.MustCompile(`^([0-9a-f]{40,64}) \d+ \d+`)

// Blame passes over the commits that the user's config says to ignore.
func (r *HistoryReader) Blame(ctx context.Context, commit Hash, path Path) (Blame, error) {
	command := run.Command{
		Name:     "blame",
		Config:   []string{"core.quotePath=true"}, // a quoted name is then plain ASCII
		Flags:    []string{"--porcelain", "--no-textconv"},
		Operands: []string{string(commit)},
		Text:     []string{"--", string(path)},
	}
	out, err := r.git.Run(ctx, command)
	if errors.Is(err, ErrFailed) { // a global setting may name a file that this repository lacks
		command.Flags = append(command.Flags, "--no-ignore-revs-file")
		out, err = r.git.Run(ctx, command)
	}
	if err != nil {
		return Blame{}, err
	}
	blame, ids := parseBlame(out.Records("\n"))
	blame.Commits, err = r.Commits(ctx, ids...)
	return blame, err
}

// parseBlame returns the ids in place of the commits. Git names a commit's file
// only with the first line that it gives to that commit.
func parseBlame(records []string) (Blame, []Hash) {
	blame := Blame{Paths: []Path{}, Lines: []int{}}
	var ids []Hash
	indexOf := map[Hash]int{}
	for _, record := range records {
		name, isName := strings.CutPrefix(record, "filename ")
		if isName && len(blame.Paths) < len(ids) {
			blame.Paths = append(blame.Paths, unquotePath(name))
		}
		match := blamedLine.FindStringSubmatch(record)
		if match == nil {
			continue
		}
		id := Hash(match[1])
		if _, isKnown := indexOf[id]; !isKnown {
			indexOf[id] = len(ids)
			ids = append(ids, id)
		}
		blame.Lines = append(blame.Lines, indexOf[id])
	}
	return blame, ids
}
