package workspacetest

import (
	"testing"

	"belay/backend/git/gittest"
)

// Edited opens three commits, with an uncommitted edit to count.txt.
func Edited(t *testing.T) User {
	t.Helper()
	repo := gittest.WithCommits(t, 3)
	repo.Write("count.txt", "edit\n")
	return Open(repo)
}

// Stacked opens a pushed commit "one", and on it "two" and "three", which edit the one
// line of its file f. "four" and "five" each add a file.
func Stacked(t *testing.T) User {
	t.Helper()
	u := Open(gittest.New(t))
	u.Sh(`for name in one two three; do echo $name >f; git add f; git commit -qm $name --author="$name <a@example.com>"; done
		for name in four five; do echo $name >$name; git add $name; git commit -qm $name --author="$name <a@example.com>"; done
		git update-ref refs/remotes/origin/main HEAD~4`)
	return u
}

// Conflicting opens a branch that conflicts with origin/main in notes.txt, with every
// kind of uncommitted work and an older stash.
func Conflicting(t *testing.T) User {
	t.Helper()
	repo := gittest.Awkward(t, "diverged-conflict")
	repo.Sh(`echo old >>README.md; git stash -q
		echo staged >>README.md; echo secret >private; chmod 600 private; git add README.md private; echo unstaged >>README.md
		rm src/app.txt; echo intent >intent.txt; git add -N intent.txt; echo loose >loose.txt`)
	return Open(repo)
}

// ShowUncommitted is a script that prints all the uncommitted work of [Conflicting].
const ShowUncommitted = "git status --porcelain -uall; git diff; git diff --cached; git stash list; ls -l private | cut -c1-10"

// MakeWorkToLose is a script that adds every kind of work that git can lose to a
// repository of [gittest.WithCommits].
const MakeWorkToLose = `git switch -qc topic; echo topic >topic.txt; git add -A; git commit -qm Topic; git switch -q main
	echo four >4.txt; git add -A; git commit -qm Four
	git config branch.topic.description Kept
	echo older >1.txt; git stash -q; echo newer >1.txt; git stash -q
	echo staged >2.txt; git add 2.txt; echo unstaged >>2.txt
	echo added >added.txt; git add added.txt
	mkdir notes; printf 'untracked\r\n\xff' >notes/todo; chmod 700 notes/todo; ln -s notes/todo link`

// Team returns the user's clone and a colleague's, with their origin in ../origin.git.
func Team(t *testing.T) (mine, theirs gittest.Repo) {
	t.Helper()
	seed := gittest.WithCommits(t, 2)
	seed.Sh(`git clone -q --bare . origin.git
		for clone in mine theirs; do
			git clone -q origin.git $clone -c maintenance.auto=false -c user.name='Test User' -c user.email=test@example.com
		done`)
	return seed.At("mine"), seed.At("theirs")
}

// AddSubmodules publishes a commit from a clone of [Team], with a submodule for each
// word of names. The server has each at NAME.git, unless the name is "absent".
func AddSubmodules(mine gittest.Repo, names string) {
	mine.T.Helper()
	mine.Sh(`for name in ` + names + `; do
			[ $name = absent ] || git clone -q --bare ../origin.git ../$name.git
			git config -f .gitmodules submodule.$name.path $name
			git config -f .gitmodules submodule.$name.url ../$name.git
			git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),$name; mkdir $name
		done
		git add .gitmodules; git commit -qm Submodules; git push -q`)
}

// MakeStack is a script that stacks the branches model, api and ui on main, and stays on the last.
// Each has two commits, such as "api1" and "api2", which add the files of those names.
const MakeStack = `for name in model api ui; do
		git switch -qc $name
		for n in 1 2; do echo $name$n >$name$n; git add $name$n; git commit -qm $name$n --author='Ada <ada@example.com>'; done
	done; `

// ShowStack is a script that prints each commit of that stack, with its branches.
const ShowStack = "git log --topo-order --format='%s%d' --decorate-refs=refs/heads main..ui | tr '\\n' ' '"
