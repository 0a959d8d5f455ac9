package write

import (
	"context"
	"errors"
	"os"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// CheckMessage runs the commit-msg hook on a message that git will take without
// asking the hook itself. It returns the message as the hook left it.
func (w *Writer) CheckMessage(ctx context.Context, message string) (string, error) {
	file := w.stateFile("COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(message+"\n"), 0o644); err != nil {
		return "", err
	}
	out, err := w.git.Run(ctx, run.Command{
		Name: "hook run", Flags: []string{"--ignore-missing"}, Operands: []string{"commit-msg"}, Text: []string{"--", file},
	})
	if errors.Is(err, git.ErrFailed) {
		return "", ErrCommitRejected.With().Detailed(out.Stderr)
	} else if err != nil {
		return "", err
	}
	checked, err := os.ReadFile(file)
	return string(checked), err
}
