package commit_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestIgnoringMatchesExactlyWhatWasNamed(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`printf 'old\r\nlast' >.gitignore; git add -A; git commit -qm Rules; mkdir sub out
		touch '[id].tsx' i.tsx '#a ' '!b' sub/'!b' sub/x.log out/a last`)
	before := u.State()
	u.Do(plan.NewRequest("ignore", plan.Args{"paths": []git.Path{"[id].tsx", "#a ", "!b", "out"}, "name": ".log"}))
	u.Expect("git status -s -uall; grep -c $'\\r' .gitignore", " M .gitignore\n?? i.tsx\n?? sub/!b\n7")
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}
