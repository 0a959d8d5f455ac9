package stash

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const titleStash message.Key = "title.stash"

// Push moves uncommitted changes into the stash list. With no paths, it takes all tracked files.
var Push = ops.Declare(ops.Declaration{Action: "stash_push", ForAgents: true, InPlans: true}, preparePush)

// PushArgs are those of [Push].
type PushArgs struct {
	Message          string     `json:"message" help:"the message"`
	Paths            []git.Path `json:"paths" arg:"limits" help:"the files"`
	IncludeUntracked bool       `json:"includeUntracked" arg:"user" help:"stash untracked files too"`
}

func preparePush(ctx context.Context, s *state.State, args PushArgs) (*ops.Prepared, error) {
	head, err := s.ResolveForMove(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	p := ops.Begin(s)
	paths, err := args.choose(ctx, s, &p.Preview)
	if err != nil {
		return nil, err
	}
	all, err := setaside.Bundle(ctx, s, s.HeadBase(), paths)
	if err != nil {
		return nil, err
	}
	if all.Work == all.Base && all.Staged == all.Base {
		return nil, ops.ErrNothingToDo
	}
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	stash, err := splitUntracked(ctx, s, all)
	if err != nil {
		return nil, err
	}
	stash.Parent = head.ID
	stash.Message = args.message(s.Head.Branch, head.Commit)

	p.Preview.Title = pathlist.Sentence(titleStash, paths)
	p.Preview.Commands = []string{stash.String()}
	p.Scope.Stashes = true
	p.Run = func(ctx context.Context, w *write.Writer) error {
		if err := s.ImportObjects(ctx, w, stash.Staged, stash.Work, cmp.Or(stash.Untracked, stash.Work)); err != nil {
			return err
		}
		return w.AddStash(ctx, stash)
	}
	commit.AddDiscard(s, p, paths)
	if err := expectStash(ctx, s, p, stash); err != nil {
		return nil, err
	}
	return p, p.ShowChanges(ctx, all.Base, all.Work)
}

func (a PushArgs) choose(ctx context.Context, s *state.State, preview *plan.Preview) ([]git.Path, error) {
	if len(a.Paths) > 0 {
		return commit.ChooseChanges(ctx, s, preview, a.Paths)
	}
	work, err := s.Work(ctx)
	if err != nil {
		return nil, err
	}
	if !a.IncludeUntracked {
		work.Untracked = nil
	}
	return s.WithObstacles(s.HeadBase(), pathlist.Union(work.Staged, work.Unstaged, work.Untracked))
}

// message is the one that git would write.
func (a PushArgs) message(branch git.RefName, head git.Commit) string {
	name := cmp.Or(branch.Short(), "(no branch)")
	if text := strings.Join(strings.Fields(a.Message), " "); text != "" {
		return fmt.Sprintf("On %s: %s", name, text)
	}
	return fmt.Sprintf("WIP on %s: %s %s", name, head.ID.Short(), head.Subject)
}

// splitUntracked puts untracked files in a tree of their own, as git does.
func splitUntracked(ctx context.Context, s *state.State, all recovery.Bundle) (write.NewStash, error) {
	unstaged, err := s.Scratch.ChangedEntries(ctx, all.Staged, all.Work)
	if err != nil {
		return write.NewStash{}, err
	}
	untracked := git.Index{}
	removals := git.Index{}
	for path, object := range unstaged {
		if !s.IsTracked(path) && s.Tree[path].ID == "" {
			untracked.Set(path, object)
			removals[path] = nil
		}
	}
	stash := write.NewStash{Staged: all.Staged, Work: all.Work}
	if len(untracked) == 0 {
		return stash, nil
	}
	if stash.Untracked, err = s.Scratch.EditTree(ctx, "", git.Selection{Entries: untracked}); err != nil {
		return write.NewStash{}, err
	}
	stash.Work, err = s.Scratch.EditTree(ctx, all.Work, git.Selection{Entries: removals})
	return stash, err
}

// expectStash puts a stand-in on top of the list, which a later step can apply.
func expectStash(ctx context.Context, s *state.State, p *ops.Prepared, stash write.NewStash) error {
	list, err := s.Stashes(ctx)
	if err != nil {
		return err
	}
	staged, err := s.Scratch.CommitTree(stash.Staged, "index", s.Head.Commit)
	if err != nil {
		return err
	}
	var untracked git.Hash
	if stash.Untracked != "" {
		if untracked, err = s.Scratch.CommitTree(stash.Untracked, "untracked files"); err != nil {
			return err
		}
	}
	id, err := s.Scratch.CommitTree(stash.Work, stash.Message, s.Head.Commit, staged, untracked)
	if err != nil {
		return err
	}
	p.ExpectStashes(list, slices.Concat([]git.Stash{{ID: id, Message: git.RawText(stash.Message)}}, list))
	return nil
}
