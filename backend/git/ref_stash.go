package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// StashRef is the ref whose reflog is the stash list.
const StashRef RefName = "refs/stash"

// Stash is one line of the stash list, with all that it takes to write it again.
// It is known by its id, because its position changes.
type Stash struct {
	ID      Hash    `json:"id"`
	Message RawText `json:"message"`
	Name    RawText `json:"name"`
	Email   RawText `json:"email"`
	// Time is in seconds since the Unix epoch, and Zone is as "+0100".
	Time int64  `json:"time"`
	Zone string `json:"zone"`
}

// WasMadeOn goes by the name that git puts at the start of the message.
func (s Stash) WasMadeOn(branch RefName) bool {
	origin, _, _ := strings.Cut(string(s.Message), ":")
	return origin == "WIP on "+branch.Short() || origin == "On "+branch.Short()
}

// Stashes lists the newest first.
func (r *RefReader) Stashes(ctx context.Context) ([]Stash, error) {
	reflog := filepath.Join(r.layout.commonDir, "logs", string(StashRef))
	if !exists(reflog) && !r.layout.HasReftable() {
		return []Stash{}, nil
	}
	out, err := r.git.Run(ctx, run.Command{
		Name: "log",
		Flags: slices.Concat(logFlags, []string{
			"--walk-reflogs", "--ignore-missing", "--date=raw", "--format=%H%x00%gs%x00%gn%x00%ge%x00%gd",
		}),
		Operands: []string{string(StashRef)},
	})
	stashes := []Stash{}
	for fields := range slices.Chunk(out.Records("\x00"), 5) {
		if len(fields) != 5 {
			return nil, fmt.Errorf("git log: unexpected stash %q", fields)
		}
		_, date, _ := strings.Cut(strings.TrimSuffix(fields[4], "}"), "{") // stash@{SECONDS ZONE}
		seconds, zone, _ := strings.Cut(date, " ")
		stash := Stash{
			ID:      Hash(fields[0]),
			Message: RawText(fields[1]),
			Name:    RawText(fields[2]),
			Email:   RawText(fields[3]),
			Zone:    zone,
		}
		stash.Time, _ = strconv.ParseInt(seconds, 10, 64) // git wrote it
		stashes = append(stashes, stash)
	}
	return stashes, err
}
