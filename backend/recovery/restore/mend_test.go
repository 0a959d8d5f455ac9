package restore_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

const objectFile = `file() { id=$(git rev-parse "$1"); echo .git/objects/${id:0:2}/${id:2}; }; `

func TestADamagedRepositoryIsMendedFromTheStore(t *testing.T) {
	t.Parallel()
	for _, damage := range []string{
		": >.git/index",
		"echo garbage >.git/index",
		"rm -f $(file HEAD)",
		"rm -f $(file HEAD:1.txt) $(file HEAD~^{tree})",
		"rm -rf .git/objects/??",
		": >.git/refs/heads/main",
	} {
		t.Run(damage, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Open(gittest.WithCommits(t, 3))
			u.Sh(workspacetest.MakeWorkToLose + "; git commit -qm Loose")
			before := u.State()
			u.SavePoint("")
			u.ExpectError(u.Pipeline.Diagnose(t.Context()), nil)

			u.Sh(objectFile + damage)
			u.ExpectError(u.Pipeline.Diagnose(t.Context()), recovery.ErrDamaged)
			u.ExpectError(u.Pipeline.Mend(t.Context()), nil)
			u.ExpectState("once mended", before, u.State())
			u.Sh("git fsck --no-dangling")
		})
	}
}

func TestTidyingKeepsWhatADamagedRepositoryHasLost(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("echo old >1.txt; git commit -qam Old; echo new >1.txt; git commit -qam New")
	u.SavePoint("")
	u.Sh(objectFile + "rm -f $(file HEAD~:1.txt)")
	u.ExpectError(u.Space.Points.Upkeep.Tidy(t.Context(), recovery.Retention{Bytes: -1}), recovery.ErrDamaged)
	u.ExpectError(u.Pipeline.Mend(t.Context()), nil)
	u.Expect("git show HEAD~:1.txt", "old")
}

func TestADamagedObjectInTheStoreIsStoredAgain(t *testing.T) {
	t.Parallel()
	for _, damage := range []string{"chmod u+w $saved; truncate -s 9 $saved", "rm -f $saved"} {
		u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 1)))
		// The file is old and large enough for the next save not to read it.
		u.Sh("seq 100000 >work.txt; sleep 2.1")
		u.SavePoint("")
		u.Sh("id=$(git hash-object work.txt); saved=.git/belay/vault.git/objects/${id:0:2}/${id:2}; " + damage + "; echo more >>1.txt")
		point := u.SavePoint("")

		u.Sh("rm work.txt")
		u.Do(workspacetest.Restore(point))
		u.Expect("wc -l <work.txt", "100000")
		u.Around("rm -rf project")
		u.Revive()
		u.Expect("wc -l <work.txt", "100000")
	}
}

func TestMendingKeepsACommitThatNoPointHas(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.SavePoint("")
	u.Sh("echo newer >1.txt; git commit -qam Newer; : >.git/refs/heads/main; : >.git/index")
	u.ExpectError(u.Pipeline.Mend(t.Context()), nil)
	u.Expect("git log -1 --format=%s; git status -s", "Newer")
}
