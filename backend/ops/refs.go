package ops

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const noteTracks message.Key = "note.tracks"

// BeginRefUpdate starts an operation that changes one ref, and neither HEAD nor any file.
// reason goes into the reflog.
func BeginRefUpdate(s *state.State, update write.RefUpdate, reason string) *Prepared {
	p := Begin(s)
	p.Scope = recovery.Scope{Refs: []git.RefName{update.Name}, Apart: true}
	p.Preview.Commands = []string{update.String()}
	p.Run = func(ctx context.Context, w *write.Writer) error {
		return w.UpdateRefs(ctx, reason, []write.RefUpdate{update})
	}
	p.ExpectRefs(update)
	return p
}

// ExpectRefs says what the run does to refs. The one that HEAD ends on need not be named.
// Where an object is yet to be made, To is its stand-in.
func (p *Prepared) ExpectRefs(updates ...write.RefUpdate) {
	p.refUpdates = append(p.refUpdates, updates...)
}

// ExpectStashes says what the run makes of the stash list.
func (p *Prepared) ExpectStashes(before, after []git.Stash) {
	newest := func(stashes []git.Stash) git.Hash {
		if len(stashes) == 0 {
			return ""
		}
		return stashes[0].ID
	}
	p.ExpectRefs(write.RefUpdate{Name: git.StashRef, From: newest(before), To: newest(after)})
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.SetStashes(after)
		return nil
	})
}

// ExpectBranchConfig says what the run makes of a branch's section of the config.
func (p *Prepared) ExpectBranchConfig(branch git.RefName, section git.Config) {
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		next.SetBranchConfig(branch, section)
		return nil
	})
}

// AddUpstream makes a branch follow another, or with a zero one, none.
func (p *Prepared) AddUpstream(ctx context.Context, branch git.RefName, upstream git.RemoteRef) error {
	sections, err := p.state.BranchConfig(ctx)
	if err != nil {
		return err
	}
	section := sections[branch].WithUpstream(branch, upstream)
	p.AddCommands(write.BranchConfigCommands(branch, sections[branch], section)...)
	p.ExpectBranchConfig(branch, section)
	if upstream.Remote != "" {
		p.Preview.Note(noteTracks.With("branch", branch.Short(), "other", upstream))
	}
	return nil
}

// allRefUpdates adds the move of the ref that HEAD ends on, and leaves out what changes nothing.
func (p *Prepared) allRefUpdates() []write.RefUpdate {
	s := p.state
	head := write.RefUpdate{Name: p.Head.Ref(), From: s.Refs.Find(p.Head.Branch).ID, To: p.Head.Commit}
	if p.Head.Branch == "" || p.Head.Branch == s.Head.Branch {
		head.From = s.Head.Commit
	}
	updates := slices.Clone(p.refUpdates)
	if !slices.ContainsFunc(updates, func(update write.RefUpdate) bool { return update.Name == head.Name }) {
		updates = slices.Insert(updates, 0, head)
	}
	return slices.DeleteFunc(updates, func(update write.RefUpdate) bool { return update.From == update.To })
}

func (p *Prepared) showRefUpdates(ctx context.Context) error {
	updates := p.allRefUpdates()
	trees, err := p.treesOf(ctx, updates)
	if err != nil {
		return err
	}
	for _, update := range updates {
		p.Preview.Refs = append(p.Preview.Refs, plan.RefUpdate{
			Name: update.Name,
			From: valueOf(p.state, update.From),
			To:   valueOf(p.state, update.To),
			Tree: trees[update.To],
		})
	}
	return nil
}

func valueOf(s *state.State, id git.Hash) plan.RefValue {
	if s.Scratch.IsStandIn(id) {
		return plan.UnknownRefValue
	}
	return plan.RefValue(id)
}

// treesOf returns the tree of each object that a ref is to point at.
func (p *Prepared) treesOf(ctx context.Context, updates []write.RefUpdate) (map[git.Hash]git.Hash, error) {
	scratch := p.state.Scratch
	trees := map[git.Hash]git.Hash{}
	var unknown []git.Hash
	for _, update := range updates {
		switch {
		case update.To == "":
		case update.To == p.Head.Commit:
			trees[update.To] = p.Preview.ResultTree
		case update.Name.Kind() == git.Tag:
			trees[update.To], _ = scratch.TreeOf(ctx, update.To) // a tag may be of a blob
		default:
			unknown = append(unknown, update.To)
		}
	}
	commits, err := scratch.Commits(ctx, unknown...)
	for _, commit := range commits {
		trees[commit.ID] = commit.Tree
	}
	return trees, err
}
