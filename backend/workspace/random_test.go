package workspace_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// wanderer does random things to a few files, so that they often collide.
type wanderer struct {
	workspacetest.User
	random *rapid.T
	edits  int
}

func pick[T any](w *wanderer, from ...T) T { return rapid.SampledFrom(from).Draw(w.random, "choice") }

// try runs a script that need not succeed, as a person's command need not.
func (w *wanderer) try(script string) {
	w.T.Log(script)
	w.Attempt(script)
}

// edit writes a word that exists nowhere else.
func (w *wanderer) edit() {
	w.edits++
	file := pick(w, "a", "a", "b", "b", "d/c", "d/e", "d", "x.log")
	word := fmt.Sprintf("word%d.", w.edits)
	w.try(strings.NewReplacer("FILE", file, "WORD", word).Replace(pick(w,
		"sed -i 1s/$/WORD/ FILE", "sed -i 5s/$/WORD/ FILE", "sed -i 9s/$/WORD/ FILE", "sed -i 9s/$/WORD/ FILE",
		"rm -rf FILE; mkdir -p $(dirname FILE); seq -f WORD%g 9 >FILE", "rm -rf FILE", "git mv FILE moved", "chmod +x FILE",
		"rm -rf FILE; ln -s WORD FILE",
	) + pick(w, "", "", "; git add -Af FILE", "; git add -N FILE")))
}

func (w *wanderer) request() plan.Request {
	target := pick(w, "main", "one", "two", "HEAD~1")
	switch action := pick[plan.Action](w,
		"merge", "merge", "rebase", "rebase", "cherry_pick", "revert", "checkout", "checkout",
		"reset_hard", "reset_mixed", "reset_soft", "uncommit", "branch_delete",
		"stash_push", "stash_pop", "stash_apply", "commit", "amend", "discard",
	); action {
	case "commit", "amend", "discard", "stash_push":
		req := withAllChanges(action)(w.User)
		paths := workspacetest.Argument[[]git.Path](req, "paths")
		return req.With("paths", slices.DeleteFunc(paths, func(git.Path) bool { return pick(w, false, false, true) }))
	case "stash_pop", "stash_apply":
		return plan.NewRequest(action, nil)
	default:
		return plan.NewRequest(action, plan.Args{"target": target, "mainline": 1})
	}
}

var word = regexp.MustCompile(`word\d+\.`)

// uncommittedWords lists the edits that only the files hold.
func (w *wanderer) uncommittedWords() []string {
	committed := w.Sh("git log -p -m --all --text")
	return slices.DeleteFunc(word.FindAllString(fmt.Sprint(w.Files()), -1), func(found string) bool { return strings.Contains(committed, found) })
}

// operate runs one operation to its end, undoes it and redoes it.
func (w *wanderer) operate() {
	req := w.request()
	before := w.State()
	words := w.uncommittedWords()
	w.T.Log(workspacetest.Describe(req))
	proposed, err := w.Pipeline.Propose(w.T.Context(), plan.FromUser, req)
	if err != nil {
		if code := fault.From(err).Code; code == fault.Unexpected || code == git.ErrFailed {
			w.T.Fatalf("%#v", err)
		}
		w.ExpectState("after a refusal", before, w.State())
		return
	}
	done := w.CheckPlan(proposed)
	keepsAll := len(proposed.Preview.Overwrites) == 0
	for stop := w.Situation().Stop; stop != nil; stop = w.Situation().Stop {
		step := plan.NewRequest("continue", nil)
		if len(stop.Conflicts) > 0 {
			step = workspacetest.Resolve(stop.Conflicts[0], pick(w, resolve.TakeOurs, resolve.TakeTheirs))
			keepsAll = keepsAll && stop.Kind != "set_aside" && stop.Kind != "stash"
		}
		if stop.Kind == "rebase" && pick(w, false, false, false, true) {
			step = plan.NewRequest("skip", nil)
		}
		w.T.Log(" ", workspacetest.Describe(step))
		if len(w.CheckRun(step).Preview.Overwrites) > 0 {
			keepsAll = false
		}
	}
	after := w.State()
	for _, edit := range words {
		if keepsAll && !strings.Contains(fmt.Sprint(after), edit) && !strings.Contains(w.Sh("git log -p -m --all --text"), edit) {
			w.T.Fatalf("%s was lost with no warning", edit)
		}
	}

	w.CollectGarbage()
	if _, err := w.Pipeline.Preview(w.T.Context(), plan.FromUser, workspacetest.UndoOf(done)); err != nil {
		w.ExpectError(err, undo.ErrNothingToUndo)
		w.Expect("git rev-parse HEAD", string(done.Preview.Head)) // every conflict was resolved as it was
		w.ExpectState("with nothing to undo", gittest.State{"status": before["git status"]}, gittest.State{"status": after["git status"]})
		return
	}
	undone := w.Do(workspacetest.UndoOf(done))
	w.ExpectState("after the undo", before, w.State())
	w.CollectGarbage()
	w.Do(workspacetest.UndoOf(undone))
	w.ExpectState("after undoing the undo", after, w.State())
}

func TestRandomHistoriesEditsAndOperations(t *testing.T) {
	t.Parallel()
	cases := 4
	if gittest.IsFull() {
		cases = 100
	}
	gittest.CheckWith(t, cases, func(t *testing.T, random *rapid.T) {
		repo := gittest.New(t)
		repo.Sh(`echo '*.log' >.gitignore; mkdir d; for f in a b d/c; do seq -f $f%g 9 >$f; done
			git add -A; git commit -qm Root; git branch one; git branch two`)
		w := &wanderer{User: workspacetest.Open(repo), random: random}
		for n := range 7 {
			w.try("git switch " + pick(w, "main", "one", "two"))
			w.edit()
			w.try(fmt.Sprintf("git add -A; git commit -m 'Commit %d'", n))
		}
		for range 5 {
			for range pick(w, 0, 1, 2, 3) {
				w.edit()
			}
			w.operate()
		}
	})
}
