package review

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"belay/backend/git"
	"belay/backend/review/record"
)

// ownership says which threads and marks are a subject's. They follow a branch that is renamed,
// or that is made in the middle of the work, and do not pass to a new branch or worktree that has an
// old one's name.
type ownership struct {
	owner record.Owner
	// began is when the branch was made, or with none the worktree, and renamed when it gave up each
	// former name. Both are in seconds since the Unix epoch.
	began   int64
	renamed map[record.Owner]int64
	// isFromHead is set if no other start was named for it.
	isFromHead bool
	// former is what its worktree was on when it was made there, as by `git switch -c`.
	former *ownership
	// pull is its pull request, which may have been reviewed before the branch was here.
	pull record.Owner
}

func ownerOfPull(number int) record.Owner {
	if number == 0 {
		return ""
	}
	return record.Owner("pulls/" + strconv.Itoa(number))
}

func ownerOf(branch git.RefName, worktreeID string) record.Owner {
	return cmp.Or(record.Owner(branch), ownerOfWorktree(worktreeID))
}

func ownerOfWorktree(id string) record.Owner { return record.Owner("worktrees/" + id) }

var (
	renameReason = regexp.MustCompile(`^Branch: renamed (\S+) to `)
	switchReason = regexp.MustCompile(`^checkout: moving from (\S+) to (\S+)$`)
)

const mostMoves = 1000

// ownershipOf takes the subject's own worktree, if it has one.
func ownershipOf(ctx context.Context, worktree *git.Repository, owner record.Owner) (ownership, error) {
	o, err := namesOf(ctx, worktree, owner)
	if err != nil || !o.isFromHead {
		return o, err
	}
	switches, err := worktree.Reflog(ctx, git.HeadRef, mostMoves)
	i := slices.IndexFunc(switches, o.isMaking)
	if err != nil || i < 0 {
		return o, err
	}
	from := switchReason.FindStringSubmatch(switches[i].Reason)[1]
	branch := git.BranchRef(from)
	if from == string(switches[i].Commit) {
		branch = ""
	}
	// The branch that was left may have been deleted since, and then only its name is known.
	former, _ := namesOf(ctx, worktree, ownerOf(branch, worktree.WorktreeID()))
	o.former = &former
	return o, ctx.Err()
}

// isMaking reports whether a move of HEAD is the one that made the branch.
func (o ownership) isMaking(move git.ReflogEntry) bool {
	match := switchReason.FindStringSubmatch(move.Reason)
	return match != nil && move.Time-o.began <= 1 && o.hadName(record.Owner(git.BranchRef(match[2])), move.Time)
}

func namesOf(ctx context.Context, repo *git.Repository, owner record.Owner) (ownership, error) {
	o := ownership{owner: owner, renamed: map[record.Owner]int64{}}
	if owner == ownerOfWorktree(repo.WorktreeID()) {
		var err error
		o.began, err = addedAt(ctx, repo)
		return o, err
	}
	if git.RefName(owner).Kind() != git.Branch {
		return o, nil
	}
	moves, err := repo.Reflog(ctx, git.RefName(owner), mostMoves)
	for _, move := range slices.Backward(moves) {
		if match := renameReason.FindStringSubmatch(move.Reason); match != nil {
			o.renamed[record.Owner(match[1])] = move.Time
		}
		if start, isMade := strings.CutPrefix(move.Reason, "branch: Created from "); isMade {
			o.began = move.Time
			o.isFromHead = start == string(git.HeadRef)
		}
	}
	return o, err
}

// addedAt is when `git worktree add` gave a worktree its id, which an earlier one may have had. That
// begins the reflog with a move that has no reason. It is zero if that move is not known.
func addedAt(ctx context.Context, worktree *git.Repository) (int64, error) {
	if worktree.WorktreeID() == "" {
		return 0, nil
	}
	moves, err := worktree.Reflog(ctx, git.HeadRef, -1)
	if len(moves) == 0 || moves[len(moves)-1].Reason != "" {
		return 0, err
	}
	return moves[len(moves)-1].Time, nil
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
	if owner == o.pull {
		return true
	}
	at := recorded.Unix()
	return o.hadName(owner, at) || o.former != nil && at <= o.began && o.former.hadName(owner, at)
}

func (o ownership) hadName(owner record.Owner, at int64) bool {
	return at >= o.began && (owner == o.owner || at <= o.renamed[owner])
}

func (o ownership) hasThread(thread record.Thread) bool {
	return o.has(thread.Owner, cmp.Or(thread.Adopted, thread.Comments[0].Time))
}
