package ops

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops/describe"
	"belay/backend/ops/state"
	"belay/backend/plan"
)

const (
	noteDroppedRemote  message.Key = "note.dropped_remote"
	noteDroppedAuthors message.Key = "note.dropped_authors"
	noteDeletesRemote  message.Key = "note.deletes_remote"
	noteReplacesOwn    message.Key = "note.replaces_own"
	noteLease          message.Key = "note.lease"
	noteSecretPushed   message.Key = "note.secret_pushed"
)

// AddPush adds a push, which is sent before all that the operation does here.
func (p *Prepared) AddPush(ctx context.Context, push write.Push) error {
	s := p.state
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return err
	}
	p.Preview.Commands = slices.Insert(p.Preview.Commands, len(p.Pushes), push.String())
	p.Pushes = append(p.Pushes, push)
	local := p.Run
	p.Run = func(ctx context.Context, w *write.Writer) error {
		// Once the server has it, the operation has happened.
		return local(context.WithoutCancel(ctx), w)
	}
	if push.To == "" {
		p.spareStacked(push.Where)
	}
	tracking := remotes.Tracking(push.Where)
	if tracking != "" {
		p.ExpectRefs(write.RefUpdate{Name: tracking, From: s.Refs.Find(tracking).ID, To: push.To})
	}
	p.Preview.RemoteEffects = append(p.Preview.RemoteEffects, effectOf(s, push))

	// What the operation does here keeps its place in the preview.
	isAlone := len(p.Preview.Before)+len(p.Preview.Files) == 0
	if isAlone {
		p.Preview.Target = push.From
	}
	if err := describeSent(ctx, s, &p.Preview, push, remotes); err != nil {
		return err
	}
	if push.From == "" || push.To == "" {
		return nil
	}
	if err := describeDropped(ctx, s, &p.Preview, push, tracking); err != nil || !isAlone {
		return err
	}
	if err := drawPush(ctx, s, &p.Preview, push, tracking); err != nil {
		return err
	}
	return p.ShowChanges(ctx, push.From, push.To)
}

func effectOf(s *state.State, push write.Push) plan.RemoteEffect {
	return plan.RemoteEffect{
		Remote: push.Where.Remote,
		Name:   push.Where.Ref,
		From:   valueOf(s, push.From),
		To:     valueOf(s, push.To),
		Forced: push.Force,
		// The journal keeps both ends, and Undo pushes the old one with a lease.
		Reversible: true,
	}
}

func describeSent(ctx context.Context, s *state.State, preview *plan.Preview, push write.Push, remotes git.Remotes) error {
	known := s.Refs.Tips(func(name git.RefName) bool {
		source, _ := remotes.Source(name)
		return source.Remote == push.Where.Remote
	})
	sent := git.Range{Include: []git.Hash{push.To}, Exclude: append(known, push.From)}
	paths, err := s.Scratch.AddedPaths(ctx, sent)
	if err != nil {
		return err
	}
	describe.Secrets(preview, noteSecretPushed, paths)
	count, err := s.Scratch.Count(ctx, sent)
	if err != nil {
		return err
	}
	preview.Added = max(preview.Added, count)
	if push.To == "" {
		preview.Destructive = true
		preview.GivesUp = plan.ForfeitRemoteRef
		preview.Warn(noteDeletesRemote.With("name", push.Where.Ref.Short(), "remote", push.Where.Remote))
	}
	if push.Force {
		preview.Note(noteLease.With("other", push.Where))
	}
	return nil
}

// describeDropped warns of the commits that the server loses, other than those that the user has
// rewritten. It names their authors, since a graph has room for only a few commits.
func describeDropped(ctx context.Context, s *state.State, preview *plan.Preview, push write.Push, tracking git.RefName) error {
	lost, err := s.Scratch.Overwritten(ctx, git.Overwrite{Branch: push.Local, Tracking: tracking, From: push.From, To: push.To})
	if err != nil {
		return err
	}
	if count := len(lost.Replaced); count > 0 {
		preview.Rewritten = max(preview.Rewritten, count)
		preview.Note(noteReplacesOwn.With("count", count, "other", push.Where))
	}
	dropped := lost.Foreign
	if len(dropped) == 0 {
		return nil
	}
	preview.Dropped = max(preview.Dropped, len(dropped))
	preview.Warn(noteDroppedRemote.With("count", len(dropped), "other", push.Where))

	email, err := s.Repo.UserEmail(ctx)
	if err != nil {
		return err
	}
	var authors []string
	for _, commit := range dropped {
		if !strings.EqualFold(commit.Email, email) && !slices.Contains(authors, commit.Author) {
			authors = append(authors, commit.Author)
		}
	}
	if len(authors) > 0 {
		preview.Warn(noteDroppedAuthors.With("authors", strings.Join(authors, ", ")))
	}
	return nil
}

func drawPush(ctx context.Context, s *state.State, preview *plan.Preview, push write.Push, tracking git.RefName) error {
	base, err := s.Scratch.MergeBase(ctx, push.From, push.To)
	if err != nil {
		return err
	}
	moved := slices.Clone(s.Refs)
	if i := slices.IndexFunc(moved, func(ref git.Ref) bool { return ref.Name == tracking }); i >= 0 {
		moved[i].Commit = push.To
	}
	added := git.Between(push.From, push.To)
	dropped := git.Between(push.To, push.From)
	before := describe.Graph{Head: s.Head, Base: base, Bands: []describe.Band{{Commits: added}, {Commits: dropped, Fate: plan.Dropped}}}
	after := describe.Graph{Head: s.Head, Refs: moved, Base: base, Bands: []describe.Band{{Commits: added, Fate: plan.Pushed}}}
	return describe.Graphs(ctx, s, preview, before, after)
}

// Send runs one of the operation's pushes, and returns what the server really did.
func (p *Prepared) Send(ctx context.Context, w *write.Writer, push write.Push, c write.Connection) (*write.Push, error) {
	// What an undo sends back may be only in the recovery store by now.
	if push.To != "" && p.Undoes != "" {
		if err := p.state.ImportObjects(ctx, w, push.To); err != nil {
			return nil, err
		}
	}
	return w.Push(ctx, push, c)
}
