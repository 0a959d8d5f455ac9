package resolve_test

import (
	"maps"
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/view/conflict"
	"belay/backend/workspace/workspacetest"
)

func reopen(path git.Path) plan.Request { return plan.NewRequest("unresolve", plan.Args{"path": path}) }

func expectListed(u workspacetest.User, want ...conflict.Entry) {
	u.T.Helper()
	got := gittest.Must(conflict.List(u.T.Context(), u.Space.Repo, gittest.Must(u.Space.AppliedConflicts(u.T.Context()))))
	if !slices.Equal(got, want) {
		u.T.Errorf("got %+v, want %+v", got, want)
	}
}

// withSides is on main, which has diverged from the branch other.
func withSides(t *testing.T, base, ours, theirs string) workspacetest.User {
	t.Helper()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`save() { git add -A; git commit -q --allow-empty -m $1; }
		` + base + "\nsave Base; git switch -qc other\n" + theirs + "\nsave Theirs; git switch -q main\n" + ours + "\nsave Ours")
	return u
}

func TestAFileThatClashesWithAFolderIsResolvedUnderItsOwnName(t *testing.T) {
	t.Parallel()
	const file, folder = "echo file >a~b", "mkdir a~b; echo inner >a~b/inner"
	for name, test := range map[string]struct {
		ours, theirs string
		action       plan.Action
		take         resolve.Take
		want         string
	}{
		"our file":           {file, folder, "merge", resolve.TakeOurs, "a~b"},
		"their file":         {folder, file, "merge", resolve.TakeTheirs, "a~b"},
		"our folder":         {folder, file, "merge", resolve.TakeOurs, "a~b/inner"},
		"the file of a pick": {folder, file, "cherry_pick", resolve.TakeTheirs, "a~b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := withSides(t, "", test.ours, test.theirs)
			before := u.State()
			u.Approve(u.Propose(plan.NewRequest(test.action, plan.Args{"target": "other"})), plan.NeedsAttention)
			path := u.Situation().Stop.Conflicts[0]
			expectListed(u, conflict.Entry{Path: path, Clash: "a~b"})

			proposed, keepsFile := u.Propose(workspacetest.Resolve(path, test.take)), test.want == "a~b"
			if workspacetest.HasWarning(proposed.Preview, "note.folder_replaced") != keepsFile {
				t.Errorf("got the notes %v", proposed.Preview.Notes)
			}
			u.CheckPlan(proposed)
			if keepsFile {
				u.ExpectRefusal(reopen(path), resolve.ErrNotResolved)
			}
			u.CheckRun(plan.NewRequest("continue", nil))
			u.Expect("git ls-files 'a*'; git status -s", test.want)
			u.Undo()
			u.ExpectState("after the undo", before, u.State())
		})
	}
}

func TestReplacingAFolderNamesTheWorkInIt(t *testing.T) {
	t.Parallel()
	u := withSides(t, "", "mkdir thing; touch thing/clean thing/edited", "echo file >thing")
	u.Sh("! git merge -q other; echo work | tee thing/edited >thing/loose")
	before := u.State()
	proposed := u.Propose(workspacetest.Resolve("thing~other", resolve.TakeTheirs))
	if !slices.Equal(proposed.Preview.Overwrites, []git.Path{"thing/edited", "thing/loose"}) {
		t.Errorf("got %v", proposed.Preview.Overwrites)
	}
	if !slices.Contains(proposed.Preview.Files, git.FileChange{Path: "thing/clean", Kind: git.Deleted}) {
		t.Errorf("got %v", proposed.Preview.Files)
	}
	u.CheckPlan(proposed)
	u.Expect("cat thing", "file")
	u.CheckRun(plan.NewRequest("undo", nil))
	u.ExpectState("after the undo", before, u.State())
}

func TestARealNameWithATildeIsNoClash(t *testing.T) {
	t.Parallel()
	u := withSides(t, "mkdir a; touch a/inner; echo base >a~old", "rm a~old", "echo theirs >a~old")
	u.Sh("! git merge -q other")
	expectListed(u, conflict.Entry{Path: "a~old"})
}

func TestAStashedFileThatReplacesAFolderStaysUncommitted(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo file >thing; git stash -qu; mkdir thing; touch thing/inner; git add -A; git commit -qm Folder")
	u.Approve(u.Propose(plan.NewRequest("stash_apply", nil)), plan.NeedsAttention)
	u.CheckRun(workspacetest.Resolve(u.Situation().Stop.Conflicts[0], resolve.TakeTheirs))
	u.Expect("git diff --cached --name-only; git ls-files -d; git ls-files -o; cat thing", "thing/inner\nthing\nfile")
}

func TestAHugeConflictCanOnlyBeTakenWhole(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`git switch -qc topic; seq 800000 >1.txt; git commit -qam Huge; git switch -q main; echo small >1.txt; git commit -qam Small
		! git merge -q topic`)
	if file := gittest.Must(conflict.Read(t.Context(), u.Space.Repo, "1.txt", "")); file.Kind != conflict.TooLarge {
		t.Errorf("got %s", file.Kind)
	}
}

func TestAFileOfNothingButMarkersCanOnlyBeTakenWhole(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`git switch -qc topic; seq -f '<<<<<<< %g' 200000 >1.txt; git commit -qam Markers; git switch -q main
		echo small >1.txt; git commit -qam Small; ! git merge -q topic`)
	if file := gittest.Must(conflict.Read(t.Context(), u.Space.Repo, "1.txt", "")); file.Kind != conflict.TooLarge {
		t.Errorf("got %s", file.Kind)
	}
}

func TestEveryKindOfConflictFromATerminalCanBeResolved(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "mid-merge"))
	before := u.State()
	stop := u.Situation().Stop
	if stop.Ours.Name != "main" || stop.Theirs.Name != "other" || stop.Theirs.Subject != "Change everything on other" {
		t.Errorf("got %+v", stop)
	}
	kinds := map[git.Path]conflict.Kind{}
	for _, path := range stop.Conflicts {
		kinds[path] = gittest.Must(conflict.Read(t.Context(), u.Space.Repo, path, "")).Kind
		u.CheckRun(workspacetest.Resolve(path, resolve.TakeTheirs))
	}
	if !maps.Equal(kinds, map[git.Path]conflict.Kind{
		"notes.txt": conflict.Text, "both-added.txt": conflict.Text, "image.bin": conflict.Binary,
		"deleted-by-us.txt": conflict.OneSided, "deleted-by-them.txt": conflict.OneSided,
		"renamed.txt": conflict.OneSided, "renamed-by-main.txt": conflict.OneSided, "renamed-by-other.txt": conflict.OneSided,
	}) {
		t.Errorf("got %v", kinds)
	}
	u.CheckRun(plan.NewRequest("continue", nil))
	u.Expect("git status --porcelain; git diff --name-only other HEAD", "src/app.txt")
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestLinksAndSubmodulesAreResolvedByTakingASide(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 3)
	repo.Sh(`point() { ln -sfn $1 link; git add link; git update-index --add --cacheinfo 160000,$(git rev-parse $1),lib; git commit -qm $1; }
		git tag one HEAD~2; git tag two HEAD~1; git tag three; mkdir lib
		point one; git switch -qc other; point two; git switch -q main; point three`)
	u := workspacetest.Open(repo)
	u.CheckRun(plan.NewRequest("merge", plan.Args{"target": "other"}))
	for path, want := range map[git.Path]conflict.Kind{"link": conflict.Link, "lib": conflict.Submodule} {
		if file := gittest.Must(conflict.Read(t.Context(), u.Space.Repo, path, "")); file.Kind != want || file.Theirs.Text == "" {
			t.Errorf("got %+v", file)
		}
		u.CheckRun(workspacetest.Resolve(path, resolve.TakeTheirs))
	}
	u.CheckRun(plan.NewRequest("continue", nil))
	u.Expect("readlink link; git diff other HEAD", "two")
}

func TestAnEditedResultIsRefusedIfTheFileChangedMeanwhile(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "mid-rebase"))
	seen := gittest.Must(conflict.Read(t.Context(), u.Space.Repo, "notes.txt", "")).Seen
	req := plan.NewRequest("resolve", plan.Args{
		"path":       "notes.txt",
		"resolution": resolve.Resolution{Take: resolve.TakeText, Text: "mine\n", Seen: seen},
	})
	u.Sh("cp notes.txt .git/was; echo from an editor >>notes.txt")
	u.ExpectRefusal(req, conflict.ErrEdited)
	u.Sh("cp .git/was notes.txt")
	if gittest.Must(u.Pipeline.Perform(t.Context(), workspacetest.Resolve("notes.txt", resolve.TakeFile))).Status != plan.AwaitingApproval {
		t.Error("a file with markers was staged with no warning")
	}
	u.CheckRun(req)
	u.Expect("git show :notes.txt", "mine")
}
