// Package run is the only code that starts git.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	defaultMaxOutput = 256 << 20
	maxStderr        = 256 << 10
	readTimeout      = 2 * time.Minute
	// Writes run the user's hooks, and a hook may run a whole test suite.
	writeTimeout = time.Hour
	// stopGrace is how long git has to remove its lock files once asked to stop.
	stopGrace = 2 * time.Second
	// interruptGrace is how long hooks have to put things back after an interrupt.
	interruptGrace = 10 * time.Second
)

// Runner starts git in one folder. It is a value: the With methods return a
// changed copy.
type Runner struct {
	dir     string
	config  []string
	env     []string
	timeout time.Duration
	// alternates are the quoted folders of borrowed objects.
	alternates []string
	runsHooks  bool
	sealed     bool
	observe    func(Record)
}

// Reader returns a runner whose commands take no optional lock, reach no
// server, and start no hook or file-system monitor.
func Reader(dir string) Runner {
	return Runner{
		dir: dir,
		config: []string{
			"core.fsmonitor=false",
			"core.hooksPath=" + os.DevNull,
			"core.quotePath=false",
			"diff.autoRefreshIndex=false",
			"diff.suppressBlankEmpty=false",
			"diff.orderFile=" + os.DevNull,
			// With these, even a temporary index leaves a file in the repository
			// or fails on a file that git would only warn about.
			"core.splitIndex=false",
			"core.safecrlf=false",
		},
		env:     []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1"},
		timeout: readTimeout,
	}
}

// Writer returns a runner whose commands behave as in the user's terminal, with
// hooks and signing.
func Writer(dir string) Runner {
	return Runner{
		dir:       dir,
		config:    []string{"submodule.recurse=false"},
		timeout:   writeTimeout,
		runsHooks: true,
	}
}

// Confined stops git from finding a repository above the runner's folder, as it
// would if the one in the folder were deleted.
func (r Runner) Confined() Runner {
	return r.WithEnv("GIT_CEILING_DIRECTORIES=" + filepath.Dir(r.dir))
}

// In changes the folder.
func (r Runner) In(dir string) Runner {
	r.dir = dir
	return r
}

// Sealed drops every inherited GIT_ variable, even those that name the user's config.
func (r Runner) Sealed() Runner {
	r.sealed = true
	return r
}

// WithEnv adds variables, which override earlier ones of the same name.
func (r Runner) WithEnv(variables ...string) Runner {
	r.env = slices.Concat(r.env, variables)
	return r
}

// WithIndex makes git use the index in file.
func (r Runner) WithIndex(file string) Runner { return r.WithEnv("GIT_INDEX_FILE=" + file) }

// WithAlternates lets git also find objects in the folder dir.
func (r Runner) WithAlternates(dir string) Runner {
	r.alternates = append(slices.Clip(r.alternates), Quote(dir)) // a bare path would be split at a colon
	return r.WithEnv("GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(r.alternates, string(os.PathListSeparator)))
}

// WithTimeout changes the time limit of each command.
func (r Runner) WithTimeout(limit time.Duration) Runner {
	r.timeout = limit
	return r
}

// Result is what a finished command printed.
type Result struct {
	Stdout   []byte
	Stderr   string
	ExitCode int
}

// Line returns the output without its final newline.
func (r Result) Line() string { return strings.TrimSuffix(string(r.Stdout), "\n") }

// Records splits output in which every item ends with terminator.
func (r Result) Records(terminator string) []string {
	if len(r.Stdout) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(r.Stdout), terminator), terminator)
}

// Run waits for the command. Cancelling ctx stops git and all that it started,
// and for a writer Run then waits for its hooks too.
func (r Runner) Run(ctx context.Context, c Command) (Result, error) {
	args, err := c.arguments()
	if err != nil {
		return Result{}, err
	}
	program, err := r.findGit(ctx, c)
	if err != nil {
		return Result{}, err
	}
	timeout := cmp.Or(c.Timeout, r.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, ErrTimeout.With("command", c.Name, "limit", timeout))
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	stdout := &cappedBuffer{limit: cmp.Or(c.MaxOutput, defaultMaxOutput)}
	stdout.overflow = func() { abort(ErrOutputTooLarge.With("command", c.Name, "limit", stdout.limit)) }
	stderr := &tailBuffer{limit: maxStderr}

	config := configArguments(slices.Concat(systemConfig, r.config))
	cmd := exec.CommandContext(ctx, program, slices.Concat(config, args)...)
	cmd.Dir = r.dir
	cmd.Env = r.environment(c)
	cmd.Stdin = c.Stdin
	cmd.Stderr = tee(stderr, c.Stderr)
	cmd.Stdout = stdout
	if c.Stdout != nil {
		cmd.Stdout = c.Stdout
	}
	cmd.WaitDelay = stopGrace
	isolate(cmd, r.runsHooks)

	started := time.Now()
	err = cmd.Run()
	result := Result{
		Stdout:   stdout.data.Bytes(),
		Stderr:   asShown(stderr.String()),
		ExitCode: cmd.ProcessState.ExitCode(),
	}
	if r.observe != nil {
		r.observe(newRecord(started, c, result))
	}
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case stdout.full, err != nil && ctx.Err() != nil:
		return result, context.Cause(ctx)
	case err == nil, exited && slices.Contains(c.Accept, result.ExitCode):
		return result, nil
	case errors.Is(err, exec.ErrWaitDelay):
		return result, nil // git succeeded; a hook left a background process holding its pipes
	case exited:
		return result, classify(c.Name, r.dir, result)
	}
	if _, statErr := os.Stat(r.dir); statErr != nil {
		return result, ErrFolderMissing.With("path", r.dir)
	}
	return result, fmt.Errorf("git %s: %w", c.Name, err)
}
