package write

import (
	"errors"
	"io/fs"
	"os"

	"belay/backend/git"
	"belay/backend/platform/sharing/alter"
)

// A bisect is recorded as git records it, so that it can go on in a terminal. `git bisect` is
// not run, because it would check out a commit that no preview has shown.

// bisectFiles end with the one that says that a bisect is under way.
var bisectFiles = []string{
	"BISECT_EXPECTED_REV", "BISECT_ANCESTORS_OK", "BISECT_LOG", "BISECT_NAMES", "BISECT_RUN", "BISECT_TERMS",
	"BISECT_FIRST_PARENT", "BISECT_START",
}

// StartBisect records a new one, which has no marks yet.
func (w *OperationWriter) StartBisect(b git.Bisect) error {
	return errors.Join(
		w.writeState("BISECT_NAMES", "\n"),
		w.writeState("BISECT_LOG", "git bisect start\n"),
		w.writeState("BISECT_TERMS", b.BadTerm+"\n"+b.GoodTerm+"\n"),
		w.writeState("BISECT_START", string(b.Start)+"\n"),
	)
}

// LogBisect adds a mark to what `git bisect log` prints.
func (w *OperationWriter) LogBisect(term string, commit git.Hash) error {
	log, err := os.ReadFile(w.stateFile("BISECT_LOG"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return w.writeState("BISECT_LOG", string(log)+"git bisect "+term+" "+string(commit)+"\n")
}

// EndBisect removes its record, but for the refs.
func (w *OperationWriter) EndBisect() error {
	for _, name := range bisectFiles {
		if err := alter.Remove(w.stateFile(name)); err != nil {
			return err
		}
	}
	return nil
}
