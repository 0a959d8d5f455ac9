package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// MessageSoFar returns the message that HEAD has earned at a stop in a rebase.
// Between two fixups git leaves a draft there, full of comments; then isDraft is
// set, and the message is the one that the draft stands for.
func (r *Repository) MessageSoFar(ctx context.Context, stop Stop, head Hash) (message string, isDraft bool, err error) {
	if message, err = r.RawMessage(ctx, head); err != nil {
		return "", false, err
	}
	// The list includes the one that has stopped.
	fixups := parseTodo(r.readState("rebase-merge/current-fixups"))
	if len(fixups) < 2 || stop.Amends != head {
		return message, false, nil
	}
	if r.hasState("rebase-merge/message-fixup") && !stop.Current.TakesMessage {
		return r.readMessage("rebase-merge/message-fixup"), true, nil
	}
	out, err := r.git.Run(ctx, run.Command{Name: "stripspace", Flags: []string{"--strip-comments"}, Stdin: strings.NewReader(message)})
	return out.Line(), true, err
}

// MessageToCommit returns a commit's message in the encoding that git takes a new one to have.
func (r *Repository) MessageToCommit(ctx context.Context, id Hash) (string, error) {
	config, err := r.Config(ctx, `^i18n\.commitencoding$`)
	if err != nil {
		return "", err
	}
	encoding := "--encoding=" + cmp.Or(config.Get("i18n.commitencoding"), "UTF-8")
	out, err := r.git.Run(ctx, run.Command{
		Name: "log", Flags: slices.Concat(logFlags, []string{encoding, "--format=%B", "--max-count=1"}), Operands: []string{string(id)},
	})
	return strings.TrimRight(string(out.Stdout), "\n\x00"), err
}
