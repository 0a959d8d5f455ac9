package probe_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/settings"
	"belay/backend/view/probe"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func take(repo gittest.Repo, adjust func(*probe.Limits)) (probe.Result, error) {
	limits := settings.Defaults().Probe.Limits()
	adjust(&limits)
	return probe.Run(repo.T.Context(), func(ctx context.Context, maxBytes int) (git.Porcelain, error) {
		return git.Probe(ctx, repo.Dir, maxBytes)
	}, limits)
}

func TestCountsAreGitsOwnHoweverFewEntriesFit(t *testing.T) {
	t.Parallel()
	gittest.EachAwkward(t, func(t *testing.T, _ string, repo gittest.Repo) {
		want := repo.Sh(`git -c core.quotePath=true status --porcelain=v2 --renames -uall --ignore-submodules=none | awk '/^#/ {next} {all++} /^u/ {c++} /^\?/ {n++}
			/^[12] [^.]/ {s++} /^[12] .[^.]/ {u++} END {print all+0, c+0, s+0, u+0, n+0}'`)
		for _, adjust := range []func(*probe.Limits){
			func(l *probe.Limits) { l.MaxPathRecords = 1 }, func(l *probe.Limits) { l.MaxResultBytes = 400 },
		} {
			var limits probe.Limits
			s := gittest.Must(take(repo, func(l *probe.Limits) { adjust(l); limits = *l }))
			got := fmt.Sprint(s.TotalPaths, s.ConflictCount, s.StagedCount, s.UnstagedCount, s.UntrackedCount)
			if text := gittest.Must(json.Marshal(s)); got != want || len(text) > limits.MaxResultBytes || len(s.Entries) > limits.MaxPathRecords ||
				len(s.Entries)+s.OmittedPaths != s.TotalPaths || s.Truncated != (s.OmittedPaths > 0) {
				t.Errorf("got %s, want the counts %s", text, want)
			}
		}
	})
}

func TestAFailureHasNoCountsAndNoPath(t *testing.T) {
	t.Parallel()
	repo, slow, broken := gittest.WithCommits(t, 1), gittest.WithCommits(t, 1), gittest.WithCommits(t, 1)
	slow.Sh("echo '* filter=slow' >.gitattributes; git config filter.slow.clean 'sleep 600'; echo 2 >1.txt")
	broken.Write(".git/index", "broken")
	for want, test := range map[error]struct {
		repo   gittest.Repo
		adjust func(*probe.Limits)
	}{
		probe.ErrTimeout:        {slow, func(l *probe.Limits) { l.TimeoutMs = 50 }},
		probe.ErrOutputTooLarge: {repo, func(l *probe.Limits) { l.MaxGitStdoutBytes = 10 }},
		probe.ErrResultTooLarge: {repo, func(l *probe.Limits) { l.MaxResultBytes = 10 }},
		probe.ErrNoWorktree:     {repo.At(".."), func(*probe.Limits) {}},
		probe.ErrFailed:         {broken, func(*probe.Limits) {}},
	} {
		if s, err := take(test.repo, test.adjust); !errors.Is(err, want) || s.Status != "" || strings.Contains(err.Error(), "/") {
			t.Errorf("got %+v and %v, want %v", s, err, want)
		}
	}
}
