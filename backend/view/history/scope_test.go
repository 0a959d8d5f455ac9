package history_test

import (
	"slices"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/graph"
	"belay/backend/view/history"
)

func TestAHistoryHasOnlyItsScope(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`commit() { git commit -q --allow-empty -m $1; }
		commit root
		for name in merged local remote; do git switch -qc $name main; commit $name; done
		git update-ref refs/remotes/origin/remote HEAD; git switch -q main; git merge -q --no-ff merged -m merge; git branch -qD merged remote`)
	all := history.NewHistories(repo.Open())
	for want, scope := range map[string]history.Scope{
		"local merge merged remote root": history.AllRefs,
		"local merge merged root":        {Only: "local"},
		"merge merged remote root":       {Only: "chosen", Chosen: []git.RefName{"refs/remotes/origin/remote"}},
		"merge root":                     {Only: "chosen", FirstParent: true},
	} {
		if got := strings.Join(slices.Sorted(strings.FieldsSeq(subjects(t, all.Of(scope)))), " "); got != want {
			t.Errorf("%+v: got %s", scope, got)
		}
	}
}

func TestAnAgentsCommitIsKnownByItsAddressAlone(t *testing.T) {
	t.Parallel()
	for want, commit := range map[string]git.Commit{
		"":        {Author: "Claude Monet", Email: "claude@example.com", Body: "Thanks to noreply@anthropic.com"},
		"Claude":  {Email: "me@example.com", Body: "Why.\n\nCo-Authored-By: Claude <noreply@anthropic.com>"},
		"Copilot": {Email: "198982749+Copilot@users.noreply.github.com"},
	} {
		if got := history.Decorate(git.Head{}, nil).Row(commit, graph.Row{}).Agent; got != want {
			t.Errorf("%+v: got %q", commit, got)
		}
	}
}
