package tools_test

import (
	"testing"

	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
)

func TestARenamedSecretStaysWithheldInTheNextProcess(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	repo.Sh(`echo A=1 >.env; git add -A; git commit -qm Secret; git mv .env settings.txt; git commit -qm Rename
		for n in $(seq 200); do printf 'commit refs/heads/old\ncommitter A <a@example.com> 1 +0000\ndata 0\n'; done | git fast-import --quiet`)
	cache := gittest.Repo{T: t, Dir: t.TempDir()}
	start := func() *agent {
		space := gittest.Must(workspace.Open(t.Context(), repo.Dir, workspace.Options{CacheDir: cache.Dir}))
		t.Cleanup(space.Close)
		return &agent{repo, space, tools.Table{Host: space.Host(plan.Proposer{}), Rules: defaultRules()}}
	}
	start().expectError("read_file", `{"filePath":"settings.txt"}`, policy.ErrSecret)
	cache.Expect("grep -l settings.txt renames-*.json | wc -l", "1")

	repo.Sh("git mv settings.txt later.txt; git commit -qm Again")
	start().expectError("read_file", `{"filePath":"later.txt"}`, policy.ErrSecret)
	cache.Sh("truncate -s 30 renames-*.json")
	start().expectError("read_file", `{"filePath":"later.txt"}`, policy.ErrSecret)
}

func TestAHugeFileIsRefusedBeforeGitReadsIt(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.Sh("truncate -s 100M huge.txt")
	a.expectError("get_diff", `{"filePath":"huge.txt"}`, policy.ErrTooLarge)
}
