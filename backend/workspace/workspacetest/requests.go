package workspacetest

import (
	"encoding/json"
	"strings"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/history"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/view/compare"
	"belay/backend/view/diff"
)

// Commit asks to commit these files.
func Commit(message string, paths ...git.Path) plan.Request {
	return plan.NewRequest("commit", plan.Args{"message": message, "paths": paths})
}

// CommitLines asks to commit some lines of one file.
func CommitLines(lines git.Lines) plan.Request {
	return Commit("Some lines", lines.Path).With("lines", []git.Lines{lines})
}

// HardReset asks for a hard reset to a revision.
func HardReset(target string) plan.Request {
	return plan.NewRequest("reset_hard", plan.Args{"target": target})
}

// Resolve asks to settle one file's conflict.
func Resolve(path git.Path, take resolve.Take) plan.Request {
	return plan.NewRequest("resolve", plan.Args{"path": path, "resolution": resolve.Resolution{Take: take}})
}

// UndoOf asks to take back a plan that has run, whether or not it is the latest.
func UndoOf(done plan.Plan) plan.Request {
	return plan.NewRequest("undo", plan.Args{"target": done.Result.RecoveryPoint})
}

// Restore asks to go back to a recovery point.
func Restore(point recovery.ID) plan.Request {
	return plan.NewRequest("restore", plan.Args{"target": string(point)})
}

// Recover asks to bring back only what a loss took.
func Recover(loss recovery.ID) plan.Request {
	return plan.NewRequest("recover", plan.Args{"target": string(loss)})
}

// RewriteRequest asks for a rewrite whose steps are written as "VERB SUBJECT [MESSAGE]".
func (u User) RewriteRequest(lines ...string) plan.Request {
	u.T.Helper()
	var steps []history.TodoItem
	for _, line := range lines {
		verb, rest, _ := strings.Cut(line, " ")
		subject, message, _ := strings.Cut(rest, " ")
		steps = append(steps, history.TodoItem{
			Verb:    history.Verb(verb),
			Commit:  git.Hash(u.findCommit(subject)),
			Message: message,
		})
	}
	return plan.NewRequest("rewrite", plan.Args{"steps": steps})
}

// PickLines chooses the changed lines of a file that wanted accepts, as the window does.
func (u User) PickLines(path git.Path, wanted func(diff.Line) bool) git.Lines {
	ctx := u.T.Context()
	status := gittest.Must(u.Space.Repo.Status(ctx))
	file := gittest.Must(status.Find(path))
	shown := gittest.Must(compare.Files(ctx, u.Space.Repo, compare.Request{File: file, From: status.Head})).Diff

	lines := git.Lines{Path: path, Versions: shown.Versions}
	for line := range shown.Lines() {
		switch {
		case line.New == 0 && wanted(line):
			lines.Removed = append(lines.Removed, line.Old)
		case line.Old == 0 && wanted(line):
			lines.Added = append(lines.Added, line.New)
		}
	}
	return lines
}

// Containing accepts the lines that have this text in them, for [User.PickLines].
func Containing(text string) func(diff.Line) bool {
	return func(line diff.Line) bool { return strings.Contains(line.Text, text) }
}

// Describe returns a request as a caller would send it.
func Describe(req plan.Request) string {
	return string(gittest.Must(json.Marshal(req)))
}

// Argument reads one of a request's arguments back. An absent one is the zero value.
func Argument[T any](req plan.Request, name string) T {
	arguments := decode[map[string]json.RawMessage]([]byte(Describe(req)))
	argument, isGiven := arguments[name]
	if !isGiven {
		var zero T
		return zero
	}
	return decode[T](argument)
}

func decode[T any](text []byte) T {
	var value T
	err := json.Unmarshal(text, &value)
	return gittest.Must(value, err)
}

// Steps asks for a plan of several steps.
func Steps(steps ...plan.Request) plan.Request { return plan.Request{Steps: steps} }

// On asks for an action whose only argument is its target.
func On(action plan.Action, target string) plan.Request {
	return plan.NewRequest(action, plan.Args{"target": target})
}

// NewBranch asks for a branch at HEAD.
func NewBranch(name string) plan.Request {
	return plan.NewRequest("branch_create", plan.Args{"name": name})
}
