package recovery_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

// In these scripts, $new is a word that no file has had, $file any file and $branch any other branch.
// One that cannot run just now changes nothing.
var (
	everydayWork = []string{
		`echo $new >>"$file"`,
		`sed -i "1i $new" "$file"`,
		`echo $new >$new.txt`,
		`mkdir -p src; echo $new >src/$new.go`,
		`echo $new >>.env`,
		`mkdir -p notes; echo $new >>notes/todo.md`,
		`echo $new >>"$file"; git add "$file"`,
		`git add -A`,
		`git reset -q`,
		`git add -A; git commit -qm $new`,
		`git commit -qm $new`,
		`echo $new >>"$file"; git add -A; git commit -q --amend -m $new`,
		`git mv "$file" $new.txt`,
		`chmod +x "$file"`,
		`git diff --quiet HEAD -- "$file" && git rm -q "$file"`,
		`git stash -qu`,
		`[ -z "$(git status -s)" ] && git diff --quiet HEAD stash^ && git stash pop -q --index`,
		`git switch -qc $new`,
		`[ -z "$(git status -s)" ] && git switch -q $branch`,
		`[ -z "$(git status -s)" ] && { git merge -q --squash $branch && git commit -qm $new && git branch -qD $branch || git reset -q --hard; }`,
		`[ -z "$(git status -s)" ] && { git rebase -q $branch || git rebase --abort; }`,
		`mkdir -p node_modules; echo generated $RANDOM >node_modules/index.js; git gc -q --prune=now`,
	}
	destruction = []string{
		`git reset -q --hard`,
		`git reset -q --hard HEAD~`,
		`git checkout -q -- .`,
		`git restore --staged --worktree "$file"`,
		`git clean -qfd`,
		`git clean -qfdx`,
		`git reset -q --hard; git clean -qfdx`,
		`rm "$file"`,
		`: >"$file"`,
		`rm -rf src notes`,
		`git stash drop -q`,
		`git stash clear`,
		`git branch -qD $branch`,
	}
	deletions = []string{"rm -rf project", "rm -rf project/.git", "rm -rf project/* project/.[a-z]*"}
)

// The model. Each piece of work is a word of its own, so listWords finds all that are left: in a
// file, the index, a stash or a branch's history. listNames finds the files' names in those places.
const (
	listCommits = "git rev-list --branches"
	listWords   = `set +e; { grep -rhs --exclude-dir=.git word .; git grep -h --cached word
		git grep -h word $(git rev-list --branches $(git stash list --format=%H)); true; }`
	listNames = `{ git ls-files --cached --others
		for commit in $(git rev-list --branches $(git stash list --format=%H)); do git ls-tree -r --name-only $commit; done; } | grep word || true`
)

type tally struct {
	sync.Mutex
	steps, losses, revivals, missed, falseNotices int
}

func TestEveryLossIsNoticedAndComesBackExactly(t *testing.T) {
	t.Parallel()
	seeds := 3
	if gittest.IsFull() {
		seeds = 32
	}
	var all tally
	t.Cleanup(func() {
		t.Logf("%d steps, %d losses and %d deleted projects: %d notices were missed, and %d were false",
			all.steps, all.losses, all.revivals, all.missed, all.falseNotices)
	})
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			u := workspacetest.OpenMirrored(workspacetest.Project(gittest.WithCommits(t, 3)))
			p := &player{User: u, pick: rand.New(rand.NewPCG(uint64(seed), 0)).IntN, all: &all}
			p.LossesAfter(`mkdir -p .git/info; printf '.env\nnotes\nnode_modules\n' >.git/info/exclude`)
			for range 30 {
				switch roll := p.pick(20); {
				case roll < 13:
					p.play(everydayWork, listWords)
				case roll < 19:
					p.destroy()
				default:
					p.deleteProject()
				}
			}
		})
	}
}

type player struct {
	workspacetest.User
	pick   func(count int) int
	all    *tally
	played []string
}

func (p *player) count(what *int) {
	p.all.Lock()
	defer p.all.Unlock()
	*what++
}

func (p *player) fail(count *int, what string) {
	p.count(count)
	p.T.Fatalf("%s, after:\n%s", what, strings.Join(p.played, "\n"))
}

// run runs one of some scripts, and saves a point.
func (p *player) run(scripts []string) {
	choose := func(list string) string {
		names := append(strings.Fields(p.Sh(list)), "none")
		return names[p.pick(max(1, len(names)-1))]
	}
	file := choose("git ls-files --cached --others --exclude-standard | sort -u | while read name; do [ ! -f $name ] || echo $name; done")
	branch := choose("git branch --format='%(if)%(HEAD)%(then)%(else)%(refname:short)%(end)'")
	script := fmt.Sprintf("new=word%d file=%s branch=%s; %s", len(p.played), file, branch, scripts[p.pick(len(scripts))])
	p.played = append(p.played, script)
	p.count(&p.all.steps)
	p.Attempt(script)
	gittest.Must(p.Space.Points.SaveAutomatically(p.T.Context()))
}

// exact is all that must come back. Dependency folders are not saved.
func (p *player) exact() gittest.State {
	p.Sh("rm -rf node_modules; find . -name .git -prune -o -type d -empty -print0 | xargs -0r rmdir")
	return workspacetest.WithoutOrigHead(p.State())
}

// notIn returns the words that a script had listed, and no longer does.
func (p *player) notIn(script, listed string) []string {
	left := strings.Fields(p.Sh(script))
	return slices.DeleteFunc(strings.Fields(listed), func(word string) bool { return slices.Contains(left, word) })
}

// play expects a notice if listWork has lost a word, and allows one if only a new name has gone.
// It reports whether there was one, and brings the loss back.
func (p *player) play(scripts []string, listWork string) (wasNoticed bool) {
	work, names := p.Sh(listWork), p.Sh(listNames)
	p.run(scripts)
	lost := p.notIn(listWork, work)

	losses := p.Losses()
	switch {
	case len(losses) == 0 && len(lost) > 0:
		p.fail(&p.all.missed, fmt.Sprint("no notice of ", lost))
	case len(losses) == 0:
		return false
	case len(lost) == 0 && len(p.notIn(listNames, names)) == 0:
		p.fail(&p.all.falseNotices, "a false notice: "+losses[0].Label)
	}
	p.count(&p.all.losses)
	p.CollectGarbage()
	for _, loss := range losses {
		p.Do(workspacetest.Recover(loss.ID))
	}
	if stillLost := p.notIn(listWork, work); len(stillLost) > 0 {
		p.T.Fatalf("%s did not come back, after:\n%s", stillLost, strings.Join(p.played, "\n"))
	}
	return true
}

func (p *player) destroy() {
	before := p.exact()
	if p.play(destruction, listWords+"; "+listCommits) {
		p.ExpectState("after:\n"+strings.Join(p.played, "\n")+"\nand bringing it back", before, p.exact())
	}
}

func (p *player) deleteProject() {
	before := p.exact()
	gittest.Must(p.Space.Points.SaveAutomatically(p.T.Context()))
	script := deletions[p.pick(len(deletions))]
	p.played = append(p.played, script)
	p.count(&p.all.steps)
	p.Around(script)
	if len(p.Projects().Missing()) != 1 {
		p.fail(&p.all.missed, "the project is not said to be missing")
	}
	p.count(&p.all.revivals)
	p.Revive()
	p.ExpectState("after:\n"+strings.Join(p.played, "\n")+"\nand reviving it", before, p.exact())
}
