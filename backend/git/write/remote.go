package write

import (
	"context"
	"errors"
	"regexp"
	"strconv"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// RemoteWriter runs the commands that reach a server.
type RemoteWriter struct {
	git     run.Runner
	layout  git.Layout
	refs    *RefWriter
	objects *git.ObjectReader
	remotes *git.RemoteReader
}

// Ways in which talking to a server fails.
const (
	ErrRemoteMoved  fault.Code = "remote_moved"
	ErrPushRejected fault.Code = "push_rejected"
	ErrNotSignedIn  fault.Code = "not_signed_in"
	ErrHostKey      fault.Code = "host_key"
	ErrUnreachable  fault.Code = "remote_unreachable"
	ErrNoRepository fault.Code = "remote_missing"
	ErrServerFailed fault.Code = "remote_failed"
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
	matches := meter.FindAllSubmatch(output, -1)
	if len(matches) > 0 && c.Progress != nil {
		match := matches[len(matches)-1]
		percent, _ := strconv.Atoi(string(match[2])) // the pattern admits only digits
		c.Progress(Progress{Phase: string(match[1]), Percent: percent})
	}
	return len(output), nil
}

// transferFailures are tried in order. A refusal comes first, because a hook may
// print anything.
var transferFailures = []struct {
	output *regexp.Regexp
	code   fault.Code
}{
	{regexp.MustCompile(`\[rejected\] \((stale info|fetch first|non-fast-forward)\)`), ErrRemoteMoved},
	{regexp.MustCompile(`failed to push some refs`), ErrPushRejected},
	{regexp.MustCompile(`Host key verification failed`), ErrHostKey},
	{regexp.MustCompile(`Authentication failed|could not read (Username|Password)|unable to get password|Permission denied`), ErrNotSignedIn},
	{regexp.MustCompile(`returned error: 40[13]`), ErrNotSignedIn},
	{regexp.MustCompile(`(?i)repository ('.*' )?(not found|does not exist)|does not appear to be a git repository`), ErrNoRepository},
	{regexp.MustCompile(`returned error: \d+`), ErrServerFailed},
	{regexp.MustCompile(`unable to access|unable to connect|Could not read from remote`), ErrUnreachable},
}

// chatter is the lines of a transfer that explain nothing. Without them, the output
// of a failure ends with its reason.
var chatter = regexp.MustCompile(`(?m)^(` +
	`(remote: )?(\w+ (objects|deltas): +\d.*|Total \d+ \(delta .*)|` +
	`Delta compression using .*|Done|error: failed to push some refs .*` +
	`)(\n|\z)`)

// transfer runs a command that reaches a server, which remote names in an error.
func transfer(ctx context.Context, runner run.Runner, remote string, c Connection, command run.Command) (run.Result, error) {
	command.Stderr = c
	command.Env = append(command.Env, c.Askpass...)
	if c.Askpass == nil {
		command.Config = append(command.Config, "credential.interactive=false")
		command.Env = append(command.Env, "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	}
	out, err := runner.Run(ctx, command)
	gitGaveUp := out.ExitCode > 0 && ctx.Err() == nil && !errors.Is(err, git.ErrTimeout)
	if !gitGaveUp {
		return out, err
	}
	for _, known := range transferFailures {
		if known.output.MatchString(string(out.Stdout) + out.Stderr) {
			return out, known.code.With("remote", remote).Detailed(explanation(out))
		}
	}
	return out, err
}

// explanation is the part of a transfer's output that is worth showing.
func explanation(out run.Result) string {
	return run.WithoutCredentials(chatter.ReplaceAllString(string(out.Stdout)+out.Stderr, ""))
}
