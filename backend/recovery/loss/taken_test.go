package loss_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

// editingBesideOthers has an edit to a file that an old unpushed commit changed, and
// that a colleague and another worktree have changed too. Their commits are dated after
// any point that the test saves.
func editingBesideOthers(t *testing.T) workspacetest.User {
	t.Helper()
	u := workspacetest.Open(gittest.New(t))
	u.Sh(`seq 9 >a.txt; git add -A; git commit -qm First; git clone -q . .git/theirs; git remote add origin .git/theirs
		git worktree add -q .git/beside; git -C .git/beside branch -m beside
		sed -i s/5/unpushed/ a.txt; git commit -qam Unpushed --date 2001-01-01T00:00:00Z
		(cd .git/theirs; sed -i s/9/theirs/ a.txt; git config receive.denyCurrentBranch ignore
			GIT_COMMITTER_DATE=2090-01-01T00:00:00Z git -c user.name=T -c user.email=t@example.com commit -qam Theirs)
		sed -i s/1/mine/ a.txt`)
	return u
}

func TestAnEditIsLostEvenIfSomeoneElsesCommitChangedItsFile(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"git fetch -q; git reset -q --hard origin/main",
		"git fetch -q .git/theirs; git reset -q --hard FETCH_HEAD",
		"git fetch -q; git checkout -qf origin/main",
		"git checkout -q -- .; git pull -q --rebase origin main",
		"git checkout -q -- .; git pull -q --no-rebase origin main",
		"sed -i s/9/beside/ .git/beside/a.txt; GIT_COMMITTER_DATE=2090-01-01T00:00:00Z git -C .git/beside commit -qam Beside; git reset -q --hard beside",
		"sed -i s/9/beside/ .git/beside/a.txt; git -C .git/beside stash -q; git checkout -q -- .",
		"git commit -qam Mine; git reset -q --hard HEAD~",
		"git commit -qam Mine; git reset -q --hard HEAD~; git pull -q --rebase origin main",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			u := editingBesideOthers(t)
			losses := u.LossesAfter(command)
			if len(losses) != 1 || !slices.Equal(losses[0].Loss.Files, []git.Path{"a.txt"}) {
				t.Fatalf("got %+v", losses)
			}
			u.Do(workspacetest.Recover(losses[0].ID))
			u.Expect("head -1 a.txt; git status -s", "mine\n M a.txt")
		})
	}
}

func TestAnEditThatWentIntoTheUsersOwnCommitOrStashIsNoLoss(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"git commit -qam Mine; git tag v1",
		"git commit -qam Mine; git branch copy",
		"git commit -qam Mine; git push -q origin main:topic",
		"git commit -qam Mine; git pull -q --rebase origin main; git push -q origin main",
		"git commit -qam Mine; git switch -q --detach HEAD~",
		"git commit -qa --amend -m Mine; git push -q origin main:topic",
		"git switch -qc topic; git commit -qam Mine; git switch -q main",
		"git switch -q --detach; git commit -qam Mine",
		"git commit -qa --fixup HEAD; git rebase -qi --autosquash HEAD~2",
		"git stash -q",
		"git stash -qm Named",
		"git stash -q; git pull -q --rebase origin main",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			// The file is edited again first, so that git never has the saved text.
			if losses := editingBesideOthers(t).LossesAfter("sed -i s/2/again/ a.txt; " + command); len(losses) > 0 {
				t.Errorf("%s: %+v", losses[0].Label, losses[0].Loss)
			}
		})
	}
}

func TestGoingBackToAnOldCommitOfTheUsersOwnLosesEdits(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`echo old >1.txt; GIT_COMMITTER_DATE=2001-01-01T00:00:00Z git commit -qam Old; git reset -q --hard HEAD~; echo mine >1.txt`)
	if losses := u.LossesAfter("git reset -q --hard HEAD@{1}"); len(losses) != 1 || !slices.Equal(losses[0].Loss.Files, []git.Path{"1.txt"}) {
		t.Errorf("got %+v", losses)
	}
}

func TestAResolutionThatWasEditedAgainAndCommittedIsNoLoss(t *testing.T) {
	t.Parallel()
	for _, operation := range []string{"merge", "rebase", "cherry-pick"} {
		t.Run(operation, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Open(gittest.WithCommits(t, 1))
			u.Sh(`git switch -qc topic; echo theirs >1.txt; git commit -qam Theirs; git switch -q main; echo ours >1.txt; git commit -qam Ours
				! git ` + operation + ` topic; echo draft >1.txt`)
			if losses := u.LossesAfter("echo final >1.txt; git add 1.txt; git " + operation + " --continue"); len(losses) > 0 {
				t.Errorf("%s: %+v", losses[0].Label, losses[0].Loss)
			}
		})
	}
}

func TestWithNoReflogOrNoCommitALossIsStillNoticed(t *testing.T) {
	t.Parallel()
	for _, start := range []string{"git config core.logAllRefUpdates false; rm -rf .git/logs", "git switch -q --orphan empty"} {
		u := workspacetest.Open(gittest.WithCommits(t, 1))
		u.Sh(start + "; echo mine >new.txt")
		if losses := u.LossesAfter("git clean -qf"); len(losses) != 1 {
			t.Errorf("%s: got %+v", start, losses)
		}
	}
}
