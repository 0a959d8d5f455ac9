package restore_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/workspace/workspacetest"
)

func withIgnoredFiles(t *testing.T) workspacetest.User {
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh(`printf '.env\nnotes\nstate.json\nnode_modules\n' >.gitignore; git add -A; git commit -qm Ignore
		mkdir notes node_modules; echo KEY=1 >.env; echo idea >notes/idea.md; echo {} >state.json; echo x >node_modules/x.js`)
	return u
}

func TestCleanedIgnoredFilesAreNoticedAndComeBack(t *testing.T) {
	t.Parallel()
	u := withIgnoredFiles(t)
	losses := u.LossesAfter("git clean -qfdx")
	if len(losses) != 1 {
		t.Fatalf("got %+v", losses)
	}
	u.ExpectPaths("lost", losses[0].Loss.Files, ".env", "notes/idea.md")
	u.Do(workspacetest.Recover(losses[0].ID))
	u.Expect("cat .env notes/idea.md state.json; ls", "KEY=1\nidea\n{}\n1.txt\ncount.txt\nnotes\nstate.json")
}

func TestAChangedIgnoredFileIsOverwrittenOnlyIfChosen(t *testing.T) {
	t.Parallel()
	u := withIgnoredFiles(t)
	point := u.SavePoint("")
	u.Sh("echo KEY=2 >.env; rm notes/idea.md; echo newer >notes/newer.md")

	done := u.Do(workspacetest.Restore(point))
	u.Expect("cat .env notes/*", "KEY=2\nidea\nnewer")
	if options := done.Preview.Options; len(options) != 1 || options[0].Key != ".env" || options[0].Chosen {
		t.Errorf("got %+v", options)
	}

	u.Do(workspacetest.Restore(point).With("choices", map[git.Path]bool{".env": true}))
	u.Expect("cat .env", "KEY=1")
	u.Undo()
	u.Expect("cat .env", "KEY=2")
	u.Do(workspacetest.Restore(point).With("paths", []git.Path{".env"}))
	u.Expect("cat .env", "KEY=1")
}
