package git

import (
	"context"
	"regexp"
	"strings"

	"belay/backend/git/internal/run"
)

// MessageSoFar returns the message that HEAD has earned at a stop in a rebase. Mostly
// that is its [HistoryReader.RawMessage]. But between two fixups git commits a draft,
// full of comments; then isDraft is set, and the message is what the draft stands for.
func (r *OperationReader) MessageSoFar(ctx context.Context, stop Stop, head Hash) (message string, isDraft bool, err error) {
	message, err = r.history.RawMessage(ctx, head)
	if err != nil {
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
	out, err := r.git.Run(ctx, run.Command{
		Name:  "stripspace",
		Flags: []string{"--strip-comments"},
		Stdin: strings.NewReader(message),
	})
	return out.Line(), true, err
}

// conflictHint matches the comment that git ends a message with at a conflict. Any
// character can start a comment, and commit.cleanup can put scissors above it.
var conflictHint = regexp.MustCompile(`\n(\S+ -{24} >8 -{24}\n(.*\n){3})?\S+ Conflicts:\n(.+\n)+\n*\z`)

// Message is the draft without the list of conflicts that git adds to it.
func (s Stop) Message() string {
	return strings.TrimRight(conflictHint.ReplaceAllString(s.Draft+"\n", ""), "\n")
}
