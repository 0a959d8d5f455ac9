package ops

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
)

// Reasons to refuse a change to a remote.
const (
	ErrNoSuchRemote     fault.Code = "no_such_remote"
	ErrRemoteExists     fault.Code = "remote_exists"
	ErrBadRemoteName    fault.Code = "bad_remote_name"
	ErrAddressElsewhere fault.Code = "address_elsewhere"
	ErrNeedsURL         fault.Code = "needs_url"
)

const (
	titleRemoteAdd    message.Key = "title.remote_add"
	titleRemoteEdit   message.Key = "title.remote_edit"
	titleRemoteRemove message.Key = "title.remote_remove"
	noteUnfollowed    message.Key = "note.unfollowed"
)

// SetRemote adds a remote, or gives the remote Old another name or address. An
// address may be an edit of the masked form of the one that it replaces.
type SetRemote struct {
	Old, Name string
	// URL is empty to keep the address.
	URL string
	// PushURL is nil to keep the address for pushes, and empty to remove it.
	PushURL *string
}

// Prepare implements [Operation].
func (op SetRemote) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	op.Name, op.URL = strings.TrimSpace(op.Name), strings.TrimSpace(op.URL)
	remotes, err := site.Repo.Remotes(ctx)
	switch {
	case err != nil:
		return nil, err
	case op.Old != "" && !slices.Contains(remotes.Names, op.Old):
		return nil, ErrNoSuchRemote.With("name", op.Old)
	case op.Name != op.Old && slices.Contains(remotes.Names, op.Name):
		return nil, ErrRemoteExists.With("name", op.Name)
	case op.Old == "" && op.URL == "":
		return nil, ErrNeedsURL
	}
	if err := site.Repo.CheckName(ctx, git.RemoteBranch.Ref(op.Name)); errors.Is(err, git.ErrBadName) {
		return nil, ErrBadRemoteName.With("name", op.Name)
	} else if err != nil {
		return nil, err
	}

	if op.Old == "" {
		return op.prepareAdd(site, remotes)
	}
	return op.prepareEdit(ctx, site, remotes)
}

func (op SetRemote) prepareAdd(site *Site, remotes git.Remotes) (*Prepared, error) {
	address, err := typedAddress(op.URL, "")
	if err != nil {
		return nil, err
	}
	var change remoteChange
	change.addMasked(write.Remote("add", op.Name, string(address)), write.Remote("add", op.Name, string(address.Masked())))
	return site.changingRemote(titleRemoteAdd.With("name", op.Name), remotes, op.Name, op.Name, change), nil
}

func (op SetRemote) prepareEdit(ctx context.Context, site *Site, remotes git.Remotes) (*Prepared, error) {
	sections, err := site.Repo.BranchConfig(ctx)
	if err != nil {
		return nil, err
	}
	var change remoteChange
	if op.Name != op.Old {
		change.add(write.Remote("rename", op.Old, op.Name))
	}
	setAddress := func(key, typed string, old git.Address) error {
		address, err := typedAddress(typed, cmp.Or(old, remotes.URL(op.Old)))
		if err != nil || address == old {
			return err
		}
		own := sections[git.RemoteBranch.Ref(op.Old)].All("remote." + op.Old + "." + key)
		if old != "" && !slices.Contains(own, string(old)) {
			return ErrAddressElsewhere.With("name", op.Old)
		}
		key = "remote." + op.Name + "." + key
		change.addMasked(write.SetAddress(key, old, address), write.SetAddress(key, old.Masked(), address.Masked()))
		return nil
	}
	if op.URL != "" {
		if err := setAddress("url", op.URL, remotes.URL(op.Old)); err != nil {
			return nil, err
		}
	}
	if op.PushURL != nil {
		if err := setAddress("pushurl", *op.PushURL, remotes.PushURL(op.Old)); err != nil {
			return nil, err
		}
	}
	if len(change.commands) == 0 {
		return nil, ErrNothingToDo
	}
	return site.changingRemote(titleRemoteEdit.With("name", op.Name), remotes, op.Old, op.Name, change), nil
}

func typedAddress(typed string, old git.Address) (git.Address, error) {
	typed = strings.TrimSpace(typed)
	if strings.HasPrefix(typed, "-") || strings.ContainsAny(typed, "\r\n") {
		return "", git.ErrUnsafeValue.With("value", git.Address(typed).Masked())
	}
	return git.Address(typed).Unmasked(old)
}

// remoteChange is commands, each with the form in which a preview shows it.
type remoteChange struct{ commands, shown []write.Command }

func (c *remoteChange) add(command write.Command) { c.addMasked(command, command) }

func (c *remoteChange) addMasked(command, shown write.Command) {
	c.commands = append(c.commands, command)
	c.shown = append(c.shown, shown)
}

// RemoveRemote forgets a remote and its branches. The server keeps them.
type RemoveRemote struct {
	Name string
}

// Prepare implements [Operation].
func (op RemoveRemote) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	remotes, err := site.Repo.Remotes(ctx)
	if err != nil || !slices.Contains(remotes.Names, op.Name) {
		return nil, cmp.Or[error](err, ErrNoSuchRemote.With("name", op.Name))
	}
	var change remoteChange
	change.add(write.Remote("remove", op.Name))
	p := site.changingRemote(titleRemoteRemove.With("name", op.Name), remotes, op.Name, op.Name, change)
	p.Preview.Warn(noteUnfollowed.With("name", op.Name))

	// Git deletes only the remote branches that a refspec covers.
	var others []write.RefUpdate
	for _, ref := range site.Refs {
		if source, _ := remotes.Source(ref.Name); source.Remote == op.Name && !remotes.HasRefspec(source) {
			deletion := write.RefUpdate{Name: ref.Name, From: ref.ID}
			others = append(others, deletion)
			p.Preview.Commands = append(p.Preview.Commands, deletion.String())
		}
	}
	p.Run = inOrder(p.Run, func(ctx context.Context, w *write.Writer) error { return w.UpdateRefs(ctx, "remote: remove", others) })
	return p, nil
}

// changingRemote puts in scope all that git changes with a remote: its config, its
// branches here, and the config of the branches that use it.
func (s *Site) changingRemote(title message.Message, remotes git.Remotes, from, to string, change remoteChange) *Prepared {
	p := s.begin()
	p.Preview.Title, p.Preview.Commands = title, write.Describe(change.shown...)
	p.Run, p.also = running(change.commands...), write.Describe(change.commands...)
	old, now := git.RemoteBranch.Ref(from), git.RemoteBranch.Ref(to)
	p.Scope = recovery.Scope{Configs: []git.RefName{old, now}, Apart: true}
	for _, ref := range s.Refs {
		if rest, isIts := strings.CutPrefix(string(ref.Name), string(old+"/")); isIts {
			p.Scope.Refs = append(p.Scope.Refs, ref.Name, now+"/"+git.RefName(rest))
		} else if ref.Name.Kind() == git.Branch && (remotes.Upstream(ref.Name).Remote == from || remotes.Destination(ref.Name).Remote == from) {
			p.Scope.Configs = append(p.Scope.Configs, ref.Name)
		}
	}
	return p
}
