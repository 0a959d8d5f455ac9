// Package gitcall is the structured git command that agents and programs send. It
// answers a read, and turns a write into a request for the pipeline.
package gitcall

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"belay/backend/agent/arguments"
	"belay/backend/fault"
)

// Refusals of a call whose fields do not go together.
const (
	ErrStrayField   fault.Code = "git_stray_field"
	ErrMissingField fault.Code = "git_missing_field"
	ErrBadCursor    fault.Code = "git_bad_cursor"
)

// Call has the same fields as the public gittool.Request.
type Call struct {
	Command          string `json:"command"`
	Target           string `json:"target,omitempty" jsonschema:"diff: the commit to compare the files with, HEAD by default; or A..B or A...B"`
	ByteOffset       uint   `json:"byte_offset,omitempty" jsonschema:"diff: the nextByteOffset of a truncated result"`
	MaxBytes         uint   `json:"max_bytes,omitempty" jsonschema:"diff"`
	Name             string `json:"name,omitempty" jsonschema:"branch: create it and switch to it; worktree: its branch"`
	Base             string `json:"base,omitempty" jsonschema:"branch: where it starts"`
	Ref              string `json:"ref,omitempty" jsonschema:"checkout"`
	Force            bool   `json:"force,omitempty" jsonschema:"checkout, worktree remove: discard uncommitted work"`
	Message          string `json:"message,omitempty" jsonschema:"stash: save one; without this or include_untracked, it lists"`
	IncludeUntracked *bool  `json:"include_untracked,omitempty" jsonschema:"stash"`
	Subcommand       string `json:"subcommand,omitempty" jsonschema:"worktree"`
	Path             string `json:"path,omitempty" jsonschema:"worktree: its folder"`
	NewBranch        bool   `json:"new_branch,omitempty" jsonschema:"worktree create: refuse if the branch exists"`
	Limit            uint   `json:"limit,omitempty" jsonschema:"lines of a list"`
	Cursor           string `json:"cursor,omitempty" jsonschema:"the nextCursor of a truncated list"`
}

// Result has the same fields as the public gittool.Result.
type Result struct {
	Output          string `json:"output"`
	ExitCode        int    `json:"exitCode"`
	Truncated       bool   `json:"truncated,omitempty"`
	NextCursor      string `json:"nextCursor,omitempty"`
	NextByteOffset  uint   `json:"nextByteOffset,omitempty"`
	PlanID          string `json:"planId,omitempty"`
	Status          string `json:"status,omitempty"`
	RecoveryPointID string `json:"recoveryPointId,omitempty"`
}

// fieldsOf lists what each command takes, beyond limit and cursor.
var fieldsOf = map[string][]string{
	"status": {}, "log": {}, "remote": {},
	"diff":     {"target", "byte_offset", "max_bytes"},
	"branch":   {"name", "base"},
	"checkout": {"ref", "force"},
	"stash":    {"message", "include_untracked"},
	"worktree": {"subcommand", "name", "path", "new_branch", "force"},
}

// Choices are the values of the fields that name a command.
var Choices = arguments.Choices{
	"command":    {"status", "log", "diff", "remote", "branch", "checkout", "stash", "worktree"},
	"subcommand": {"list", "create", "remove"},
}

var form = sync.OnceValue(func() arguments.Form { return arguments.For[Call](Choices) })

// Parse reads a call, and checks it.
func Parse(text []byte) (call Call, err error) {
	fields, err := arguments.Parse(text)
	if err == nil {
		err = form().Decode(fields, &call)
	}
	if err != nil {
		return Call{}, err
	}
	return call, call.Check()
}

// Check refuses a field that the command would ignore, or one that it lacks.
func (c Call) Check() error {
	if c.IncludeUntracked != nil && !*c.IncludeUntracked && c.Command != "stash" {
		c.IncludeUntracked = nil // some models send every field, at its zero value
	}
	text, _ := json.Marshal(c) // it holds only strings, numbers and booleans
	given, err := arguments.Parse(text)
	if err == nil {
		err = form().Decode(given, new(Call))
	}
	if err != nil {
		return err
	}
	taken := append([]string{"command", "limit", "cursor"}, fieldsOf[c.Command]...)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(taken, name) {
			return ErrStrayField.With("command", c.Command, "field", name)
		}
	}
	if missing := c.missingField(); missing != "" {
		return ErrMissingField.With("command", c.Command, "field", missing)
	}
	return nil
}

func (c Call) missingField() string {
	switch {
	case c.Command == "checkout" && c.Ref == "":
		return "ref"
	case c.Command == "branch" && c.Name == "" && c.Base != "":
		return "name"
	case c.Command == "worktree" && c.Subcommand == "" && c.Name+c.Path != "":
		return "subcommand"
	case c.Subcommand == "create" && c.Path == "", c.Subcommand == "remove" && c.Name+c.Path == "":
		return "path"
	}
	return ""
}
