package workspace

import (
	"slices"
	"testing"

	"belay/backend/git/write"
)

func overfullLog() *Log {
	log := new(Log)
	for range maxLogged + 1 {
		log.add(write.Record{})
	}
	return log
}

func TestTheGitLogDropsTheOldest(t *testing.T) {
	if kept := overfullLog().After(0); len(kept) != maxLogged || kept[0].Number != 2 {
		t.Errorf("it keeps %d, from number %d", len(kept), kept[0].Number)
	}
}

func TestTheGitLogGivesOnlyWhatItsReaderLacks(t *testing.T) {
	log := overfullLog()
	for after, want := range map[int][]Command{
		maxLogged - 1: {{Number: maxLogged}, {Number: maxLogged + 1}},
		maxLogged + 1: {},
	} {
		// Nil would reach the window as null.
		if got := log.After(after); got == nil || !slices.Equal(got, want) {
			t.Errorf("after %d: got %#v, want %v", after, got, want)
		}
	}
}
