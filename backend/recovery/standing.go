package recovery

import (
	"iter"
	"slices"

	"belay/backend/git/write"
)

// Latest returns this worktree's newest entry, or the zero entry.
func (s *Store) Latest() (Entry, error) { return s.latest(isOf(s.repo.WorktreeID())) }

func (s *Store) latest(isWanted func(worktree string) bool) (Entry, error) {
	for entry, err := range s.journal.all() {
		if err != nil || isWanted(entry.Worktree) {
			return entry, err
		}
	}
	return Entry{}, nil
}

// standing yields this worktree's entries that are not undone, newest first. It
// passes over the undos themselves.
func (s *Store) standing() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		undone := map[ID]bool{}
		for entry, err := range s.journal.all() {
			switch {
			case err != nil:
				yield(Entry{}, err)
				return
			case entry.Worktree != s.repo.WorktreeID(), undone[entry.Root()], undone[entry.ID]:
			case entry.Undoes != "":
				undone[entry.Undoes] = undone[entry.Undoes] || entry.Outcome == Completed
			case !yield(entry, nil):
				return
			}
		}
	}
}

// Undoable yields the operations that Undo takes back, in that order.
func (s *Store) Undoable() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for entry, err := range s.standing() {
			if entry.Continues == "" && (len(entry.Pushes) > 0 || !entry.Scope.isEmpty()) && !yield(entry, err) {
				return
			}
		}
	}
}

// Unfinished returns the newest entry that left the given stop, or with none,
// any stop. It is zero if there is none, as when it all began in a terminal.
func (s *Store) Unfinished(stop string) (Entry, error) {
	for entry, err := range s.standing() {
		isUnfinished := entry.Outcome == Stopped || entry.Outcome == Interrupted
		if err != nil || isUnfinished && (stop == "" || entry.Stop == stop) {
			return entry, err
		}
	}
	return Entry{}, nil
}

// PushesOf lists all that an operation has changed on servers, in order, over all its entries.
func (s *Store) PushesOf(first Entry) ([]write.Push, error) {
	entries, err := s.stepsOf(first)
	var pushes []write.Push
	for _, entry := range entries {
		pushes = append(pushes, entry.Pushes...)
	}
	return pushes, err
}

// stepsOf lists an operation's entries, oldest first, except a step that was undone alone.
func (s *Store) stepsOf(first Entry) ([]Entry, error) {
	var later []Entry
	undone := map[ID]bool{}
	for entry, err := range s.journal.all() {
		if err != nil {
			return nil, err
		}
		if entry.ID <= first.ID {
			break
		}
		switch {
		case undone[entry.ID]:
		case entry.Undoes != "":
			undone[entry.Undoes] = undone[entry.Undoes] || entry.Outcome == Completed
		case entry.Continues == first.ID:
			later = append(later, entry)
		}
	}
	slices.Reverse(later)
	return append([]Entry{first}, later...), nil
}
