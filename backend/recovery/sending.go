package recovery

import "context"

// MarkSending records that a running operation is about to leave the queue for as long
// as a server takes, so that it is not taken for a crash.
func (s *Store) MarkSending(ctx context.Context, id ID) error {
	return change(ctx, s, s.journal, id, func(entry *Entry) { entry.Outcome = Sending })
}
