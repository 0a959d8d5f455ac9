package ops

import (
	"cmp"
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

const (
	titleDeleteBranch message.Key = "title.delete_branch"
	titleDeleteTag    message.Key = "title.delete_tag"
	noteNothingLost   message.Key = "note.nothing_lost"
)

// DeleteRef deletes a branch with its config, or a tag, on this computer only.
type DeleteRef struct {
	Kind git.RefKind
	Name string
}

// Prepare implements [Operation].
func (op DeleteRef) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	ref, err := site.existingRef(op.Kind, op.Name)
	if err != nil {
		return nil, err
	}
	if ref.Name == cmp.Or(site.Head.Branch, site.Stop.Branch) {
		return nil, ErrCurrentBranch.With("branch", ref.Name.Short())
	}
	if err := site.checkFree(ctx, ref.Name); err != nil {
		return nil, err
	}
	sections, err := site.Repo.BranchConfig(ctx)
	if err != nil {
		return nil, err
	}

	p := site.beginRefUpdate(write.RefUpdate{Name: ref.Name, From: ref.ID}, "delete")
	p.Preview.Title, p.Preview.Target = titleDeleteBranch.With("name", ref.Name.Short()), ref.Commit
	if op.Kind == git.Tag {
		p.Preview.Title = titleDeleteTag.With("name", ref.Name.Short())
	}
	forget := write.BranchConfigCommands(ref.Name, sections[ref.Name], nil)
	p.Preview.Commands, p.Run = append(p.Preview.Commands, write.Describe(forget...)...), inOrder(p.Run, running(forget...))

	others := site.Refs.Tips(func(name git.RefName) bool { return name != ref.Name })
	orphans := git.Range{Include: []git.Hash{ref.Commit}, Exclude: append(others, site.Head.Commit)}
	if err := site.noteOrphans(ctx, &p.Preview, orphans); err != nil || p.Preview.Dropped == 0 {
		p.Preview.Note(noteNothingLost.With())
		return p, err
	}
	base, err := site.commitBelow(ctx, orphans)
	if err != nil {
		return nil, err
	}
	return p, site.draw(ctx, &p.Preview,
		picture{head: site.Head, base: base, bands: []band{{orphans, plan.Dropped}}}, picture{head: site.Head, base: base})
}
