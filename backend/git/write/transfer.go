package write

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strconv"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// Ways in which talking to a server fails.
const (
	ErrRemoteMoved    fault.Code = "remote_moved"
	ErrPushRejected   fault.Code = "push_rejected"
	ErrNotSignedIn    fault.Code = "not_signed_in"
	ErrHostKey        fault.Code = "host_key"
	ErrRemoteNotFound fault.Code = "remote_unreachable"
)

// Progress is how far a transfer has got.
type Progress struct {
	// Phase is git's own word for it, such as "Receiving".
	Phase   string `json:"phase"`
	Percent int    `json:"percent"`
}

// Connection is how a transfer deals with the user. With the zero value it never
// prompts, and fails if it would have to.
type Connection struct {
	// Askpass are the variables that make git and ssh ask through Belay.
	Askpass  []string
	Progress func(Progress)
}

var meter = regexp.MustCompile(`(\w+) (?:objects|deltas): +(\d+)%`)

// Write reads git's progress meter.
func (c Connection) Write(output []byte) (int, error) {
	// Several lines can arrive at once, and the last need not be a meter.
	if matches := meter.FindAllSubmatch(output, -1); len(matches) > 0 && c.Progress != nil {
		match := matches[len(matches)-1]
		percent, _ := strconv.Atoi(string(match[2])) // the pattern admits only digits
		c.Progress(Progress{Phase: string(match[1]), Percent: percent})
	}
	return len(output), nil
}

var transferFailures = []struct {
	output *regexp.Regexp
	code   fault.Code
}{
	{regexp.MustCompile(`\[rejected\] \((stale info|fetch first|non-fast-forward)\)`), ErrRemoteMoved},
	{regexp.MustCompile(`failed to push some refs`), ErrPushRejected},
	{regexp.MustCompile(`Host key verification failed`), ErrHostKey},
	{regexp.MustCompile(`Authentication failed|could not read (Username|Password)|unable to get password|Permission denied`), ErrNotSignedIn},
	{regexp.MustCompile(`returned error: 40[13]`), ErrNotSignedIn},
	{regexp.MustCompile(`unable to access|Could not read from remote|not found`), ErrRemoteNotFound},
}

func (w *Writer) transfer(ctx context.Context, remote string, c Connection, command run.Command) (run.Result, error) {
	command.Stderr, command.Env = c, c.Askpass
	if c.Askpass == nil {
		command.Config = append(command.Config, "credential.interactive=false")
		command.Env = []string{"GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never"}
	}
	out, err := w.git.Run(ctx, command)
	if errors.Is(err, git.ErrFailed) {
		output := run.WithoutCredentials(string(out.Stdout) + out.Stderr)
		for _, known := range transferFailures {
			if known.output.MatchString(output) {
				return out, known.code.With("remote", remote).Detailed(output)
			}
		}
	}
	return out, err
}

// Fetch updates a remote's branches here, and can move no local branch or tag.
type Fetch struct {
	Remote   string
	Refspecs []string
	// Asked is set for the user's own fetch. It also brings new tags, forgets
	// deleted branches, and runs hooks.
	Asked bool
}

// Fetch runs a fetch.
func (w *Writer) Fetch(ctx context.Context, f Fetch, c Connection) error {
	if len(f.Refspecs) == 0 {
		return nil
	}
	command := run.Command{
		Name: "fetch", Operands: append([]string{f.Remote}, f.Refspecs...),
		Flags: []string{"--progress", "--no-prune-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap="},
	}
	if f.Asked {
		command.Flags = append(command.Flags, "--prune")
	} else {
		command.Config = []string{"core.hooksPath=" + os.DevNull}
		command.Flags = append(command.Flags, "--no-tags", "--no-prune", "--no-auto-maintenance")
	}
	_, err := w.transfer(ctx, f.Remote, c, command)
	return err
}

// Push moves one ref on a server. An empty hash is "no such ref".
type Push struct {
	Where git.RemoteRef `json:"where"`
	From  git.Hash      `json:"from,omitempty"`
	To    git.Hash      `json:"to,omitempty"`
	// Force lets it drop commits, but only if the server's ref is at From. A bare
	// --force-with-lease would trust the last fetch instead of the preview.
	Force bool `json:"force,omitempty"`
}

// Reversed is the push that takes this one back.
func (p Push) Reversed() Push { return Push{Where: p.Where, From: p.To, To: p.From, Force: true} }

func (p Push) command() run.Command {
	command := run.Command{
		Name: "push", Config: []string{"remote." + p.Where.Remote + ".mirror=false"},
		Flags:    []string{"--porcelain", "--progress", "--no-follow-tags"},
		Operands: []string{p.Where.Remote, string(p.To) + ":" + string(p.Where.Ref)},
	}
	if p.Force {
		command.Flags = append(command.Flags, "--no-force-if-includes", "--force-with-lease="+string(p.Where.Ref)+":"+string(p.From))
	}
	return command
}

func (p Push) String() string { return p.command().String() }

// pushReport matches a line of --porcelain: a flag, the refspec, and a summary
// that for a fast-forward starts with the old id.
var pushReport = regexp.MustCompile(`(?m)^([ *=+-])\t[^\t]*\t([0-9a-f]*)`)

// Push returns what the server really did, which is nil if its ref was already there.
func (w *Writer) Push(ctx context.Context, p Push, c Connection) (*Push, error) {
	out, err := w.transfer(ctx, p.Where.Remote, c, p.command())
	report := pushReport.FindSubmatch(out.Stdout)
	switch {
	case err != nil, report == nil, report[1][0] == '=':
		return nil, err
	case !p.Force:
		p.From, _ = w.repo.Resolve(ctx, git.Revision(report[2])) // a new ref has none
	}
	return &p, nil
}
