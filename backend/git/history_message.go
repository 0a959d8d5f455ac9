package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// utf8Encoding is what git assumes of a commit, or a config, that names no encoding.
const utf8Encoding = "UTF-8"

// RawMessage returns a commit's message in UTF-8, with its lines as they were written.
// [Commit.Message] does not keep those, because git joins the lines of a subject.
func (r *HistoryReader) RawMessage(ctx context.Context, id Hash) (string, error) {
	message, err := r.readMessage(ctx, id, utf8Encoding)
	return message.text, err
}

// RawMessages reads many raw messages with one run of git. The keys are full ids.
func (r *HistoryReader) RawMessages(ctx context.Context, ids ...Hash) (map[Hash]string, error) {
	messages, err := r.readMessages(ctx, ids, utf8Encoding)
	if err != nil {
		return nil, err
	}
	texts := make(map[Hash]string, len(messages))
	for _, message := range messages {
		texts[message.commit] = message.text
	}
	return texts, nil
}

// MessageToCommit returns a raw message for git to commit again, and not for a person
// to read. It is in the encoding of i18n.commitEncoding, which git takes a new message
// to have, and so need not be UTF-8.
func (r *HistoryReader) MessageToCommit(ctx context.Context, id Hash) (string, error) {
	config, err := r.config.Config(ctx, `^i18n\.commitencoding$`)
	if err != nil {
		return "", err
	}
	message, err := r.readMessage(ctx, id, cmp.Or(config.Get("i18n.commitencoding"), utf8Encoding))
	return message.text, err
}

// MessageEncoding returns the encoding that a commit's message is stored in, which
// can differ from the one that the config now names.
func (r *HistoryReader) MessageEncoding(ctx context.Context, id Hash) (string, error) {
	message, err := r.readMessage(ctx, id, utf8Encoding)
	return message.storedEncoding, err
}

type commitMessage struct {
	commit         Hash
	storedEncoding string
	// text is in the encoding that was asked for, without its last line breaks.
	text string
}

// readMessage also takes a short id, as a todo list has.
func (r *HistoryReader) readMessage(ctx context.Context, id Hash, encoding string) (commitMessage, error) {
	messages, err := r.readMessages(ctx, []Hash{id}, encoding)
	if err != nil {
		return commitMessage{}, err
	}
	if len(messages) == 0 {
		return commitMessage{}, ErrUnknownRevision.With("revision", id)
	}
	return messages[0], nil
}

func (r *HistoryReader) readMessages(ctx context.Context, ids []Hash, encoding string) ([]commitMessage, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	for _, id := range ids {
		// Git would stop reading at an empty line, and answer for HEAD instead.
		if id == "" || id[0] == '-' {
			return nil, ErrUnsafeValue.With("value", id)
		}
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:  "log",
		Flags: slices.Concat(logFlags, []string{"--encoding=" + encoding, "--format=%H%n%e%n%B", "--no-walk=unsorted", "--stdin"}),
		Stdin: run.Records(ids, '\n'),
	})
	if err != nil {
		return nil, err
	}
	var messages []commitMessage
	for _, record := range out.Records("\x00") {
		fields := strings.SplitN(record, "\n", 3)
		if len(fields) != 3 {
			return nil, fmt.Errorf("git log: unexpected record %q", record)
		}
		messages = append(messages, commitMessage{
			commit:         Hash(fields[0]),
			storedEncoding: cmp.Or(fields[1], utf8Encoding),
			text:           strings.TrimRight(fields[2], "\n"),
		})
	}
	return messages, nil
}
