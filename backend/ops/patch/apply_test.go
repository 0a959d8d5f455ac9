package patch_test

import (
	"path/filepath"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/patch"
	"belay/backend/plan"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

// withPatches is on main, with the two commits of topic saved as ../commits.patch and ../plain.diff.
func withPatches(t *testing.T) workspacetest.User {
	t.Helper()
	mine, _ := workspacetest.Team(t)
	mine.Sh(`git switch -qc topic; echo more >>1.txt; printf 'dos\r\n' >dos.txt; git add -A
		git commit -qm '[ui] Édit' -m 'The body.' --author='Zoë <zoe@example.com>' --date='@100000000 +0545'
		git mv 2.txt moved.txt; printf '\0\1' >binary; git add -A; git commit -qm Move
		git diff --binary main >../plain.diff; git switch -q main`)
	u := workspacetest.Open(mine)
	ids := []git.Hash{git.Hash(u.Sh("git rev-parse topic~")), git.Hash(u.Sh("git rev-parse topic"))}
	gittest.Must(u.Space.SavePatch(t.Context(), ids, filepath.Join(u.Dir, "../commits.patch")))
	_, err := u.Space.SavePatch(t.Context(), ids[:1], filepath.Join(u.Dir, "../commits.patch"))
	u.ExpectError(err, workspace.ErrFileExists)
	return u
}

func apply(path git.Path) plan.Request { return patch.Apply.Request(patch.Args{Path: path}) }

func TestSavedCommitsComeBackAsTheyWere(t *testing.T) {
	t.Parallel()
	u := withPatches(t)
	u.Sh("echo mine >>count.txt")
	u.ExpectError(u.CheckRoundTrip(apply("../commits.patch")), nil)
	const show = "git log -2 --date=raw --format='%an %ae %ad %T %B' "
	u.Expect(show+"main", u.Sh(show+"topic"))
	u.Expect("git status -s", " M count.txt")
}

func TestADiffChangesOnlyFilesHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	for name, saved := range map[string]string{
		"as git wrote it": "cp ../plain.diff ../saved",
		"with CRLF":       "sed 's/$/\\r/' ../plain.diff >../saved",
		"by PowerShell":   "sed 's/$/\\r/' ../plain.diff | iconv -t UTF-16 >../saved",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := withPatches(t)
			u.Sh(saved)
			u.ExpectError(u.CheckRoundTrip(apply(` "../saved" `)), nil)
			u.Expect("git diff --cached; git add -A; git write-tree", u.Sh("git rev-parse topic^{tree}"))
		})
	}
}

func TestADiffAppliesOnUncommittedWork(t *testing.T) {
	t.Parallel()
	u := withPatches(t)
	u.Sh("echo mine >>1.txt; git add 1.txt; echo patched >>1.txt; git diff >../next.diff; git checkout -q 1.txt; git reset -q")
	u.CheckRun(apply("../next.diff"))
	u.Expect("cat 1.txt; git status -s", "1\nmine\npatched\n M 1.txt")
}

func TestABadPatchIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	u := withPatches(t)
	u.Sh(`echo hello >../text; : >../empty; git rm -q 2.txt; git commit -qm Gone
		for path in ../out .git/config; do printf -- '--- /dev/null\n+++ b/%s\n@@ -0,0 +1 @@\n+x\n' $path >../$(basename $path).diff; done`)
	for path, want := range map[git.Path]error{
		"../commits.patch": git.ErrDoesNotApply,
		"../plain.diff":    git.ErrDoesNotApply,
		"../text":          git.ErrNotAPatch,
		"../empty":         git.ErrNotAPatch,
		"../out.diff":      patch.ErrOutside,
		"../config.diff":   patch.ErrOutside,
		"../none":          patch.ErrUnreadable,
		"..":               patch.ErrUnreadable,
	} {
		u.ExpectRefusal(apply(path), want)
	}
}
