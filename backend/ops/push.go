package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

const (
	titlePush            message.Key = "title.push"
	titlePublish         message.Key = "title.publish"
	titleOverwriteRemote message.Key = "title.overwrite_remote"
	titlePushTag         message.Key = "title.push_tag"

	noteDroppedRemote  message.Key = "note.dropped_remote"
	noteDroppedAuthors message.Key = "note.dropped_authors"
	noteDeletesRemote  message.Key = "note.deletes_remote"
	noteLease          message.Key = "note.lease"
	noteSecretPushed   message.Key = "note.secret_pushed"
)

func (s *Site) prepareBranchPush(ctx context.Context, state git.Sync, overwrite bool) (*Prepared, error) {
	to := state.Destination
	switch err := checkRemote(to.Where.Remote, state.Remotes); {
	case err != nil:
		return nil, err
	case s.Head.Commit == "":
		return nil, ErrNoCommits
	case to.Tip == s.Head.Commit, to.Tip != "" && to.Ahead == 0 && !overwrite:
		return nil, ErrNothingToDo
	case to.Behind > 0 && !overwrite:
		return nil, divergence(s, to)
	}
	p := s.begin()
	title := titlePush
	if to.Tip == "" {
		title = titlePublish
	} else if to.Behind > 0 {
		title = titleOverwriteRemote
	}
	p.Preview.Title = title.With("branch", s.branchName(), "other", to.Name)
	p.Scope = recovery.Scope{Configs: []git.RefName{s.Head.Branch}, Apart: true}
	if !state.HasUpstream {
		follow, err := s.setUpstream(ctx, p, s.Head.Branch, to.Where)
		if err != nil {
			return nil, err
		}
		p.Preview.Commands = write.Describe(follow...)
	}
	push := write.Push{Where: to.Where, From: to.Tip, To: s.Head.Commit, Force: to.Behind > 0, Local: s.Head.Branch}
	return p, s.pushing(ctx, p, push)
}

// pushing makes a push the first thing that an operation does.
func (s *Site) pushing(ctx context.Context, p *Prepared, push write.Push) error {
	p.Push, p.Preview.Target = &push, push.From
	p.Run = pastCancelling(p.Run) // once the server has it, the operation has happened
	p.Preview.Commands = slices.Insert(p.Preview.Commands, 0, push.String())
	remotes, err := s.Repo.Remotes(ctx)
	if err != nil {
		return err
	}
	known := s.Refs.Tips(func(name git.RefName) bool {
		source, _ := remotes.Source(name)
		return source.Remote == push.Where.Remote
	})
	sent := git.Range{Include: []git.Hash{push.To}, Exclude: append(known, push.From)}
	paths, err := s.scratch.AddedPaths(ctx, sent)
	if err != nil {
		return err
	}
	warnOfSecrets(&p.Preview, noteSecretPushed, paths)
	if p.Preview.Added, err = s.scratch.Count(ctx, sent); err != nil {
		return err
	}
	if push.To == "" {
		p.Preview.Destructive = true
		p.Preview.Warn(noteDeletesRemote.With("name", push.Where.Ref.Short(), "remote", push.Where.Remote))
	}
	if push.Force {
		p.Preview.Note(noteLease.With("other", push.Where))
	}
	if push.From == "" || push.To == "" {
		return nil
	}
	return s.picturePush(ctx, p, push, remotes.Tracking(push.Where))
}

func pastCancelling(next step) step {
	return func(ctx context.Context, w *write.Writer) error { return next(context.WithoutCancel(ctx), w) }
}

func (s *Site) picturePush(ctx context.Context, p *Prepared, push write.Push, tracking git.RefName) error {
	base, err := s.scratch.MergeBase(ctx, push.From, push.To)
	if err != nil {
		return err
	}
	added, dropped := git.Between(push.From, push.To), git.Between(push.To, push.From)
	if p.Preview.Dropped, err = s.scratch.Count(ctx, dropped); err != nil {
		return err
	}
	if p.Preview.Dropped > 0 {
		p.Preview.Warn(noteDroppedRemote.With("count", p.Preview.Dropped, "other", push.Where))
		if err := s.warnOfOtherAuthors(ctx, &p.Preview, push); err != nil {
			return err
		}
	}
	moved := slices.Clone(s.Refs)
	if i := slices.IndexFunc(moved, func(ref git.Ref) bool { return ref.Name == tracking }); i >= 0 {
		moved[i].Commit = push.To
	}
	err = s.draw(ctx, &p.Preview,
		picture{head: s.Head, base: base, bands: []band{{span: added}, {dropped, plan.Dropped}}},
		picture{head: s.Head, refs: moved, base: base, bands: []band{{added, plan.Pushed}}})
	return cmp.Or(err, s.showChanges(ctx, p, push.From, push.To))
}

// warnOfOtherAuthors names all who lose commits to a push, other than the user. The
// graph has room for only a few commits.
func (s *Site) warnOfOtherAuthors(ctx context.Context, preview *plan.Preview, push write.Push) error {
	dropped, err := s.scratch.Log(ctx, git.LogRequest{From: push.From, Not: push.To, Limit: preview.Dropped})
	if err != nil {
		return err
	}
	config, err := s.Repo.Config(ctx, `^user\.email$`)
	if err != nil {
		return err
	}
	var authors []string
	for _, commit := range dropped {
		if !strings.EqualFold(commit.Email, config.Get("user.email")) && !slices.Contains(authors, commit.Author) {
			authors = append(authors, commit.Author)
		}
	}
	if len(authors) > 0 {
		preview.Warn(noteDroppedAuthors.With("authors", strings.Join(authors, ", ")))
	}
	return nil
}

// PushStands reports whether, as of the last fetch, a server's ref is where a push
// left it. Only then can the push be undone.
func PushStands(ctx context.Context, repo *git.Repository, push write.Push) (bool, error) {
	remotes, err := repo.Remotes(ctx)
	if err != nil || !slices.Contains(remotes.Names, push.Where.Remote) {
		return false, err
	}
	tracking := remotes.Tracking(push.Where)
	if tracking == "" {
		return true, nil // no fetch can tell, so the lease must
	}
	ids, err := repo.RefIDs(ctx)
	return ids[tracking] == push.To, err
}

// Send runs the operation's push, and returns what the server really did.
func (p *Prepared) Send(ctx context.Context, w *write.Writer, c write.Connection) (*write.Push, error) {
	if p.Push.To != "" && p.Undoes != "" {
		if err := p.site.importObjects(ctx, w, p.Push.To); err != nil {
			return nil, err
		}
	}
	return w.Push(ctx, *p.Push, c)
}
