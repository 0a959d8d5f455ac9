//go:build unix

package watch

import (
	"testing"

	"belay/backend/git/gittest"
)

func TestChangesFromATerminalAreNoticed(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]Change{
		"echo edit >deep/er/file":                {Own: true},
		"git add deep":                           {Own: true},
		"git branch topic/new":                   {Refs: true},
		"git symbolic-ref HEAD refs/heads/other": {Own: true, Refs: true},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			repo := gittest.WithCommits(t, 1)
			repo.Write("deep/er/file", "")
			changes := listen(t, repo.Open())
			repo.Sh(script)
			changes.await(want)
		})
	}
}

func TestALinkedWorktreeHearsOfItsOwnFilesAndOfSharedRefs(t *testing.T) {
	t.Parallel()
	main := gittest.WithCommits(t, 1)
	main.Sh("git worktree add -q inner")
	linked := main.At("inner")
	changes := listen(t, linked.Open())

	linked.Sh("echo edit >count.txt")
	changes.await(Change{Own: true})
	main.Sh("git branch topic")
	changes.await(Change{Refs: true})
}

func TestAFolderThatIsNoLongerWhollyIgnoredIsWatched(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"git add --force dist/app.js", "git config --unset core.excludesFile"} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			repo := gittest.WithCommits(t, 1)
			repo.Write("dist/app.js", "")
			repo.Write(".git/belay/points/first.json", "")
			repo.Sh("echo dist >.git/rules; git config core.excludesFile $PWD/.git/rules")
			changes := listen(t, repo.Open())
			repo.Sh(script)
			changes.await(Change{Own: true})

			changes.settle(folder{repo})
			repo.Write("dist/app.js", "edited")
			changes.await(Change{Own: true})
		})
	}
}
