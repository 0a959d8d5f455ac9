package workspace

import "testing"

func TestTheGitLogDropsTheOldest(t *testing.T) {
	var log Log
	for n := range maxLogged + 1 {
		log.add(Command{ExitCode: n})
	}
	if kept := log.Commands(); len(kept) != maxLogged || kept[0].ExitCode != 1 {
		t.Errorf("it keeps %d, from number %d", len(kept), kept[0].ExitCode)
	}
}
