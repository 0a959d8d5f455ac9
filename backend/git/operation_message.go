package git

import (
	"context"
	"strings"

	"belay/backend/git/internal/run"
)

// MessageSoFar returns the message that HEAD has earned at a stop in a rebase.
// Between two fixups git leaves a draft there, full of comments; then isDraft is
// set, and the message is the one that the draft stands for.
func (r *OperationReader) MessageSoFar(ctx context.Context, stop Stop, head Hash) (message string, isDraft bool, err error) {
	if message, err = r.history.RawMessage(ctx, head); err != nil {
		return "", false, err
	}
	// The list includes the one that has stopped.
	fixups := parseTodo(r.state.read("rebase-merge/current-fixups"))
	if len(fixups) < 2 || stop.Amends != head {
		return message, false, nil
	}
	if r.state.has("rebase-merge/message-fixup") && !stop.Current.TakesMessage {
		return r.state.readMessage("rebase-merge/message-fixup"), true, nil
	}
	out, err := r.git.Run(ctx, run.Command{Name: "stripspace", Flags: []string{"--strip-comments"}, Stdin: strings.NewReader(message)})
	return out.Line(), true, err
}
