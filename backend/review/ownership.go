package review

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"belay/backend/git"
	"belay/backend/review/record"
)

// ownership says which threads and marks are a subject's. They follow a branch that is renamed,
// and do not pass to a new branch that has an old one's name.
type ownership struct {
	owner record.Owner
	// began is when the branch was made, and renamed when it gave up each former name. Both are in
	// seconds since the Unix epoch.
	began   int64
	renamed map[record.Owner]int64
}

func ownerOf(branch git.RefName, worktreeID string) record.Owner {
	return cmp.Or(record.Owner(branch), record.Owner("worktrees/"+worktreeID))
}

var renameReason = regexp.MustCompile(`^Branch: renamed (\S+) to `)

func ownershipOf(ctx context.Context, repo *git.Repository, owner record.Owner) (ownership, error) {
	o := ownership{owner: owner, renamed: map[record.Owner]int64{}}
	if git.RefName(owner).Kind() != git.Branch {
		return o, nil
	}
	const mostMoves = 1000
	moves, err := repo.Reflog(ctx, git.RefName(owner), mostMoves)
	for _, move := range slices.Backward(moves) {
		if match := renameReason.FindStringSubmatch(move.Reason); match != nil {
			o.renamed[record.Owner(match[1])] = move.Time
		}
		if strings.HasPrefix(move.Reason, "branch: Created from") {
			o.began = move.Time
		}
	}
	return o, err
}

// ownershipHere is that of the open worktree. It is quicker than resolving a subject.
func (r *Reviewer) ownershipHere(ctx context.Context) (ownership, error) {
	branch, err := r.repo.CurrentBranch(ctx)
	if err != nil {
		return ownership{}, err
	}
	return ownershipOf(ctx, r.repo, ownerOf(branch, r.repo.WorktreeID()))
}

// has takes the owner that something was recorded for, and when.
func (o ownership) has(owner record.Owner, recorded time.Time) bool {
	at := recorded.Unix()
	return at >= o.began && (owner == o.owner || at <= o.renamed[owner])
}

func (o ownership) hasThread(thread record.Thread) bool {
	return o.has(thread.Owner, thread.Comments[0].Time)
}
