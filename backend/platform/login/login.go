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
)

var (
	// latest is closed once the latest reading has ended. It is nil until one has begun.
	latest atomic.Pointer[chan struct{}]
	// known holds NAME=VALUE for each variable that was read.
	known atomic.Pointer[[]string]
)

// Start begins to read the environment in the background, unless that has been done.
func Start() { startAfter(nil) }

// Restart reads it again, for a user who has just installed a program.
func Restart() { startAfter(latest.Load()) }

func startAfter(previous *chan struct{}) {
	done := make(chan struct{})
	if !latest.CompareAndSwap(previous, &done) {
		return
	}
	go func() {
		defer close(done)
		known.Store(new(read()))
	}()
}

// Wait returns once no reading is under way, or ctx is done.
func Wait(ctx context.Context) {
	if done := latest.Load(); done != nil {
		select {
		case <-*done:
		case <-ctx.Done():
		}
	}
}

// IsPending reports whether a reading is under way.
func IsPending() bool {
	done := latest.Load()
	if done == nil {
		return false
	}
	select {
	case <-*done:
		return false
	default:
		return true
	}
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
