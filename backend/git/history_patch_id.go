package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// Delta is the change from one commit to a later one.
type Delta struct{ Base, Tip Hash }

// patchID is the same for two deltas that add and remove the same lines in the same files,
// wherever in them. It is zero for one that changes nothing.
type patchID struct {
	firstPath Path
	digest    [sha256.Size]byte
}

func (id patchID) isEmpty() bool { return id.firstPath == "" }

func (r *HistoryReader) patchIDs(ctx context.Context, deltas []Delta) ([]patchID, error) {
	return r.digestDeltas(ctx, deltas, "--raw", "--patch", "--unified=0", "--full-index")
}

// pathIDs go only by which files change. They need no file read, and so are far quicker.
func (r *HistoryReader) pathIDs(ctx context.Context, deltas []Delta) ([]patchID, error) {
	return r.digestDeltas(ctx, deltas, "--name-status")
}

func (r *HistoryReader) digestDeltas(ctx context.Context, deltas []Delta, format ...string) ([]patchID, error) {
	if len(deltas) == 0 {
		return nil, nil
	}
	pairs := make([]string, len(deltas))
	for i, delta := range deltas {
		pairs[i] = string(delta.Tip + " " + delta.Base)
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:  "diff-tree",
		Flags: append([]string{"--stdin", "--always", "--root", "-r", "--no-renames", "--no-ext-diff", "--no-textconv"}, format...),
		Stdin: run.Records(pairs, '\n'),
	})
	if err != nil {
		return nil, err
	}

	var patches [][]string
	for _, line := range out.Records("\n") {
		if r.format.isFullID(line) { // each delta begins with its tip
			patches = append(patches, nil)
		} else if last := len(patches) - 1; last >= 0 {
			patches[last] = append(patches[last], line)
		}
	}
	ids := make([]patchID, len(patches))
	for i, lines := range patches {
		ids[i] = patchIDOf(lines)
	}
	return ids, nil
}

func patchIDOf(lines []string) patchID {
	if len(lines) == 0 {
		return patchID{}
	}
	var essence strings.Builder
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "Binary files "):
			essence.WriteString(lines[i-1] + "\n") // it names the blobs
		case strings.HasPrefix(line, ":"), strings.HasPrefix(line, "index "), strings.HasPrefix(line, "@@"):
			// These depend on what else the file holds.
		default:
			essence.WriteString(line + "\n")
		}
	}
	_, path, _ := strings.Cut(lines[0], "\t")
	return patchID{firstPath: unquotePath(path), digest: sha256.Sum256([]byte(essence.String()))}
}

// digests has one for each delta that has been read.
type digests map[Delta]patchID

type digester = func(context.Context, []Delta) ([]patchID, error)

// read fills in those that are missing.
func (d digests) read(ctx context.Context, deltas []Delta, digest digester) error {
	missing := map[Delta]bool{}
	for _, delta := range deltas {
		if _, isKnown := d[delta]; !isKnown {
			missing[delta] = true
		}
	}
	return d.readAll(ctx, slices.Collect(maps.Keys(missing)), digest)
}

// readAll halves a list that is too much for one run of git, down to the delta that is too large
// itself. That one, like any that a partial clone lacks, counts as unlike all others.
func (d digests) readAll(ctx context.Context, deltas []Delta, digest digester) error {
	ids, err := digest(ctx, deltas)
	switch {
	case errors.Is(err, ErrOutputTooLarge) && len(deltas) > 1:
		half := len(deltas) / 2
		return errors.Join(d.readAll(ctx, deltas[:half], digest), d.readAll(ctx, deltas[half:], digest))
	case errors.Is(err, ErrOutputTooLarge), errors.Is(err, ErrNotDownloaded):
		return nil
	case err != nil:
		return err
	}
	for i, id := range ids {
		d[deltas[i]] = id
	}
	return nil
}

func (d digests) areEqual(a, b Delta) bool {
	first, hasFirst := d[a]
	second, hasSecond := d[b]
	return hasFirst && hasSecond && first == second
}

// alike keeps the deltas that change something, and have the digest of one of the others.
func (d digests) alike(deltas, others []Delta) []Delta {
	isWanted := map[patchID]bool{}
	for _, other := range others {
		isWanted[d[other]] = !d[other].isEmpty()
	}
	return slices.DeleteFunc(slices.Clone(deltas), func(delta Delta) bool { return !isWanted[d[delta]] })
}
