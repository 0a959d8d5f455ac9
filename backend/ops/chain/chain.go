// Package chain makes commits straight from trees. It needs no checkout, so it can rewrite a
// branch that is not the current one, and leaves uncommitted work alone. No hook is run, but
// commit-msg on a message of the user's own.
package chain

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
)

// Chain is a line of commits that are yet to be made. Each has a stand-in until then.
type Chain struct {
	// Tip is the newest commit so far, and Tree is its tree.
	Tip, Tree git.Hash

	state *state.State
	base  git.Hash
	links []link
	// picked is the last commit that was given to Pick, and most often the parent of the next.
	picked git.Commit
}

// link is one new commit. It has the author and the message of original, unless authored has its own.
type link struct {
	tree, original git.Hash
	authored       git.Authored
	// isOwn is set for a message that the user has just written.
	isOwn bool
	// merged leads to its second parent, if it has one.
	merged *Chain
}

// On starts a chain on a commit, or with none, at the root.
func On(ctx context.Context, s *state.State, base git.Hash) (*Chain, error) {
	tree, err := s.Scratch.TreeOf(ctx, base)
	return &Chain{Tip: base, Tree: tree, state: s, base: base}, err
}

// Len counts the new commits.
func (c *Chain) Len() int { return len(c.links) }

// Copy adds a commit that is like another but for its tree. If it would be the very same, that is kept.
func (c *Chain) Copy(original git.Commit, tree git.Hash) error {
	if c.Len() == 0 && original.FirstParent() == c.Tip && original.Tree == tree {
		c.base = original.ID
		c.Tip = original.ID
		c.Tree = tree
		return nil
	}
	return c.add(link{tree: tree, original: original.ID}, original.Message())
}

// Add adds a commit with an author and a message of its own.
func (c *Chain) Add(authored git.Authored, tree git.Hash) error {
	return c.add(link{tree: tree, authored: authored}, authored.Message)
}

// Commit adds one of the user's own. With merged, it is the merge of that chain's tip.
func (c *Chain) Commit(text string, tree git.Hash, merged *Chain) error {
	return c.add(link{tree: tree, authored: git.Authored{Message: text}, isOwn: true, merged: merged}, text)
}

func (c *Chain) add(next link, text string) (err error) {
	parents := []git.Hash{c.Tip}
	if next.merged != nil {
		parents = append(parents, next.merged.Tip)
	}
	c.links = append(c.links, next)
	c.Tree = next.tree
	c.Tip, err = c.state.Scratch.CommitTree(next.tree, text, parents...)
	return err
}

// Pick adds a commit's change, as a rebase does, and leaves it out if the tip has it already.
// It reports false, and adds nothing, if that conflicts.
func (c *Chain) Pick(ctx context.Context, picked git.Commit) (isClean bool, _ error) {
	before, err := c.treeOf(ctx, picked.FirstParent())
	if err != nil {
		return false, err
	}
	c.picked = picked
	merged, err := c.state.Scratch.MergeTrees(ctx, before, c.Tree, picked.Tree)
	switch {
	case err != nil || len(merged.Conflicts) > 0:
		return false, err
	case merged.Tree == c.Tree && before != picked.Tree:
		return true, nil
	}
	return true, c.Copy(picked, merged.Tree)
}

func (c *Chain) treeOf(ctx context.Context, id git.Hash) (git.Hash, error) {
	if id != "" && id == c.picked.ID {
		return c.picked.Tree, nil
	}
	return c.state.Scratch.TreeOf(ctx, id)
}

// Make makes the real commits, and returns the newest.
func (c *Chain) Make(ctx context.Context, w *write.Writer) (git.Hash, error) {
	repo := c.state.Repo
	config, err := repo.Config(ctx, `^commit\.gpgsign$`)
	if err != nil {
		return "", err
	}
	var trees []git.Hash
	for _, next := range c.links {
		trees = append(trees, next.tree)
	}
	if err := c.state.ImportObjects(ctx, w, trees...); err != nil {
		return "", err
	}

	tip := c.base
	for _, next := range c.links {
		made, err := c.complete(ctx, w, next)
		if err != nil {
			return "", err
		}
		made.Parent = tip
		made.IsSigned = config.IsOn("commit.gpgsign")
		if tip, err = w.CommitTree(ctx, made); err != nil {
			return "", err
		}
	}
	return tip, nil
}

// complete fills in what is known of a commit only when it is made.
func (c *Chain) complete(ctx context.Context, w *write.Writer, next link) (made write.NewCommit, err error) {
	made = write.NewCommit{Tree: next.tree, Authored: next.authored}
	if next.merged != nil {
		if made.Merged, err = next.merged.Make(ctx, w); err != nil {
			return made, err
		}
	}
	switch {
	case next.isOwn:
		checked, err := w.CheckMessage(ctx, next.authored.Message)
		made.Authored = git.Authored{}.WithMessage(checked)
		return made, err
	case next.original != "":
		made.Authored, err = c.state.Repo.Authored(ctx, next.original)
	}
	return made, err
}

// Move makes an operation take a ref from a commit to the chain's tip, and touch no file.
func (c *Chain) Move(p *ops.Prepared, name git.RefName, from git.Hash) {
	update := write.RefUpdate{Name: name, From: from, To: c.Tip}
	p.Scope.Refs = append(p.Scope.Refs, name)
	p.ExpectRefs(update)
	if c.Len() > 0 {
		p.Preview.Commands = append(p.Preview.Commands, write.CommitTreeCommand)
	}
	p.Preview.Commands = append(p.Preview.Commands, c.state.Scratch.ReplaceStandIns(update.String(), "<new>"))
	p.Run = func(ctx context.Context, w *write.Writer) error { return c.MoveNow(ctx, w, name, from) }
}

// MoveNow makes the commits, and takes a ref from a commit to the newest.
func (c *Chain) MoveNow(ctx context.Context, w *write.Writer, name git.RefName, from git.Hash) error {
	tip, err := c.Make(ctx, w)
	if err != nil {
		return err
	}
	// In git's own words, so that what reads a reflog takes it for the rebase that it is.
	reason := "rebase (finish): " + string(name) + " onto " + string(c.base)
	return w.UpdateRefs(ctx, reason, []write.RefUpdate{{Name: name, From: from, To: tip}})
}

// FastForward starts an operation that takes the current branch, and its files, to the chain's tip.
func (c *Chain) FastForward(ctx context.Context, title message.Message) (*ops.Prepared, error) {
	p, err := ops.BeginMove(ctx, c.state, c.Tip)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = title
	transition, err := ops.Directly(ctx, c.state, write.Command{}, c.Tip)
	if err != nil {
		return nil, err
	}
	if err := p.AddTransition(ctx, transition.MergingNew(c.state, c.Make, "")); err != nil {
		return nil, err
	}
	if c.Len() > 0 {
		p.Preview.Commands = slices.Insert(p.Preview.Commands, 0, write.CommitTreeCommand)
	}
	return p, nil
}
