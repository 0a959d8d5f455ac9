package git

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"belay/backend/git/internal/run"
)

// Move is one entry of a reflog.
type Move struct {
	To     Hash
	Reason string
}

var (
	commitReason = regexp.MustCompile(`^(commit( \([\w-]+\))?|[^:]* \(continue\)):`)
	rebaseReason = regexp.MustCompile(`^(rebase|pull)\b.* \(start\): checkout `)
)

// IsCommit reports whether the user committed their own changes, as opposed to moving
// to a commit that was there, or having git merge or replay one.
func (m Move) IsCommit() bool { return commitReason.MatchString(m.Reason) }

// StartsRebase reports whether a rebase took up the commits that HEAD had before it.
func (m Move) StartsRebase() bool { return rebaseReason.MatchString(m.Reason) }

// MovesSince lists a ref's moves, newest first. A reflog counts whole seconds, so the
// oldest may be from just before the given time.
func (r *RefReader) MovesSince(ctx context.Context, ref RefName, since time.Time) ([]Move, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name: "log",
		Flags: slices.Concat(logFlags, []string{
			"--walk-reflogs", "--ignore-missing", "--format=%H %gs", "--max-age=" + strconv.FormatInt(since.Unix(), 10),
		}),
		Operands: []string{string(ref)},
	})
	var moves []Move
	for _, record := range out.Records("\x00") {
		to, reason, _ := strings.Cut(record, " ")
		moves = append(moves, Move{To: Hash(to), Reason: reason})
	}
	return moves, err
}

// LastMove is what the reflog says of HEAD's latest move, if it says anything.
func (r *RefReader) LastMove(ctx context.Context) RawText {
	// It fails on a branch with no commits, which has no reflog.
	out, _ := r.git.Run(ctx, run.Command{
		Name:  "log",
		Flags: slices.Concat(logFlags, []string{"--walk-reflogs", "--max-count=1", "--format=%gs"}),
	})
	return RawText(strings.TrimSuffix(string(out.Stdout), "\x00"))
}
