// Package login has the environment that the user has in a terminal. A program that is
// started from a desktop launcher inherits a much poorer one, with a short PATH.
//
// Its functions are named as those of package os, and answer with what is known by now:
// the process's own variables, and over them those that the login has set. The process's
// own are never changed, since C libraries read them from other threads.
package login

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// patience is how long a reading is waited for. What a slower one finds still counts later.
const patience = 10 * time.Second

var (
	// latest is nil until a reading has begun.
	latest atomic.Pointer[reading]
	// known holds NAME=VALUE for each variable that was read.
	known atomic.Pointer[[]string]
)

// reading is one attempt to find the variables.
type reading struct {
	// awaited is done once it has ended, or has taken too long.
	awaited context.Context
	cancel  context.CancelFunc
	ended   chan struct{}
}

// Start begins to read the environment in the background, unless that has been done.
func Start() { startAfter(nil) }

// Restart reads it again, for a user who has just installed a program.
func Restart() {
	Stop()
	startAfter(latest.Load())
}

func startAfter(previous *reading) {
	if latest.Load() != previous {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	awaited, stopWaiting := context.WithTimeout(ctx, patience)
	next := &reading{awaited: awaited, cancel: cancel, ended: make(chan struct{})}
	if !latest.CompareAndSwap(previous, next) {
		stopWaiting()
		cancel()
		return
	}
	go func() {
		defer close(next.ended)
		defer stopWaiting()
		if variables := read(ctx); variables != nil {
			known.Store(&variables)
		}
	}()
}

// Stop ends a reading that is under way, so that a shell which hangs does not outlive Belay.
func Stop() {
	if r := latest.Load(); r != nil {
		r.cancel()
		<-r.ended
	}
}

// Wait returns once no reading is pending, or ctx is done.
func Wait(ctx context.Context) {
	if r := latest.Load(); r != nil {
		select {
		case <-r.awaited.Done():
		case <-ctx.Done():
		}
	}
}

// IsPending reports whether a reading is under way, and is still worth waiting for.
func IsPending() bool {
	r := latest.Load()
	return r != nil && r.awaited.Err() == nil
}

// Environ lists the variables. Of two that have one name, the later counts.
func Environ() []string { return slices.Concat(os.Environ(), variables()) }

func variables() []string {
	if read := known.Load(); read != nil {
		return *read
	}
	return nil
}

// LookupEnv returns one variable.
func LookupEnv(name string) (value string, isSet bool) {
	for _, variable := range variables() {
		if value, isSet := strings.CutPrefix(variable, name+"="); isSet {
			return value, true
		}
	}
	return os.LookupEnv(name)
}

// Getenv returns one variable, or nothing if it is not set.
func Getenv(name string) string {
	value, _ := LookupEnv(name)
	return value
}

// LookPath finds a program. It passes over a relative folder in the PATH, which could lead
// into the repository that is open.
func LookPath(program string) (string, error) {
	if filepath.Base(program) != program {
		return exec.LookPath(program)
	}
	for _, folder := range filepath.SplitList(Getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if found, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return found, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

// pathVariable joins lists of folders, and keeps the first of any that is repeated.
func pathVariable(lists ...string) string {
	var folders []string
	for _, list := range lists {
		for _, folder := range filepath.SplitList(list) {
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return "PATH=" + strings.Join(folders, string(os.PathListSeparator))
}
