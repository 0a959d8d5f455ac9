package recovery_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/workspace/workspacetest"
)

// expectHappened takes the changed lines of each file, in order.
func expectHappened(u workspacetest.User, want string, ids ...recovery.ID) {
	u.T.Helper()
	ctx := u.T.Context()
	happening := gittest.Must(u.Space.Points.Timeline.Happened(ctx, ids))
	var words []string
	for _, file := range gittest.Must(happening.Files(ctx)) {
		words = append(words, file.Path.String())
		_, hunks, _ := strings.Cut(string(gittest.Must(happening.Patch(ctx, file.Change()))), "@@\n")
		words = append(words, slices.DeleteFunc(strings.Split(hunks, "\n"), func(line string) bool { return line == "" || line[0] == ' ' })...)
	}
	if got := strings.Join(words, " "); got != want {
		u.T.Errorf("got %q, want %q", got, want)
	}
}

func TestEachRowHasItsOwnChange(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	first := u.AgentDoes("turn", "echo one >>1.txt")
	u.Sh("echo mine >mine.txt")
	second := u.AgentDoes("turn", "echo two >>1.txt; rm 2.txt")
	expectHappened(u, "1.txt +one", first)
	expectHappened(u, "1.txt +one +two 2.txt -2", second, first)

	commit := u.Do(workspacetest.Commit("Work", "1.txt"))
	expectHappened(u, "1.txt +one +two", recovery.ID(commit.Result.RecoveryPoint))
	discard := u.Do(plan.NewRequest("discard", plan.Args{"paths": []string{"2.txt"}}))
	expectHappened(u, "2.txt +2", recovery.ID(discard.Result.RecoveryPoint))
	expectHappened(u, "mine.txt -mine", u.LossesAfter("rm mine.txt; echo other >other.txt")[0].ID)
}

func TestThinningKeepsWhoDidWhat(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	var turn recovery.ID
	for n := range 3 {
		u.LossesAfter(fmt.Sprintf("echo %d >mine-%d", n, n))
	}
	for n := range 3 {
		turn = u.AgentDoes("turn", fmt.Sprintf("echo %d >agent-%d", n, n))
	}
	u.LossesAfter("echo last >last")
	old := time.Now().Add(-48 * time.Hour).UTC().Format(time.RFC3339)
	u.Sh(`sed -i 's/"time":"[^"]*"/"time":"` + old + `"/' .git/belay/points/*`)
	u.Tidy(recovery.Retention{Age: 720 * time.Hour, Bytes: 1 << 30})

	if left := gittest.Must(u.Space.Points.Timeline.List()); len(left) != 3 || left[1].Edits.Count != 3 {
		t.Errorf("got %+v", left)
	}
	expectHappened(u, "agent-0 +0 agent-1 +1 agent-2 +2", turn)
}

func TestASearchSeesEveryName(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	point := u.AgentDoes("turn", "touch a{1..30} Zebra")
	if found := gittest.Must(u.Space.Points.Timeline.Find(t.Context(), "zeb")); !slices.Equal(found, []recovery.ID{point}) {
		t.Errorf("got %v", found)
	}
}

func TestATurnsDiffLeavesOutAnEditBetweenItsCalls(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("seq 20 >1.txt")
	first := u.AgentDoes("turn", "sed -i 1s/1/first/ 1.txt")
	u.Sh("sed -i 3s/3/mine/ 1.txt")
	expectHappened(u, "1.txt -1 +first -5 +second", first, u.AgentDoes("turn", "sed -i 5s/5/second/ 1.txt"))
}
