package sync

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
	"belay/backend/ops"
	"belay/backend/ops/state"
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

// AddRemote adds a remote.
var AddRemote = ops.Declare(ops.Declaration{Action: "remote_add"}, prepareAddRemote)

// AddRemoteArgs are those of [AddRemote].
type AddRemoteArgs struct {
	Name string `json:"name" help:"the new remote"`
	URL  string `json:"url" help:"its address"`
}

func prepareAddRemote(ctx context.Context, s *state.State, args AddRemoteArgs) (*ops.Prepared, error) {
	name := strings.TrimSpace(args.Name)
	remotes, err := s.Remotes(ctx)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(remotes.Names, name):
		return nil, ErrRemoteExists.With("name", name)
	case strings.TrimSpace(args.URL) == "":
		return nil, ErrNeedsURL
	}
	if err := checkRemoteName(ctx, s, name); err != nil {
		return nil, err
	}
	address, err := typedAddress(args.URL, "")
	if err != nil {
		return nil, err
	}
	change := remoteChange{from: name, to: name}
	change.addMasked(write.Remote("add", name, string(address)), write.Remote("add", name, string(address.Masked())))
	return change.prepare(s, remotes, titleRemoteAdd.With("name", name)), nil
}

// EditRemote gives a remote another name or address. An address may be an edit of the
// masked form of the one that it replaces.
var EditRemote = ops.Declare(ops.Declaration{Action: "remote_edit"}, prepareEditRemote)

// EditRemoteArgs are those of [EditRemote].
type EditRemoteArgs struct {
	Target  string  `json:"target" help:"the remote"`
	Name    string  `json:"name" help:"the name that it is to have"`
	URL     string  `json:"url" help:"its new address, if any"`
	PushURL *string `json:"pushUrl" help:"its new address for pushes, if any; an empty one removes it"`
}

func prepareEditRemote(ctx context.Context, s *state.State, args EditRemoteArgs) (*ops.Prepared, error) {
	change := remoteChange{from: args.Target, to: strings.TrimSpace(args.Name)}
	remotes, err := s.Remotes(ctx)
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains(remotes.Names, change.from):
		return nil, ErrNoSuchRemote.With("name", change.from)
	case change.to != change.from && slices.Contains(remotes.Names, change.to):
		return nil, ErrRemoteExists.With("name", change.to)
	}
	if err := checkRemoteName(ctx, s, change.to); err != nil {
		return nil, err
	}
	sections, err := s.BranchConfig(ctx)
	if err != nil {
		return nil, err
	}
	section := sections[git.RemoteBranch.Ref(change.from)]
	url := remotes.URL(change.from)

	if change.to != change.from {
		change.add(write.Remote("rename", change.from, change.to))
	}
	if strings.TrimSpace(args.URL) != "" {
		if err := change.setAddress(section, "url", args.URL, url, url); err != nil {
			return nil, err
		}
	}
	if args.PushURL != nil {
		old := remotes.PushURL(change.from)
		if err := change.setAddress(section, "pushurl", *args.PushURL, old, cmp.Or(old, url)); err != nil {
			return nil, err
		}
	}
	if len(change.commands) == 0 {
		return nil, ops.ErrNothingToDo
	}

	p := change.prepare(s, remotes, titleRemoteEdit.With("name", change.to))
	if change.to != change.from {
		for _, ref := range change.branches(s) {
			p.ExpectRefs(write.RefUpdate{Name: ref.Name, From: ref.ID}, write.RefUpdate{Name: change.renamed(ref.Name), To: ref.ID})
		}
	}
	return p, nil
}

// RemoveRemote forgets a remote and its branches. The server keeps them.
var RemoveRemote = ops.Declare(ops.Declaration{Action: "remote_remove"}, prepareRemoveRemote)

func prepareRemoveRemote(ctx context.Context, s *state.State, args ops.Named) (*ops.Prepared, error) {
	name := args.Which()
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(remotes.Names, name) {
		return nil, ErrNoSuchRemote.With("name", name)
	}
	change := remoteChange{from: name, to: name}
	change.add(write.Remote("remove", name))
	p := change.prepare(s, remotes, titleRemoteRemove.With("name", name))
	p.Preview.Warn(noteUnfollowed.With("name", name))

	var leftByGit []write.RefUpdate
	for _, ref := range s.Refs {
		source, _ := remotes.Source(ref.Name)
		if source.Remote != name {
			continue
		}
		deletion := write.RefUpdate{Name: ref.Name, From: ref.ID}
		p.ExpectRefs(deletion)
		// Git deletes only the remote branches that a refspec covers.
		if !remotes.HasRefspec(source) {
			leftByGit = append(leftByGit, deletion)
			p.Preview.Commands = append(p.Preview.Commands, deletion.String())
		}
	}
	p.Run = ops.InOrder(p.Run, func(ctx context.Context, w *write.Writer) error {
		return w.UpdateRefs(ctx, "remote: remove", leftByGit)
	})
	return p, nil
}

func checkRemoteName(ctx context.Context, s *state.State, name string) error {
	err := s.Repo.CheckName(ctx, git.RemoteBranch.Ref(name))
	if errors.Is(err, git.ErrBadName) {
		return ErrBadRemoteName.With("name", name)
	}
	return err
}

// typedAddress takes any credentials that were masked in it from another address.
func typedAddress(typed string, unmasked git.Address) (git.Address, error) {
	typed = strings.TrimSpace(typed)
	if strings.HasPrefix(typed, "-") || strings.ContainsAny(typed, "\r\n") {
		return "", git.ErrUnsafeValue.With("value", git.Address(typed).Masked())
	}
	return git.Address(typed).Unmasked(unmasked)
}

// remoteChange is commands that change one remote, each with the form in which a preview shows it.
type remoteChange struct {
	// from and to are its names before and after.
	from, to        string
	commands, shown []write.Command
}

func (c *remoteChange) add(command write.Command) { c.addMasked(command, command) }

func (c *remoteChange) addMasked(command, shown write.Command) {
	c.commands = append(c.commands, command)
	c.shown = append(c.shown, shown)
}

// setAddress replaces the old value of a key in the remote's own section of the config.
func (c *remoteChange) setAddress(section git.Config, key, typed string, old, unmasked git.Address) error {
	address, err := typedAddress(typed, unmasked)
	if err != nil || address == old {
		return err
	}
	if old != "" && !slices.Contains(section.All("remote."+c.from+"."+key), string(old)) {
		return ErrAddressElsewhere.With("name", c.from)
	}
	key = "remote." + c.to + "." + key
	c.addMasked(write.SetAddress(key, old, address), write.SetAddress(key, old.Masked(), address.Masked()))
	return nil
}

// branches lists the remote's branches here.
func (c *remoteChange) branches(s *state.State) git.Refs {
	folder := string(git.RemoteBranch.Ref(c.from + "/"))
	return slices.DeleteFunc(slices.Clone(s.Refs), func(ref git.Ref) bool { return !strings.HasPrefix(string(ref.Name), folder) })
}

// renamed is the name that one of those has afterwards.
func (c *remoteChange) renamed(branch git.RefName) git.RefName {
	return git.RemoteBranch.Ref(c.to + strings.TrimPrefix(branch.Short(), c.from))
}

// prepare puts in scope all that git changes with a remote: its config, its
// branches here, and the config of the branches that use it.
func (c *remoteChange) prepare(s *state.State, remotes git.Remotes, title message.Message) *ops.Prepared {
	p := ops.Begin(s)
	p.Preview.Title = title
	p.Preview.Commands = write.Describe(c.shown...)
	p.Run = ops.Running(c.commands...)
	p.Also = write.Describe(c.commands...)
	p.Scope = recovery.Scope{Configs: []git.RefName{git.RemoteBranch.Ref(c.from), git.RemoteBranch.Ref(c.to)}, Apart: true}
	for _, ref := range c.branches(s) {
		p.Scope.Refs = append(p.Scope.Refs, ref.Name, c.renamed(ref.Name))
	}
	for _, ref := range s.Refs {
		if ref.Name.Kind() != git.Branch {
			continue
		}
		if remotes.Upstream(ref.Name).Remote == c.from || remotes.Destination(ref.Name).Remote == c.from {
			p.Scope.Configs = append(p.Scope.Configs, ref.Name)
		}
	}
	return p
}
