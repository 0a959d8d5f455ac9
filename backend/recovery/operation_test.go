package recovery_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/recovery"
)

func TestAFailedOperationStaysInTheJournalOnlyIfItChangedSomething(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	store := recovery.NewStore(repo.Open(), recovery.Options{})
	fail := func(script string) (recovery.ID, recovery.Aftermath) {
		entry := gittest.Must(store.Begin(t.Context(), recovery.Entry{Scope: recovery.Scope{Paths: []git.Path{"1.txt"}}}))
		repo.Sh(script)
		entry.Outcome = recovery.Failed
		return entry.ID, gittest.Must(store.End(t.Context(), entry, nil))
	}

	id, left := fail("git rev-parse HEAD >.git/ORIG_HEAD; echo unrelated >other.txt")
	if _, err := store.Journal.Entry(id); left.HalfDone || !errors.Is(err, recovery.ErrUnknownPoint) {
		t.Errorf("with nothing changed in its scope: %+v, %v", left, err)
	}

	id, left = fail("echo half >1.txt")
	if entry := gittest.Must(store.Journal.Entry(id)); !left.HalfDone || !entry.HalfDone {
		t.Errorf("with a file written: %+v, %+v", left, entry)
	}
}

func TestALostBranchIsRecordedEvenIfTheFilesCannotBeChecked(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 2)
	repo.Sh("git switch -qc topic; echo topic >topic.txt; git add -A; git commit -qm Topic; git switch -q main; echo edit >>1.txt")
	store := recovery.NewStore(repo.Open(), recovery.Options{})
	scope := recovery.Scope{Refs: []git.RefName{git.BranchRef("main")}, Paths: []git.Path{"1.txt"}}
	entry := gittest.Must(store.Begin(t.Context(), recovery.Entry{Scope: scope}))
	repo.Sh("echo formatted >>1.txt; git commit -qam Edit; git branch -qD topic")

	unreadable := errors.New("the preview's objects have gone")
	committing := &recovery.Committing{
		Paths:    scope.Paths,
		Recorded: func(context.Context, []git.Path) (map[git.Version]bool, error) { return nil, unreadable },
	}
	entry.Outcome = recovery.Completed
	left, err := store.End(t.Context(), entry, committing)
	if !errors.Is(err, unreadable) {
		t.Errorf("got %v", err)
	}
	notices := store.Timeline.Coverage().Losses
	if left.Loss == nil || len(notices) != 1 || notices[0].Loss.Names() != "topic" {
		t.Errorf("got %+v, and the notices %+v", left, notices)
	}
}

func TestWorkThatGoesAfterATransferIsNoticedDespiteALaterPoint(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	repo.Sh("echo first idea >during.txt; echo second idea >after.txt")
	store := recovery.NewStore(repo.Open(), recovery.Options{})
	entry := gittest.Must(store.Begin(t.Context(), recovery.Entry{}))
	entry.LeftQueue = true
	loseWhile := func(outcome recovery.Outcome, file string) {
		entry.Outcome = outcome
		if err := store.Update(t.Context(), entry); err != nil {
			t.Fatal(err)
		}
		repo.Sh("rm " + file)
		gittest.Must(store.SaveAutomatically(t.Context()))
	}
	loseWhile(recovery.Sending, "during.txt")
	loseWhile(recovery.Running, "after.txt")
	entry.Outcome = recovery.Completed
	gittest.Must(store.End(t.Context(), entry, nil))

	var names []string
	for _, notice := range store.Timeline.Coverage().Losses {
		names = append(names, notice.Loss.Names())
	}
	if !slices.Equal(names, []string{"after.txt", "during.txt"}) {
		t.Errorf("the notices name %q", names)
	}
}
