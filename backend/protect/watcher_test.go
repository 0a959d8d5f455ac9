package protect

import (
	"testing"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/recovery"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestOnePointServesBothTheEditsAndTheRefs(t *testing.T) {
	repo := gittest.WithCommits(t, 1).Open()
	tree := &worktree{Worktree: gittest.Must(repo.Worktrees(t.Context()))[0], store: recovery.NewStore(repo, recovery.Options{})}
	w := &watcher{anchor: tree.store, followUps: newFollowUps(nil), worktrees: map[string]*worktree{tree.ID(): tree}}
	tree.edits.due, w.refs.due = time.Now(), time.Now().Add(time.Hour)
	w.saveThose(t.Context(), delay.isDue)
	if tree.savedAt.IsZero() || w.refs.isWaiting() {
		t.Errorf("saved: %v, with %v; the refs still wait: %v", tree.savedAt, tree.err, w.refs.isWaiting())
	}
}
