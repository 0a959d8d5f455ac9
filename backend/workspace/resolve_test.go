package workspace_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/view/conflict"
)

func reopen(path git.Path) plan.Request { return plan.NewRequest("unresolve", plan.Args{"path": path}) }

func (u user) expectListed(want ...conflict.Entry) {
	u.T.Helper()
	got := gittest.Must(conflict.List(u.T.Context(), u.space.Repo, gittest.Must(u.space.Landed(u.T.Context()))))
	if !slices.Equal(got, want) {
		u.T.Errorf("got %+v, want %+v", got, want)
	}
}

// withSides is on main, which has diverged from the branch other.
func withSides(t *testing.T, base, ours, theirs string) user {
	t.Helper()
	u := open(gittest.WithCommits(t, 1))
	u.Sh(`save() { git add -A; git commit -q --allow-empty -m $1; }
		` + base + "\nsave Base; git switch -qc other\n" + theirs + "\nsave Theirs; git switch -q main\n" + ours + "\nsave Ours")
	return u
}

func TestEveryKindOfConflictCanBeReopened(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "mid-merge"))
	const state = "git ls-files -s; git status -s; grep -av '^[<|>]\\{7\\}' notes.txt both-added.txt image.bin deleted-by-*; ls"
	before, paths := u.Sh(state), u.situation().Stop.Conflicts
	for _, path := range paths {
		u.expectRefusal(reopen(path), ops.ErrNotResolved)
		u.checkRun(u.propose(take(path, plan.TakeTheirs)))
	}
	for _, path := range paths {
		proposed := u.propose(reopen(path))
		if !proposed.Preview.IsHarmless() {
			t.Errorf("a side that was taken whole is called work: %+v", proposed.Preview)
		}
		u.checkRun(proposed)
	}
	u.Expect(state, before)
}

func TestReopeningWarnsOfEditsAndIsAStepOfTheOperation(t *testing.T) {
	t.Parallel()
	u := withSides(t, "echo base >f", "echo ours >f", "echo theirs >f; chmod +x f")
	before := u.State()
	u.checkRun(u.propose(plan.NewRequest("merge", plan.Args{"target": "other"})))
	u.Sh("echo by hand >f; git add f")
	u.checkRun(u.propose(plan.NewRequest("abort", nil)))
	u.expectListed()
	u.checkRun(u.propose(undo))
	u.expectListed(conflict.Entry{Path: "f", Resolved: true})

	proposed := u.propose(reopen("f"))
	if !slices.Equal(proposed.Preview.Overwrites, []git.Path{"f"}) {
		t.Errorf("got %+v", proposed.Preview)
	}
	u.checkRun(proposed)
	u.Expect("cut -c1-7 f; test -x f", "<<<<<<<\nours\n=======\ntheirs\n>>>>>>>")
	u.checkRun(u.propose(take("f", plan.TakeOurs)))
	u.checkRun(u.propose(plan.NewRequest("continue", nil)))
	u.expectRefusal(reopen("f"), ops.ErrNotResolved)
	u.do(undo)
	u.ExpectState("after the undo", before, u.State())
}

func TestAConflictOfAnEarlierCommitCannotBeReopened(t *testing.T) {
	t.Parallel()
	u := withSides(t, "", "echo ours >f; save First; echo ours >g", "echo theirs | tee f >g")
	u.checkRun(u.propose(plan.NewRequest("rebase", plan.Args{"target": "other"})))
	u.checkRun(u.propose(take("f", plan.TakeOurs)))
	u.checkRun(u.propose(plan.NewRequest("continue", nil)))
	u.expectListed(conflict.Entry{Path: "g"})
	u.expectRefusal(reopen("f"), ops.ErrNotResolved)
}

func TestAConflictWithAStashIsReopenedAndStaysUncommitted(t *testing.T) {
	t.Parallel()
	u := withSides(t, "echo base | tee f g >old", "echo ours >old", "echo theirs >old")
	u.Sh(`! git merge -q other; git checkout -q --ours old; git commit -qam Merged
		echo stashed | tee f >g; git add f g; git stash -q; echo later | tee f >g; git commit -qam Later`)
	u.checkRun(u.propose(plan.NewRequest("stash_apply", nil)))
	u.checkRun(u.propose(take("f", plan.TakeOurs)))
	u.expectListed(conflict.Entry{Path: "f", Resolved: true}, conflict.Entry{Path: "g"})
	u.checkRun(u.propose(reopen("f")))
	u.checkRun(u.propose(take("f", plan.TakeTheirs)))
	u.checkRun(u.propose(take("g", plan.TakeOurs)))
	u.Expect("git status -s; cat f", " M f\nstashed")
}

func TestAFileThatClashesWithAFolderIsResolvedUnderItsOwnName(t *testing.T) {
	t.Parallel()
	const file, folder = "echo file >a~b", "mkdir a~b; echo inner >a~b/inner"
	for name, test := range map[string]struct {
		ours, theirs string
		action       plan.Action
		take         plan.Take
		want         string
	}{
		"our file":           {file, folder, "merge", plan.TakeOurs, "a~b"},
		"their file":         {folder, file, "merge", plan.TakeTheirs, "a~b"},
		"our folder":         {folder, file, "merge", plan.TakeOurs, "a~b/inner"},
		"the file of a pick": {folder, file, "cherry_pick", plan.TakeTheirs, "a~b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := withSides(t, "", test.ours, test.theirs)
			before := u.State()
			u.approve(u.propose(plan.NewRequest(test.action, plan.Args{"target": "other"})), plan.NeedsAttention)
			path := u.situation().Stop.Conflicts[0]
			u.expectListed(conflict.Entry{Path: path, Clash: "a~b"})

			proposed, keepsFile := u.propose(take(path, test.take)), test.want == "a~b"
			if warns(proposed, "note.folder_replaced") != keepsFile {
				t.Errorf("got the notes %v", proposed.Preview.Notes)
			}
			u.checkRun(proposed)
			if keepsFile {
				u.expectRefusal(reopen(path), ops.ErrNotResolved)
			}
			u.checkRun(u.propose(plan.NewRequest("continue", nil)))
			u.Expect("git ls-files 'a*'; git status -s", test.want)
			u.do(undo)
			u.ExpectState("after the undo", before, u.State())
		})
	}
}

func TestReplacingAFolderNamesTheWorkInIt(t *testing.T) {
	t.Parallel()
	u := withSides(t, "", "mkdir thing; touch thing/clean thing/edited", "echo file >thing")
	u.Sh("! git merge -q other; echo work | tee thing/edited >thing/loose")
	before := u.State()
	proposed := u.propose(take("thing~other", plan.TakeTheirs))
	if !slices.Equal(proposed.Preview.Overwrites, []git.Path{"thing/edited", "thing/loose"}) {
		t.Errorf("got %v", proposed.Preview.Overwrites)
	}
	if !slices.Contains(proposed.Preview.Files, git.FileChange{Path: "thing/clean", Kind: git.Deleted}) {
		t.Errorf("got %v", proposed.Preview.Files)
	}
	u.checkRun(proposed)
	u.Expect("cat thing", "file")
	u.checkRun(u.propose(undo))
	u.ExpectState("after the undo", before, u.State())
}

func TestARealNameWithATildeIsNoClash(t *testing.T) {
	t.Parallel()
	u := withSides(t, "mkdir a; touch a/inner; echo base >a~old", "rm a~old", "echo theirs >a~old")
	u.Sh("! git merge -q other")
	u.expectListed(conflict.Entry{Path: "a~old"})
}

func TestAStashedFileThatReplacesAFolderStaysUncommitted(t *testing.T) {
	t.Parallel()
	u := open(gittest.WithCommits(t, 1))
	u.Sh("echo file >thing; git stash -qu; mkdir thing; touch thing/inner; git add -A; git commit -qm Folder")
	u.approve(u.propose(plan.NewRequest("stash_apply", nil)), plan.NeedsAttention)
	u.checkRun(u.propose(take(u.situation().Stop.Conflicts[0], plan.TakeTheirs)))
	u.Expect("git diff --cached --name-only; git ls-files -d; git ls-files -o; cat thing", "thing/inner\nthing\nfile")
}
