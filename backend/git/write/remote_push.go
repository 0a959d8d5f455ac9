package write

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// ErrPushUnconfirmed means that a push was sent whole, and ended before the server
// had said whether it took it.
const ErrPushUnconfirmed fault.Code = "push_unconfirmed"

// Push moves one ref on a server. An empty hash is "no such ref".
type Push struct {
	Where git.RemoteRef `json:"where"`
	From  git.Hash      `json:"from,omitempty"`
	To    git.Hash      `json:"to,omitempty"`
	// Force lets it drop commits, but only if the server's ref is at From. A bare
	// --force-with-lease would trust the last fetch instead of the preview.
	Force bool `json:"force,omitempty"`
	// Local is the ref that To was read from, if any. Only the pre-push hook is told.
	Local git.RefName `json:"-"`
}

// Reversed is the push that takes this one back.
func (p Push) Reversed() Push {
	return Push{
		Where: p.Where,
		From:  p.To,
		To:    p.From,
		Force: true,
	}
}

func (p Push) command() run.Command {
	command := run.Command{
		Name:     "push",
		Config:   []string{"remote." + p.Where.Remote + ".mirror=false"},
		Flags:    []string{"--porcelain", "--progress", "--no-follow-tags"},
		Operands: []string{p.Where.Remote, string(p.To) + ":" + string(p.Where.Ref)},
	}
	if p.Force {
		lease := string(p.Where.Ref) + ":" + string(p.From)
		command.Flags = append(command.Flags, "--no-force-if-includes", "--force-with-lease="+lease)
	}
	return command
}

func (p Push) String() string { return p.command().String() }

var (
	// pushReport matches a line of --porcelain: a flag, the refspec, and a summary
	// that for a fast-forward starts with the old id.
	pushReport = regexp.MustCompile(`(?m)^([ *=+-])\t[^\t]*\t([0-9a-f]*)`)
	// pushRefusal matches such a line for a ref that was refused.
	pushRefusal = regexp.MustCompile(`(?m)^!\t[^\t]*\t\[(remote )?rejected\]`)
	// packSent matches what is printed once the last object is on its way.
	packSent       = regexp.MustCompile(`(?m)^(Writing objects: 100%|Total \d+ \(delta |remote: Resolving deltas)`)
	connectionLost = regexp.MustCompile(`RPC failed|unexpected disconnect`)
)

// Push returns what the server really did, which is nil if its ref was already there.
// With [ErrPushUnconfirmed], it returns what the server may have done.
func (w *RemoteWriter) Push(ctx context.Context, p Push, c Connection) (*Push, error) {
	env, remove, err := w.relayHooks(ctx, p)
	defer remove()
	if err != nil {
		return nil, err
	}
	command := p.command()
	command.Env = env
	out, err := transfer(ctx, w.git, p.Where.Remote, c, command)
	if err != nil && p.mayHaveArrived(out, err) {
		unconfirmed := ErrPushUnconfirmed.With("remote", p.Where.Remote).Detailed(explanation(out))
		return &p, errors.Join(unconfirmed, ctx.Err())
	}
	// Servers often delete a merged branch themselves, which breaks the lease too.
	if p.To == "" && errors.Is(err, ErrRemoteMoved) && w.ConfirmPush(ctx, p, c) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	ctx = context.WithoutCancel(ctx) // the server has it
	w.track(ctx, p)
	report := pushReport.FindSubmatch(out.Stdout)
	wasUpToDate := report == nil || string(report[1]) == "="
	if wasUpToDate {
		return nil, nil
	}
	if !p.Force {
		// With no lease, the server's ref may have moved on since the preview.
		p.From, _ = w.objects.Resolve(ctx, git.Revision(report[2])) // a new ref has none
	}
	return &p, nil
}

// mayHaveArrived reports whether a server could act on a push that failed with err.
func (p Push) mayHaveArrived(out run.Result, err error) bool {
	switch {
	case pushRefusal.Match(out.Stdout):
		return false
	case p.To == "":
		// A deletion sends no pack, so only a known reason rules it out.
		unexplained := []fault.Code{fault.Cancelled, git.ErrKilled, git.ErrTimeout, git.ErrFailed}
		return slices.Contains(unexplained, fault.From(err).Code) || connectionLost.MatchString(out.Stderr)
	}
	return packSent.MatchString(out.Stderr)
}

// ConfirmPush asks the server whether its ref is where a push would leave it, and
// if so records that as git would have. It changes nothing on the server.
func (w *RemoteWriter) ConfirmPush(ctx context.Context, p Push, c Connection) bool {
	// Unlike ls-remote, a dry run asks the addresses that are pushed to. Its lease
	// holds only if the ref is already there.
	command := Push{
		Where: p.Where,
		From:  p.To,
		To:    p.To,
		Force: true,
	}.command()
	command.Flags = append(command.Flags, "--dry-run", "--no-verify", "--no-signed", "--recurse-submodules=no")
	if _, err := transfer(ctx, w.git, p.Where.Remote, c, command); err != nil {
		return false
	}
	w.track(context.WithoutCancel(ctx), p)
	return true
}

// track moves the remote branch to where a push has left the server's. Git does so
// only for a push that it saw to the end, and a branch that a refspec covers. A
// failure does not fail the push, in git or here: the next fetch mends it.
func (w *RemoteWriter) track(ctx context.Context, p Push) {
	remotes, err := w.remotes.Remotes(ctx)
	if err != nil {
		return
	}
	tracking := remotes.Tracking(p.Where)
	if tracking == "" {
		return
	}
	now, _ := w.objects.Resolve(ctx, git.Revision(tracking)) // it may not exist
	if now != p.To {
		_ = w.refs.UpdateRefs(ctx, "update by push", []RefUpdate{{Name: tracking, From: now, To: p.To}})
	}
}
