package workspace_test

import (
	"errors"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/ops"
	"belay/backend/plan"
)

func TestACommitTakesOnlyTheChosenFiles(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "mixed-staging"))
	const others = "git status --porcelain=v2 -uall | grep -v -e unstaged.txt -e new-name.txt -e deep/file.txt"
	before := u.Sh(others)
	u.do(commit("Take three", "unstaged.txt", "new-name.txt", "untracked/deep/file.txt"))
	u.Expect("git show --format= --name-status", "R100\told-name.txt\tnew-name.txt\nM\tunstaged.txt\nA\tuntracked/deep/file.txt")
	u.Expect("git status --porcelain=v2 -uall", before)
}

func TestAGlobLikeNameCommitsOneFile(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "odd-names"))
	u.do(commit("One", "*.txt"))
	u.Expect("git show --format= --name-only", "*.txt")
}

func TestAMessageIsKeptAsTyped(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "noisy-config"))
	const message = "--amend $(date) 中文\n\n# not a comment\n; nor this"
	u.do(commit(message, "notes.txt"))
	u.Expect("git cat-file commit HEAD | sed 1,/^$/d", message)
}

func TestARefusingHookLeavesAllAsItWasAndShowsItsOutput(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "hooks"))
	before := u.State()
	failure := u.approve(u.propose(commit("Unfinished", "notes.txt")), plan.Failed).Result.Error
	if !errors.Is(failure, write.ErrCommitRejected) || !strings.Contains(failure.Detail, "remove FIXME first") {
		t.Errorf("got %#v", failure)
	}
	u.ExpectState("after the hook refused", before, u.State())
	u.expectRefusal(undo, ops.ErrNothingToUndo)

	u.do(commit("Harmless", "README.md"))
	u.Expect("git log -1 --format=%s; git status --porcelain", "[TICKET-1] Harmless\nM  notes.txt")
}

func TestAFormattingHookIsReportedAndUndone(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Hook("pre-commit", "echo formatted >count.txt; git add '*.txt'")
	before := u.State()
	if u.do(commit("Edit", "count.txt")).Result.Deviation == nil {
		t.Error("the result was said to match the preview")
	}
	u.Expect("git show HEAD:count.txt; git status --porcelain", "formatted")
	u.do(undo)
	u.ExpectState("after the undo", before, u.State())
}

func TestACommitIsSigned(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Sh(`git config commit.gpgSign true; git config gpg.format ssh; git config user.signingKey "$PWD/.git/key"`)
	if failure := u.approve(u.propose(commit("No key", "count.txt")), plan.Failed).Result.Error; !errors.Is(failure, git.ErrSigningFailed) {
		t.Errorf("got %#v", failure)
	}
	u.Sh(`ssh-keygen -q -t ed25519 -N '' -f .git/key; echo "test@example.com $(cat .git/key.pub)" >.git/signers`)
	u.do(commit("Signed", "count.txt"))
	u.Expect("git -c gpg.ssh.allowedSignersFile=.git/signers log -1 --format=%G?", "G")
}

func TestASeriesIsOneUndo(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.Write("new.txt", "new\n")
	before := u.State()
	u.do(plan.NewRequest("commit", plan.Args{"commits": []plan.CommitPart{
		{Message: "First", Paths: []git.Path{"new.txt"}}, {Message: "Second", Paths: []git.Path{"count.txt"}},
	}}))
	u.Expect("git log -2 --format=%s --name-only", "Second\n\ncount.txt\nFirst\n\nnew.txt")
	u.do(undo)
	u.ExpectState("after the undo", before, u.State())
}

func TestACommitThatCannotBeMadeSaysWhy(t *testing.T) {
	t.Parallel()
	u := edited(t)
	u.expectRefusal(commit(" \n", "count.txt"), ops.ErrNoMessage)
	u.expectRefusal(commit("No files"), ops.ErrNoFiles)
	u.expectRefusal(commit("Unchanged", "1.txt"), git.ErrNotChanged)
	u.expectRefusal(commit("Outside", "../count.txt"), git.ErrNotChanged)
	u.Sh("git config user.useConfigOnly true; git config --unset user.email")
	u.expectRefusal(commit("Nobody", "count.txt"), git.ErrNoIdentity)
}

func TestAMergeIsCommittedWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	u := open(gittest.Awkward(t, "diverged"))
	u.Sh("git merge -q --no-commit origin/main")
	u.expectRefusal(commit("Half", "theirs.txt"), ops.ErrPartialCommit)
	if err := u.checkRoundTrip(commit("Merge", "notes.txt", "theirs.txt")); err != nil {
		t.Fatal(err)
	}
	u.Expect("git rev-parse HEAD^2", u.Sh("git rev-parse origin/main"))
}

func TestAnAmendWithNoMessageKeepsTheOldOnesBytes(t *testing.T) {
	t.Parallel()
	const stored = "git cat-file commit HEAD | grep -av -e ^tree -e ^committer | od -c"
	for name, test := range map[string]struct{ encoding, message string }{
		"untidy":           {"UTF-8", "  Subject \nsecond line\t\n\n\n# kept\nhard break  \r\n\n"},
		"only a comment":   {"UTF-8", "#123 fix login\n"},
		"no final newline": {"UTF-8", "Subject"},
		"none at all":      {"UTF-8", ""},
		"another encoding": {"ISO-8859-1", "Caf\xe9\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := edited(t)
			u.Write(".git/message", test.message)
			u.Sh("git -c i18n.commitEncoding=" + test.encoding + ` commit -q --allow-empty --allow-empty-message --cleanup=verbatim -F .git/message
				git config commit.cleanup strip; git config i18n.commitEncoding GBK`)
			before := u.Sh(stored)
			u.checkRun(u.propose(plan.NewRequest("amend", plan.Args{"paths": []git.Path{"count.txt"}})))
			u.Expect(stored, before)
			u.Expect("git show --format= --name-only", "count.txt")
		})
	}
}

func TestCommitHooksGetWhatGitGivesThemInATerminal(t *testing.T) {
	t.Parallel()
	// Ids and the index's file differ between any two runs.
	const record = `{ echo "== ${0##*/} $*; editor $GIT_EDITOR; author $GIT_AUTHOR_NAME; prefix $GIT_PREFIX"
		sed 's/[0-9a-f]\{40,\}/ID/g'; git diff --cached --name-status; ls -d .git
		case $0 in *-msg) cat "$1";; esac; } >>.git/seen`
	const message = "  Subject \n\n\n# body\n"
	chosen := []git.Path{"count.txt"}
	for command, req := range map[string]plan.Request{
		"git commit -qm '" + message + "' count.txt":           plan.NewRequest("commit", plan.Args{"message": message, "paths": chosen}),
		"git commit -q --amend -m '" + message + "' count.txt": plan.NewRequest("amend", plan.Args{"message": message, "paths": chosen}),
		"git commit -q --amend --no-edit count.txt":            plan.NewRequest("amend", plan.Args{"paths": chosen}),
	} {
		terminal, belay := edited(t), edited(t)
		for _, u := range []user{terminal, belay} {
			for _, hook := range []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-rewrite"} {
				u.Hook(hook, record)
			}
		}
		terminal.Sh(command)
		belay.do(req)
		const seen = "cat .git/seen; git log -1 --format=%B"
		belay.Expect(seen, terminal.Sh(seen))
	}
}
