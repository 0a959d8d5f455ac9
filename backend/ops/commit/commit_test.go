package commit_test

import (
	"errors"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/commit"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestACommitTakesOnlyTheChosenFiles(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "mixed-staging"))
	const others = "git status --porcelain=v2 -uall | grep -v -e unstaged.txt -e new-name.txt -e deep/file.txt"
	before := u.Sh(others)
	u.Do(workspacetest.Commit("Take three", "unstaged.txt", "new-name.txt", "untracked/deep/file.txt"))
	u.Expect("git show --format= --name-status", "R100\told-name.txt\tnew-name.txt\nM\tunstaged.txt\nA\tuntracked/deep/file.txt")
	u.Expect("git status --porcelain=v2 -uall", before)
}

func TestAGlobLikeNameCommitsOneFile(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "odd-names"))
	u.Do(workspacetest.Commit("One", "*.txt"))
	u.Expect("git show --format= --name-only", "*.txt")
}

func TestAMessageIsKeptAsTyped(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "noisy-config"))
	const message = "--amend $(date) 中文\n\n# not a comment\n; nor this"
	u.Do(workspacetest.Commit(message, "notes.txt"))
	u.Expect("git cat-file commit HEAD | sed 1,/^$/d", message)
}

func TestACommitIsSigned(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Sh(`git config commit.gpgSign true; git config gpg.format ssh; git config user.signingKey "$PWD/.git/key"`)
	failure := u.Approve(u.Propose(workspacetest.Commit("No key", "count.txt")), plan.Failed).Result.Error
	if !errors.Is(failure, git.ErrSigningFailed) {
		t.Errorf("got %#v", failure)
	}
	u.Sh(`ssh-keygen -q -t ed25519 -N '' -f .git/key; echo "test@example.com $(cat .git/key.pub)" >.git/signers`)
	u.Do(workspacetest.Commit("Signed", "count.txt"))
	u.Expect("git -c gpg.ssh.allowedSignersFile=.git/signers log -1 --format=%G?", "G")
}

func TestASeriesIsOneUndo(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.Write("new.txt", "new\n")
	before := u.State()
	u.Do(plan.NewRequest("commit", plan.Args{"commits": []plan.CommitPart{
		{Message: "First", Paths: []git.Path{"new.txt"}}, {Message: "Second", Paths: []git.Path{"count.txt"}},
	}}))
	u.Expect("git log -2 --format=%s --name-only", "Second\n\ncount.txt\nFirst\n\nnew.txt")
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestACommitThatCannotBeMadeSaysWhy(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	u.ExpectRefusal(workspacetest.Commit(" \n", "count.txt"), commit.ErrNoMessage)
	u.ExpectRefusal(workspacetest.Commit("No files"), commit.ErrNoFiles)
	u.ExpectRefusal(workspacetest.Commit("Unchanged", "1.txt"), git.ErrNotChanged)
	u.ExpectRefusal(workspacetest.Commit("Outside", "../count.txt"), git.ErrNotChanged)
	u.Sh("git config user.useConfigOnly true; git config --unset user.email")
	u.ExpectRefusal(workspacetest.Commit("Nobody", "count.txt"), git.ErrNoIdentity)
}

func TestAMergeIsCommittedWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "diverged"))
	u.Sh("git merge -q --no-commit origin/main")
	u.ExpectRefusal(workspacetest.Commit("Half", "theirs.txt"), commit.ErrPartialCommit)
	if err := u.CheckRoundTrip(workspacetest.Commit("Merge", "notes.txt", "theirs.txt")); err != nil {
		t.Fatal(err)
	}
	u.Expect("git rev-parse HEAD^2", u.Sh("git rev-parse origin/main"))
}

func TestCommitAllTakesOnlyWhatWasListed(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "noisy-config"))
	var listed []git.Path
	for _, change := range gittest.Must(u.Space.Repo.Status(t.Context())).Changes {
		listed = append(listed, change.Path)
	}
	proposed := u.Propose(workspacetest.Commit("Everything", listed...))
	u.Write("unlisted.txt", "written after the list was read\n")
	u.CheckPlan(proposed)
	u.Expect("git status --porcelain -uall --no-branch", "?? unlisted.txt")
}

func TestASecretIsNamedBeforeItIsCommitted(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.Awkward(t, "secrets"))
	waiting := gittest.Must(u.Pipeline.Perform(t.Context(), workspacetest.Commit("Oops", ".env", "src/client.js")))
	u.ExpectPaths("secrets", waiting.Preview.Secrets, ".env")
	u.ExpectStatus(waiting, plan.AwaitingApproval)
}
