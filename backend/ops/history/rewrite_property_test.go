package history_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/history"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// In the model each file is one line, so two changes conflict exactly when they differ.
var modelFiles = []string{"f", "g", "h"}

type modelTree = map[string]string

type modelCommit struct {
	Author, Message string
	Files           modelTree
}

// modelStep is a step of a rewrite, with the commit that it takes and that one's parent.
type modelStep struct {
	history.TodoItem
	commit modelCommit
	below  modelTree
}

func (s modelStep) joins() bool { return s.Verb == history.Squash || s.Verb == history.Fixup }

// Git would tidy each of these if it took them for a draft.
var awkwardMessages = []string{
	"Commit %d", "#%d fix login", "Commit %d\n\n# Heading\ntext", "Commit %d\nwith a second line", "Commit %d  \n\n\n  indented",
}

func drawMessage(random *rapid.T, n int) string {
	return fmt.Sprintf(rapid.SampledFrom(awkwardMessages).Draw(random, "message"), n)
}

// drawHistory commits a root, which is pushed, and a few commits on it.
func drawHistory(random *rapid.T, u workspacetest.User) (steps []modelStep) {
	below := modelTree{}
	for n := range rapid.IntRange(3, 6).Draw(random, "commits") {
		commit := modelCommit{Author: fmt.Sprint("Author ", n), Message: drawMessage(random, n), Files: maps.Clone(below)}
		for _, name := range modelFiles {
			if n == 0 || rapid.IntRange(0, 2).Draw(random, "edits "+name) == 0 {
				commit.Files[name] = name + rapid.SampledFrom([]string{"0", fmt.Sprint(n), fmt.Sprint(n)}).Draw(random, "line")
				u.Write(name, commit.Files[name]+"\n")
			}
		}
		u.Write(".git/message", commit.Message+"\n")
		id := u.Sh(fmt.Sprintf(`git add -A
			git commit -q --allow-empty --cleanup=verbatim --author='%s <a@example.com>' -F .git/message
			git rev-parse HEAD`, commit.Author))
		steps = append(steps, modelStep{TodoItem: history.TodoItem{Commit: git.Hash(id)}, commit: commit, below: below})
		below = commit.Files
	}
	u.Sh("git update-ref refs/remotes/origin/main " + string(steps[0].Commit))
	return steps
}

func drawVerbs(random *rapid.T, steps []modelStep) []modelStep {
	steps = rapid.Permutation(steps).Draw(random, "order")
	verbs := []history.Verb{history.Pick, history.Reword, history.Drop}
	for i := range steps {
		steps[i].Verb = rapid.SampledFrom(verbs).Draw(random, "verb")
		if steps[i].Verb == history.Reword {
			steps[i].Message = drawMessage(random, 100+i)
		}
		if steps[i].Verb != history.Drop {
			verbs = []history.Verb{history.Fixup, history.Squash, history.Reword, history.Pick, history.Drop}
		}
	}
	return steps
}

// groupsOf puts each commit together with those that join it.
func groupsOf(steps []modelStep) (groups [][]modelStep) {
	for _, step := range steps {
		switch {
		case step.Verb == history.Drop:
		case step.joins():
			groups[len(groups)-1] = append(groups[len(groups)-1], step)
		default:
			groups = append(groups, []modelStep{step})
		}
	}
	return groups
}

// newMessageOf is empty if a group's commit keeps its own.
func newMessageOf(group []modelStep) string {
	parts := []string{group[0].commit.Message}
	for _, step := range group {
		if step.Verb == history.Squash {
			parts = append(parts, step.commit.Message)
		}
	}
	if group[0].Verb == history.Reword || len(parts) == 1 {
		return group[0].Message
	}
	return strings.Join(parts, "\n\n")
}

// rebaseRun takes a real rewrite and the model through the same answers.
type rebaseRun struct {
	workspacetest.User
	random *rapid.T
	// history is the model's, the oldest first.
	history []modelCommit
	// pending is the request that lets git go on. It is made when the model reaches the next stop.
	pending plan.Request
}

func (r *rebaseRun) filesBelow(count int) modelTree {
	if len(r.history) <= count {
		return modelTree{}
	}
	return r.history[len(r.history)-1-count].Files
}

// take applies one step. isOpen says whether its group has a commit yet, before and after.
func (r *rebaseRun) take(step modelStep, isOpen bool) (_ bool, isAborted bool) {
	ours := r.filesBelow(0)
	result := maps.Clone(ours)
	var conflicts []git.Path
	for _, name := range modelFiles {
		switch base, theirs := step.below[name], step.commit.Files[name]; {
		case base == theirs, ours[name] == theirs:
		case base == ours[name]:
			result[name] = theirs
		default:
			conflicts = append(conflicts, git.Path(name))
		}
	}

	switch {
	case len(conflicts) > 0:
		r.expectStop(conflicts)
		r.answer(conflicts, step, result)
		if r.pending.Action != "continue" || maps.Equal(result, ours) {
			return isOpen, r.pending.Action == "abort"
		}
	case !isOpen && step.joins() && maps.Equal(step.below, step.commit.Files):
		return false, false // it has nothing to stand alone with
	case isOpen && !maps.Equal(result, ours) && maps.Equal(result, r.filesBelow(1)):
		r.expectStop(nil) // the group has cancelled itself out
		r.pending = plan.NewRequest("continue", nil)
	}

	if isOpen {
		r.history[len(r.history)-1].Files = result
	} else {
		r.history = append(r.history, modelCommit{Author: step.commit.Author, Message: step.commit.Message, Files: result})
	}
	return true, false
}

func (r *rebaseRun) expectStop(conflicts []git.Path) {
	r.T.Helper()
	if ended := r.CheckRun(r.pending); ended.Status != plan.NeedsAttention || !slices.Equal(r.Conflicts(), conflicts) {
		r.T.Fatalf("%s with conflicts in %q, want a stop with %q", ended.Status, r.Conflicts(), conflicts)
	}
	if rapid.Bool().Draw(r.random, "restart") {
		r.User = workspacetest.Open(r.Repo)
	}
}

// answer resolves the conflicts in the repository and in result, or gives up.
func (r *rebaseRun) answer(conflicts []git.Path, step modelStep, result modelTree) {
	actions := slices.Concat(slices.Repeat([]plan.Action{"continue", "continue", "skip"}, 4), []plan.Action{"abort"})
	r.pending = plan.NewRequest(rapid.SampledFrom(actions).Draw(r.random, "answer"), nil)
	if r.pending.Action != "continue" {
		return
	}
	for _, path := range conflicts {
		side := rapid.SampledFrom([]resolve.Take{resolve.TakeOurs, resolve.TakeTheirs, resolve.TakeFile}).Draw(r.random, "side")
		switch name := string(path); side {
		case resolve.TakeTheirs:
			result[name] = step.commit.Files[name]
		case resolve.TakeFile:
			result[name] = name + " by hand for " + step.commit.Author
			r.Write(name, result[name]+"\n")
		default:
		}
		r.CheckRun(workspacetest.Resolve(path, side))
	}
}

// follow returns false if the user aborted.
func (r *rebaseRun) follow(steps []modelStep) bool {
	for _, group := range groupsOf(steps) {
		var isOpen, isAborted bool
		message, isRoot := newMessageOf(group), len(r.history) == 0
		for i, step := range group {
			if isOpen, isAborted = r.take(step, isOpen); isAborted {
				return false
			}
			if i == 0 && !isOpen && !isRoot {
				message = "" // it goes with its commit
			}
		}
		if isOpen && message != "" {
			r.history[len(r.history)-1].Message = message
		}
	}
	return true
}

func readHistory(u workspacetest.User) (history []modelCommit) {
	for id := range strings.FieldsSeq(u.Sh("git rev-list --reverse main")) {
		_, message, _ := strings.Cut(u.Sh("git cat-file commit "+id), "\n\n")
		commit := modelCommit{Author: u.Sh("git log -1 --format=%an " + id), Message: message, Files: modelTree{}}
		for line := range strings.Lines(u.Sh("git grep -h . " + id + " || true")) {
			commit.Files[line[:1]] = strings.TrimSuffix(line, "\n")
		}
		history = append(history, commit)
	}
	return history
}

func TestAnyRewriteWithAnyAnswersEndsAsTheModelDoes(t *testing.T) {
	t.Parallel()
	cases := 16
	if gittest.IsFull() {
		cases = 200
	}
	gittest.CheckWith(t, cases, func(t *testing.T, random *rapid.T) {
		run := rebaseRun{User: workspacetest.Open(gittest.New(t)), random: random}
		steps := drawHistory(random, run.User)
		if isFromRoot := rapid.IntRange(0, 4).Draw(random, "range") == 4; !isFromRoot {
			run.history = []modelCommit{steps[0].commit}
			steps = steps[1:]
		}
		keepsRoot := len(run.history) > 0
		steps = drawVerbs(random, steps)
		var todo []history.TodoItem
		for _, step := range steps {
			todo = append(todo, step.TodoItem)
		}
		run.pending = plan.NewRequest("rewrite", plan.Args{"steps": todo})
		run.Sh("echo loose >loose")
		original, before := readHistory(run.User), run.State()

		_, err := run.Pipeline.Preview(t.Context(), plan.FromUser, run.pending)
		if errors.Is(err, ops.ErrNothingToDo) || errors.Is(err, history.ErrCancelsOut) || errors.Is(err, history.ErrDropsAll) {
			run.ExpectState("after the refusal", before, run.State())
			return
		}
		isFinished := run.follow(steps)
		if isFinished && len(run.history) == 0 {
			run.ExpectRefusal(run.pending, history.ErrDropsAll)
			run.pending, isFinished = plan.NewRequest("abort", nil), false
		}
		if !isFinished {
			run.history = original
		}
		if ended := run.CheckRun(run.pending); ended.Status != plan.Completed {
			t.Fatalf("%s, with conflicts in %q", ended.Status, run.Conflicts())
		}

		if diff := cmp.Diff(run.history, readHistory(run.User)); diff != "" {
			t.Errorf("-model, +git:\n%s", diff)
		}
		run.Expect("git branch --show-current; git status -s", "main\n?? loose")
		if keepsRoot {
			run.Sh("git merge-base --is-ancestor origin/main main")
		}
		if isFinished {
			run.Undo()
			run.ExpectState("after the undo", before, run.State())
		}
	})
}
