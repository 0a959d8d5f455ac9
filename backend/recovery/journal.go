package recovery

import (
	"errors"
	"iter"
	"path/filepath"
	"slices"

	"belay/backend/git/write"
)

// Journal answers what has been done in a worktree, and what of that still stands. Its
// entries are written by [Store.Begin] and [Store.End].
type Journal struct {
	worktree string
	// entries are those of all worktrees.
	entries records[Entry]
}

func journalIn(dir, worktree string) *Journal {
	entries := records[Entry]{
		dir:     filepath.Join(dir, "journal"),
		version: journalVersion,
		migrate: (*Entry).migrate,
	}
	return &Journal{worktree: worktree, entries: entries}
}

// Entry reads the operation that the point id was saved for.
func (j *Journal) Entry(id ID) (Entry, error) { return j.entries.read(id) }

// find returns nil if the point was saved for no operation.
func (j *Journal) find(id ID) (*Entry, error) {
	entry, err := j.entries.read(id)
	if errors.Is(err, ErrUnknownPoint) {
		return nil, nil
	}
	return &entry, err
}

// Latest returns this worktree's newest entry, or the zero entry.
func (j *Journal) Latest() (Entry, error) { return j.latest(onlyWorktree(j.worktree)) }

func (j *Journal) latest(isWanted worktreeFilter) (Entry, error) {
	for entry, err := range j.entries.all() {
		if err != nil || isWanted(entry.Worktree) {
			return entry, err
		}
	}
	return Entry{}, nil
}

// Undoable yields the first entry of each operation that Undo takes back, in that order.
func (j *Journal) Undoable() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for entry, err := range j.notUndone() {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			canBeUndone := len(entry.Pushes) > 0 || !entry.Scope.IsEmpty()
			if entry.Continues != "" || !canBeUndone {
				continue
			}
			if !yield(entry, nil) {
				return
			}
		}
	}
}

// Unfinished returns the newest entry that left the given stop, or with none,
// any stop. It is zero if there is none, as when it all began in a terminal.
func (j *Journal) Unfinished(stop string) (Entry, error) {
	for entry, err := range j.notUndone() {
		if err != nil {
			return Entry{}, err
		}
		isUnfinished := entry.Outcome == Stopped || entry.Outcome == Interrupted
		if isUnfinished && (stop == "" || entry.Stop == stop) {
			return entry, nil
		}
	}
	return Entry{}, nil
}

// PushesOf lists all that an operation has changed on servers, in order, over all its entries.
func (j *Journal) PushesOf(first Entry) ([]write.Push, error) {
	entries, err := j.entriesOf(first)
	if err != nil {
		return nil, err
	}
	var pushes []write.Push
	for _, entry := range entries {
		pushes = append(pushes, entry.Pushes...)
	}
	return pushes, nil
}

// notUndone yields this worktree's entries that no undo has taken back, newest first. It
// passes over the undos themselves, and ends with the first error.
func (j *Journal) notUndone() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		undone := undoneEntries{}
		for entry, err := range j.entries.all() {
			if err != nil {
				yield(Entry{}, err)
				return
			}
			if entry.Worktree != j.worktree || undone.covers(entry) {
				continue
			}
			if entry.Undoes != "" {
				undone.note(entry)
				continue
			}
			if !yield(entry, nil) {
				return
			}
		}
	}
}

// IsUndone reports whether an undo has taken back the entry of a point, and still stands.
func (j *Journal) IsUndone(id ID) bool {
	undone := undoneEntries{}
	for entry, err := range j.entries.all() {
		if err != nil || entry.ID <= id {
			break
		}
		if entry.Undoes != "" && !undone[entry.ID] {
			undone.note(entry)
		}
	}
	return undone[id]
}

// entriesOf lists an operation's entries, oldest first, except a later one that was
// undone by itself.
func (j *Journal) entriesOf(first Entry) ([]Entry, error) {
	var entries []Entry
	undone := undoneEntries{}
	for entry, err := range j.entries.all() {
		if err != nil {
			return nil, err
		}
		if entry.ID <= first.ID {
			break
		}
		switch {
		case undone[entry.ID]:
			// If it is an undo, what it took back stands again.
		case entry.Undoes != "":
			undone.note(entry)
		case entry.Continues == first.ID:
			entries = append(entries, entry)
		}
	}
	entries = append(entries, first)
	slices.Reverse(entries)
	return entries, nil
}

// everyIDOf lists the ids of all an operation's entries, undone or not, oldest first.
func (j *Journal) everyIDOf(root ID) ([]ID, error) {
	var ids []ID
	for entry, err := range j.entries.all() {
		if err != nil {
			return nil, err
		}
		if entry.ID <= root {
			break
		}
		if entry.Continues == root {
			ids = append(ids, entry.ID)
		}
	}
	ids = append(ids, root)
	slices.Reverse(ids)
	return ids, nil
}

// undoneEntries is what some undos took back. The journal is read from its newest entry
// on, so an undo is noted before its target is met.
type undoneEntries map[ID]bool

// note counts only an undo that completed.
func (u undoneEntries) note(undo Entry) {
	if undo.Outcome == Completed {
		u[undo.Undoes] = true
	}
}

// covers reports whether an entry was undone, by itself or with its whole operation.
func (u undoneEntries) covers(entry Entry) bool { return u[entry.ID] || u[entry.Root()] }
