package git

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// ReflogEntry is a move of a ref, as a person sees it.
type ReflogEntry struct {
	Commit  Hash   `json:"commit"`
	Subject string `json:"subject"`
	Reason  string `json:"reason"`
	// Time is that of the move, in seconds since the Unix epoch.
	Time int64 `json:"time"`
}

// Reflog lists a ref's latest moves, newest first.
func (r *RefReader) Reflog(ctx context.Context, ref RefName, limit int) ([]ReflogEntry, error) {
	entries := []ReflogEntry{}
	err := r.walkReflogs(ctx, []RefName{ref}, limit, func(_ RefName, entry ReflogEntry) { entries = append(entries, entry) })
	return entries, err
}

// Moves reads many reflogs at once. Each has its newest move first.
func (r *RefReader) Moves(ctx context.Context, refs ...RefName) (map[RefName][]Move, error) {
	moves := map[RefName][]Move{}
	// Git looks through all the logs for each entry that it prints.
	const most = 500
	for batch := range slices.Chunk(refs, most) {
		err := r.walkReflogs(ctx, batch, -1, func(ref RefName, entry ReflogEntry) {
			moves[ref] = append(moves[ref], Move{To: entry.Commit, Reason: entry.Reason})
		})
		if err != nil {
			return nil, err
		}
	}
	return moves, nil
}

var reflogSelector = regexp.MustCompile(`^(.*)@\{(\d+)\}$`)

func (r *RefReader) walkReflogs(ctx context.Context, refs []RefName, limit int, visit func(RefName, ReflogEntry)) error {
	out, err := r.git.Run(ctx, run.Command{
		Name: "log",
		Flags: slices.Concat(logFlags, []string{
			"--walk-reflogs", "--ignore-missing", "--date=unix", "--format=%gD%x00%H%x00%gs%x00%s",
			"--max-count=" + strconv.Itoa(limit), "--stdin",
		}),
		Stdin: run.Records(refs, '\n'),
	})
	for fields := range slices.Chunk(out.Records("\x00"), 4) {
		selector := reflogSelector.FindStringSubmatch(fields[0])
		if len(fields) == 4 && selector != nil {
			seconds, _ := strconv.ParseInt(selector[2], 10, 64) // it has only digits
			visit(RefName(selector[1]), ReflogEntry{Commit: Hash(fields[1]), Reason: fields[2], Subject: fields[3], Time: seconds})
		}
	}
	return err
}

var (
	workReason    = regexp.MustCompile(`^(commit|cherry-pick|revert|am)\b`)
	rewriteReason = regexp.MustCompile(`^(rebase|pull|merge)\b`)
)

// AddsWork reports whether a move made a commit of the branch's own.
func (m Move) AddsWork() bool { return workReason.MatchString(m.Reason) }

// KeepsWork reports whether a branch still has, after a move, what it had before in some
// form. After a reset it need not.
func (m Move) KeepsWork() bool { return m.AddsWork() || rewriteReason.MatchString(m.Reason) }

// EndsRebase reports whether a move gave a branch copies of its commits.
func (m Move) EndsRebase() bool { return strings.Contains(m.Reason, " (finish): ") }

// IsPush reports whether a remote branch moved because this repository pushed to it.
func (m Move) IsPush() bool { return strings.HasPrefix(m.Reason, "update by push") }
