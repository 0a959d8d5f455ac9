package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/land"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/view/branches"
)

const (
	titleMerge  message.Key = "title.pull_merge"
	titleSquash message.Key = "title.pull_squash"
	titleRebase message.Key = "title.pull_rebase"

	noteMerges        message.Key = "note.pull_merges"
	noteChecksFailed  message.Key = "note.pull_checks_failed"
	noteChecksPending message.Key = "note.pull_checks_pending"
	noteObjected      message.Key = "note.pull_objected"
	noteStandsOn      message.Key = "note.pull_stands_on"
	noteUnpushed      message.Key = "note.pull_unpushed"
)

var mergeTitles = map[forge.Method]message.Key{forge.ByMerge: titleMerge, forge.BySquash: titleSquash, forge.ByRebase: titleRebase}

// Merge has the forge merge a pull request, if it is still at the commit that was previewed. Those
// that stand on it then get its base.
var Merge = ops.Declare(ops.Declaration{Action: "pr_merge", UsesForge: true}, prepareMerge)

// MergeArgs are those of [Merge].
type MergeArgs struct {
	Seen
	Method string `json:"method" help:"merge (the default), squash or rebase"`
}

func prepareMerge(ctx context.Context, s *state.State, args MergeArgs) (*ops.Prepared, error) {
	known, pull, err := args.find(ctx, s)
	if err != nil {
		return nil, err
	}
	method := cmp.Or(forge.Method(strings.ToLower(strings.TrimSpace(args.Method))), forge.ByMerge)
	if mergeTitles[method] == "" {
		return nil, land.ErrUnknownMethod.With("method", args.Method)
	}
	p := begin(s, known, pull.Commit, pull.Base)
	p.Preview.Title = mergeTitles[method].With("number", pull.Number, "subject", pull.Title, "other", pull.Base)
	p.Preview.Target = pull.Commit
	p.Preview.Warn(noteMerges.With("host", known.Host(), "commit", fmt.Sprintf("%.7s", pull.Commit)))
	warnOfDoubts(&p.Preview, known, pull)
	if err := warnOfUnpushed(ctx, s, &p.Preview, known, pull); err != nil {
		return nil, err
	}
	p.AddForgeWrite(func(ctx context.Context) error { return known.Once().Merge(ctx, pull, method) })
	// What is merged from a branch that stays, such as develop, is still the base of others.
	if pull.Fork == "" && !branches.IsLongLived(git.BranchRef(pull.Head)) {
		for _, above := range known.Onto(pull.Head) {
			p.AddRetarget(known, above, pull.Base)
		}
	}
	return p, showWork(ctx, s, p, known, pull.Base, pull.Commit)
}

func warnOfDoubts(preview *plan.Preview, known forge.Known, pull forge.PullRequest) {
	switch pull.Checks {
	case forge.Failed:
		preview.Warn(noteChecksFailed.With())
	case forge.Pending:
		preview.Warn(noteChecksPending.With())
	}
	if pull.Verdict == forge.ChangesRequested {
		preview.Warn(noteObjected.With())
	}
	for _, below := range known.Open {
		if below.IsFrom("", pull.Base) {
			preview.Warn(noteStandsOn.With("number", below.Number, "branch", pull.Base))
		}
	}
}

func warnOfUnpushed(ctx context.Context, s *state.State, preview *plan.Preview, known forge.Known, pull forge.PullRequest) error {
	remotes, err := s.Remotes(ctx)
	local := s.Refs.Find(git.BranchRef(pull.Head))
	if err != nil || local.Name == "" || !known.IsHead(remotes.Destination(local.Name), pull) {
		return err
	}
	count, err := s.Scratch.Count(ctx, git.Between(pull.Commit, local.Commit))
	if count > 0 {
		preview.Warn(noteUnpushed.With("branch", pull.Head, "count", count))
	}
	return err
}
