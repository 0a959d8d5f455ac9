// Package gittool runs structured git commands for another program. It is the one
// package of Belay that is offered to other programs, and it stays compatible.
//
// A request is never a command line, and no value in it can become an option.
// There is no commit and no push. Every write waits its turn with Belay's other
// writers, and saves a recovery point first.
//
// It needs Git 2.39 or later on the PATH.
package gittool

import (
	"context"

	"belay/backend/agent/gitcall"
)

// Request is one command. A field that the command does not take is refused.
type Request struct {
	// Command is "status", "log", "diff", "remote", "branch", "checkout", "stash"
	// or "worktree".
	Command string `json:"command"`

	// Target is the commit that diff compares the tracked files with, by default
	// HEAD, or two commits as "A..B" or "A...B".
	Target string `json:"target,omitempty"`
	// ByteOffset and MaxBytes choose a page of a diff.
	ByteOffset uint `json:"byte_offset,omitempty"`
	MaxBytes   uint `json:"max_bytes,omitempty"`

	// Name makes branch create one at Base and switch to it, instead of listing.
	// For worktree, it is the worktree's branch.
	Name string `json:"name,omitempty"`
	Base string `json:"base,omitempty"`

	// Ref is what checkout switches to.
	Ref string `json:"ref,omitempty"`
	// Force lets a checkout, or removing a worktree, discard uncommitted work. The
	// recovery point still holds it.
	Force bool `json:"force,omitempty"`

	// Either of Message and IncludeUntracked makes stash save one, instead of listing.
	Message          string `json:"message,omitempty"`
	IncludeUntracked *bool  `json:"include_untracked,omitempty"`

	// Subcommand is "list", "create" or "remove", for worktree.
	Subcommand string `json:"subcommand,omitempty"`
	// Path is a worktree's folder: absolute, or from the repository's root.
	Path string `json:"path,omitempty"`
	// NewBranch makes create refuse a branch that exists, rather than check it out.
	NewBranch bool `json:"new_branch,omitempty"`

	// Limit and Cursor choose a page of a list.
	Limit  uint   `json:"limit,omitempty"`
	Cursor string `json:"cursor,omitempty"`
}

// Result is how a command ended.
type Result struct {
	// Output is text much as git prints it, or else why the command failed.
	Output string `json:"output"`
	// ExitCode is 0 if it was done, 1 if it failed or was not approved, and 2 if the
	// request was not valid.
	ExitCode int `json:"exitCode"`

	// Truncated is set if there is more. NextCursor or NextByteOffset asks for it.
	Truncated      bool   `json:"truncated,omitempty"`
	NextCursor     string `json:"nextCursor,omitempty"`
	NextByteOffset uint   `json:"nextByteOffset,omitempty"`

	// PlanID and Status are those of a write's plan, and RecoveryPointID is the
	// point that was saved before it ran.
	PlanID          string `json:"planId,omitempty"`
	Status          string `json:"status,omitempty"`
	RecoveryPointID string `json:"recoveryPointId,omitempty"`
}

// Run is the direct mode, for the user's own program: it asks nobody, needs no
// window, and hides nothing but the credentials in a remote's address. dir is any
// folder of the worktree.
//
// The error is nil exactly when the result's ExitCode is 0.
func Run(ctx context.Context, dir string, req Request) (Result, error) {
	return run(ctx, dir, gitcall.Call(req), direct)
}

// RunGoverned is [Run] for requests that come from a model. A write waits until the
// user decides on it in Belay's window, which must have this worktree open. A read
// withholds secret files and redacts tokens.
func RunGoverned(ctx context.Context, dir string, req Request) (Result, error) {
	return run(ctx, dir, gitcall.Call(req), underGovernance)
}
