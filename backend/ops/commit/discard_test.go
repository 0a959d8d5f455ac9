package commit_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/commit"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestDiscardTouchesOnlyTheNamedFiles(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`set -- '[id].tsx' i.tsx '*.json' foo.json; echo one | tee "$@"; git add -A; git commit -qm One; echo two | tee "$@" new`)
	u := workspacetest.Open(repo)
	u.ExpectRefusal(plan.NewRequest("discard", nil), commit.ErrNoFiles)
	done := u.Do(plan.NewRequest("discard", plan.Args{"paths": []git.Path{"[id].tsx", "*.json", "new"}}))
	u.ExpectPaths("listed apart", done.Preview.Untracked, "new")
	u.Expect("git status --porcelain", " M foo.json\n M i.tsx")
	u.Undo()
	u.Expect("cat new", "two")
}
