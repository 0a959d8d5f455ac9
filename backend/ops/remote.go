package ops

import (
	"cmp"
	"context"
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
	ErrNoSuchRemote fault.Code = "no_such_remote"
	ErrRemoteExists fault.Code = "remote_exists"
	ErrNeedsURL     fault.Code = "needs_url"
)

const (
	titleRemoteAdd    message.Key = "title.remote_add"
	titleRemoteEdit   message.Key = "title.remote_edit"
	titleRemoteRemove message.Key = "title.remote_remove"
	noteUnfollowed    message.Key = "note.unfollowed"
)

// SetRemote adds a remote, or gives the remote Old another name or address.
type SetRemote struct {
	Old, Name string
	// URL is empty to keep the address.
	URL string
}

// Prepare implements [Operation].
func (op SetRemote) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	name, url := strings.TrimSpace(op.Name), strings.TrimSpace(op.URL)
	remotes, err := site.Repo.Remotes(ctx)
	switch {
	case err != nil:
		return nil, err
	case op.Old != "" && !slices.Contains(remotes.Names, op.Old):
		return nil, ErrNoSuchRemote.With("name", op.Old)
	case name != op.Old && slices.Contains(remotes.Names, name):
		return nil, ErrRemoteExists.With("name", name)
	case op.Old == "" && url == "":
		return nil, ErrNeedsURL
	case strings.HasPrefix(url, "-") || strings.ContainsAny(url, "\r\n"):
		return nil, git.ErrUnsafeValue.With("value", url)
	}
	if err := site.Repo.CheckName(ctx, git.RemoteBranch.Ref(name)); err != nil {
		return nil, err
	}
	title, commands := titleRemoteAdd, []write.Command{write.Remote("add", name, url)}
	if op.Old != "" {
		title, commands = titleRemoteEdit, nil
		if name != op.Old {
			commands = append(commands, write.Remote("rename", op.Old, name))
		}
		if url != "" {
			commands = append(commands, write.Remote("set-url", name, url))
		}
	}
	if len(commands) == 0 {
		return nil, ErrNothingToDo
	}
	return site.changingRemote(title.With("name", name), remotes, cmp.Or(op.Old, name), name, commands...), nil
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
	p := site.changingRemote(titleRemoteRemove.With("name", op.Name), remotes, op.Name, op.Name, write.Remote("remove", op.Name))
	p.Preview.Warn(noteUnfollowed.With("name", op.Name))
	return p, nil
}

// changingRemote puts in scope all that git changes with a remote: its config, its
// branches here, and the config of the branches that use it.
func (s *Site) changingRemote(title message.Message, remotes git.Remotes, from, to string, commands ...write.Command) *Prepared {
	p := s.begin()
	p.Preview.Title, p.Run, p.also = title, running(commands...), write.Describe(commands...)
	for _, command := range write.Describe(commands...) {
		p.Preview.Commands = append(p.Preview.Commands, write.WithoutCredentials(command))
	}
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
