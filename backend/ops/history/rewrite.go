package history

import (
	"context"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/describe"
	"belay/backend/ops/predict"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

// Reasons to refuse a rewrite.
const (
	ErrNotOnBranch   fault.Code = "rewrite_not_on_branch"
	ErrRewriteMerge  fault.Code = "rewrite_merge"
	ErrRewriteLong   fault.Code = "rewrite_too_long"
	ErrTodoOutdated  fault.Code = "rewrite_outdated"
	ErrNothingToJoin fault.Code = "rewrite_nothing_to_join"
	ErrCancelsOut    fault.Code = "rewrite_cancels_out"
	ErrDropsAll      fault.Code = "rewrite_drops_all"
)

const (
	titleRewrite message.Key = "title.rewrite"
	titleDrop    message.Key = "title.drop_commits"
)

// maxRewritten keeps the list within what Windows allows in the environment.
const maxRewritten = 400

const rewriteAction plan.Action = "rewrite"

// Rewrite reorders, joins, rewords and drops the newest commits of the current branch.
var Rewrite = ops.Declare(ops.Declaration{Action: rewriteAction, ForAssistant: true, InPlans: true}, prepareRewrite)

// RewriteArgs are those of [Rewrite].
type RewriteArgs struct {
	Todo []TodoItem `json:"steps" arg:"limits" help:"what becomes of each of the newest commits, the oldest first"`
	Carrying
}

// TodoItem says what a rewrite does with one commit.
type TodoItem struct {
	Commit git.Hash `json:"commit"`
	Verb   Verb     `json:"verb"`
	// Message, if set, is that of the commit which this item makes or joins.
	Message string `json:"message,omitempty"`
}

// Verb is one of git's, for an interactive rebase.
type Verb string

// Squash and Fixup both join the commit before. Only Squash adds its message. Edit pauses after its commit.
const (
	Pick   Verb = "pick"
	Reword Verb = "reword"
	Edit   Verb = "edit"
	Squash Verb = "squash"
	Fixup  Verb = "fixup"
	Drop   Verb = "drop"
)

// gitVerbs has git's verb for each. A new message is given apart from the pick.
var gitVerbs = map[Verb]git.Verb{
	Pick:   git.VerbPick,
	Reword: git.VerbPick,
	Edit:   git.VerbEdit,
	Squash: git.VerbSquash,
	Fixup:  git.VerbFixup,
	Drop:   git.VerbDrop,
}

// Rewritable lists the commits from oldest up to head, the oldest first.
func Rewritable(ctx context.Context, history predict.History, oldest git.Commit, head git.Hash) ([]git.Commit, error) {
	commits, err := history.Log(ctx, git.LogRequest{From: head, Not: oldest.FirstParent(), Limit: maxRewritten + 1})
	if err != nil {
		return nil, err
	}
	slices.Reverse(commits)
	for _, commit := range commits {
		if len(commit.Parents) > 1 {
			return nil, ErrRewriteMerge.With("subject", commit.Subject)
		}
	}
	switch {
	case len(commits) > maxRewritten:
		return nil, ErrRewriteLong.With("limit", maxRewritten)
	case len(commits) == 0 || commits[0].ID != oldest.ID:
		return nil, ErrNotOnBranch.With("subject", oldest.Subject)
	}
	return commits, nil
}

func prepareRewrite(ctx context.Context, s *state.State, args RewriteArgs) (*ops.Prepared, error) {
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	commits, err := commitsOf(ctx, s, args.Todo)
	if err != nil {
		return nil, err
	}
	slices.Reverse(commits)
	title := titleOf(s, args.Todo, commits)
	p, err := rewriting(ctx, s, title, args.Todo, s.Head)
	if err != nil {
		return nil, err
	}
	asPreviewed := p.Run
	p.Run = func(ctx context.Context, w *write.Writer) error {
		checked, err := checkMessages(ctx, w, args.Todo)
		if err != nil {
			return err
		}
		if slices.Equal(checked, args.Todo) {
			return asPreviewed(ctx, w)
		}
		amended, err := rewriting(ctx, s, title, checked, s.Head)
		if err != nil {
			return err
		}
		return amended.Run(ctx, w)
	}

	again := ops.NewRequest(rewriteAction, RewriteArgs{Todo: args.Todo, Carrying: alone})
	return args.carry(ctx, s, p, again, depthsAfter(args.Todo, commits))
}

// titleOf calls a rewrite a drop if it does no more than that. commits has the oldest first.
func titleOf(s *state.State, items []TodoItem, commits []git.Commit) message.Message {
	var dropped []git.Commit
	for i, item := range items {
		isInPlace := item.Commit == commits[i].ID
		switch {
		case isInPlace && item.Verb == Drop:
			dropped = append(dropped, commits[i])
		case !isInPlace || item.Verb != Pick || item.Message != "":
			return titleRewrite.With("branch", s.BranchName())
		}
	}
	if len(dropped) == 0 {
		return titleRewrite.With("branch", s.BranchName())
	}
	return titleDrop.With("branch", s.BranchName(), "count", len(dropped), "subject", dropped[0].Subject)
}

// checkMessages puts each new message before the commit-msg hook, as a reword in a
// terminal does. It returns the items with whatever the hook has changed.
func checkMessages(ctx context.Context, w *write.Writer, items []TodoItem) ([]TodoItem, error) {
	items = slices.Clone(items)
	for i, item := range items {
		typed := strings.TrimSpace(item.Message)
		if typed == "" || item.Verb == Drop {
			continue
		}
		checked, err := w.CheckMessage(ctx, typed)
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(checked) != typed {
			items[i].Message = checked
		}
	}
	return items, nil
}

// rewriting describes the result as a change from the head shown.
func rewriting(ctx context.Context, s *state.State, title message.Message, items []TodoItem, shown git.Head) (*ops.Prepared, error) {
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	commits, err := commitsOf(ctx, s, items)
	if err != nil {
		return nil, err
	}
	todo, err := todoOf(ctx, s, items, commits)
	if err != nil {
		return nil, err
	}
	base := commits[len(commits)-1].FirstParent()
	replay, err := predictRewrite(ctx, s, base, todo, commits)
	if err != nil {
		return nil, err
	}

	p := beginReplay(s, replay)
	p.Preview.Title = title
	p.Also = todo
	if err := describeRewrite(ctx, s, &p.Preview, replay, items, shown); err != nil {
		return nil, err
	}
	transition := ops.Replaying(s, replay, write.Rewrite(base, todo), setaside.NothingEdited)
	transition.Run = handingOverMessage(s.Repo, transition.Run)
	if err := p.AddTransition(ctx, transition); err != nil {
		return nil, err
	}
	p.Preview.Commands = append(p.Preview.Commands, asComment(todo))
	p.Run = ops.InOrder(importingMessages(s, todo), p.Run)
	return p, nil
}

// commitsOf reads the newest commits, the newest first. The items must name each of them once.
func commitsOf(ctx context.Context, s *state.State, items []TodoItem) ([]git.Commit, error) {
	if len(items) == 0 || len(items) > maxRewritten+1 {
		return nil, ErrRewriteLong.With("limit", maxRewritten)
	}
	commits, err := s.Scratch.Log(ctx, git.LogRequest{From: s.Head.Commit, Limit: len(items)})
	if err != nil {
		return nil, err
	}
	if len(commits) < len(items) {
		return nil, ErrTodoOutdated
	}
	for _, commit := range commits {
		if len(commit.Parents) > 1 {
			return nil, ErrRewriteMerge.With("subject", commit.Subject)
		}
		if !slices.ContainsFunc(items, func(item TodoItem) bool { return item.Commit == commit.ID }) {
			return nil, ErrTodoOutdated
		}
	}
	return commits, nil
}

func todoOf(ctx context.Context, s *state.State, items []TodoItem, commits []git.Commit) (git.Todo, error) {
	list := todoList{state: s}
	for _, item := range items {
		verb := gitVerbs[item.Verb]
		typed := strings.TrimSpace(item.Message)
		switch {
		case verb == "":
			return nil, ErrTodoOutdated
		case item.Verb == Reword && typed == "":
			return nil, commit.ErrNoMessage
		case verb.Joins() && !list.isOpen():
			i := slices.IndexFunc(commits, func(commit git.Commit) bool { return commit.ID == item.Commit })
			return nil, ErrNothingToJoin.With("subject", commits[i].Subject)
		}
		if err := list.add(ctx, git.Instruction{Verb: verb, Commit: git.Revision(item.Commit)}); err != nil {
			return nil, err
		}
		if typed != "" && verb != git.VerbDrop && verb != git.VerbEdit { // at its pause, an amend gives the message
			list.reword(typed)
		}
	}
	return list.end()
}

func predictRewrite(ctx context.Context, s *state.State, base git.Hash, todo git.Todo, commits []git.Commit) (*predict.Replay, error) {
	tree, err := s.Scratch.TreeOf(ctx, base)
	if err != nil {
		return nil, err
	}
	replay := predict.NewReplay(s.Scratch, s.Head.Commit, s.TreeID)
	if err := replay.CheckOut(ctx, git.Commit{ID: base, Tree: tree}); err != nil {
		return nil, err
	}
	sequencer := predict.Sequencer{Replay: replay, WhenEmptied: git.KeepEmptied, FastForwards: true}
	if err := sequencer.Follow(ctx, todo, commits...); err != nil {
		return nil, err
	}
	switch {
	case replay.Stop != nil && replay.Stop.Pause == predict.PausesCancelsOut:
		return nil, ErrCancelsOut.With("subject", replay.Stop.Subject)
	case replay.Tip == "":
		return nil, ErrDropsAll
	case replay.Tip == s.Head.Commit && replay.Stop == nil:
		return nil, ops.ErrNothingToDo
	}
	return replay, nil
}

func describeRewrite(ctx context.Context, s *state.State, preview *plan.Preview, replay *predict.Replay, items []TodoItem, head git.Head) error {
	if replay.Stop != nil {
		preview.StopsAt = replay.Stop.At
	}
	dropped := map[git.Hash]plan.Fate{}
	for _, item := range items {
		if item.Verb == Drop {
			dropped[item.Commit] = plan.Dropped
		}
	}
	replaced := git.Between(replay.Tip, head.Commit)
	count, err := describe.Rewritten(ctx, s, preview, replaced)
	if err != nil {
		return err
	}
	preview.Dropped = len(dropped)
	preview.Rewritten = count - len(dropped)

	kept, err := s.Scratch.MergeBase(ctx, replay.Tip, head.Commit)
	if err != nil {
		return err
	}
	before := describe.Graph{Head: head, Base: kept, Fates: dropped, Bands: []describe.Band{{Commits: replaced}}}
	after := describe.Graph{
		Head:  s.FinalHead(replay.Tip),
		Base:  kept,
		Fates: replay.Fates,
		Bands: []describe.Band{{Commits: git.Between(kept, replay.Tip), Fate: plan.Rewritten}},
	}
	return describe.Graphs(ctx, s, preview, before, after)
}
