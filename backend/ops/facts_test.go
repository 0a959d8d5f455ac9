package ops_test

import (
	"reflect"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// withSide is on main, beside a branch with which it conflicts in a.
func withSide(t *testing.T) workspacetest.User {
	u := workspacetest.Edited(t)
	u.Sh(`git reset -q --hard; git clean -qfd; git branch -M main
		git switch -qc side; echo side >a; git add a; git commit -qm Side
		git switch -q main; echo main >a; git add a; git commit -qm Main`)
	return u
}

func TestAPreviewSaysWhichStepsSwitchAndCommit(t *testing.T) {
	t.Parallel()
	u := withSide(t)
	u.Sh("printf 'one\\ntwo\\n' >>a")
	lines := u.PickLines("a", workspacetest.Containing("one"))
	done := u.Do(plan.Request{Steps: []plan.Request{
		plan.NewRequest("checkout", plan.Args{"name": "topic"}),
		workspacetest.CommitLines(lines),
		plan.NewRequest("amend", plan.Args{"message": "Better"}),
	}})

	steps := done.Preview.Steps
	if !done.Preview.Switches || !steps[0].Switches || steps[1].Switches {
		t.Errorf("only the plan and its first step should switch: %+v", done.Preview)
	}
	got := []*plan.Commit{steps[0].Commit, steps[1].Commit, steps[2].Commit}
	want := []*plan.Commit{nil, {InPart: []git.Path{"a"}}, {Amends: true}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the commits are %+v, want %+v", got, want)
	}
	if messages := done.Preview.Messages; len(messages) != 2 || messages[1] != "Better" {
		t.Errorf("the messages are %q", messages)
	}
	if done.Result.StepsRun != 3 || done.Preview.IsComposed || done.Preview.RunsAlone {
		t.Errorf("got %+v", done)
	}
}

func TestAStepThatWaitsHasNotRun(t *testing.T) {
	t.Parallel()
	u := withSide(t)
	stopped := u.Approve(u.Propose(plan.Request{Steps: []plan.Request{
		plan.NewRequest("merge", plan.Args{"target": "side"}),
		plan.NewRequest("tag_create", plan.Args{"name": "v9"}),
	}}), plan.NeedsAttention)
	if stopped.Result.StepsRun != 1 {
		t.Errorf("%d steps ran, want 1", stopped.Result.StepsRun)
	}

	resolved := u.Approve(u.Propose(workspacetest.Resolve("a", resolve.TakeOurs)), plan.NeedsAttention)
	if !resolved.Preview.WithinStop || !resolved.Preview.RunsAlone {
		t.Errorf("resolving is within the stop, and runs alone: %+v", resolved.Preview)
	}
	continuing := gittest.Must(u.Pipeline.Preview(t.Context(), plan.FromUser, plan.NewRequest("continue", nil)))
	if continuing.WithinStop || continuing.Steps[0].WithinStop {
		t.Errorf("continuing is not within the stop: %+v", continuing)
	}
}
