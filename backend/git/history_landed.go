package git

import (
	"context"
	"crypto/sha256"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// Delta is the change from one commit to a later one.
type Delta struct{ Base, Tip Hash }

// Landed says which of the deltas a single commit has made again, as a squash, a rebase or
// a cherry-pick does. It looks among the commits that the tips reach, from a time on, so
// it does not matter what has changed since.
func (r *HistoryReader) Landed(ctx context.Context, deltas []Delta, tips []Hash, since int64) (map[Delta]bool, error) {
	wanted, err := r.PatchIDs(ctx, deltas)
	if err != nil {
		return nil, err
	}
	// A commit that makes a change again touches each of its paths, so one of them will do.
	paths := PathSet{}
	for _, patch := range wanted {
		if patch.firstPath != "" && !strings.Contains(string(patch.firstPath), "\n") {
			paths[patch.firstPath] = true
		}
	}
	candidates, err := r.commitsTouching(ctx, tips, slices.Collect(maps.Keys(paths)), since)
	if err != nil {
		return nil, err
	}
	made, err := r.PatchIDs(ctx, candidates)
	if err != nil {
		return nil, err
	}

	landed := map[Delta]bool{}
	for i, patch := range wanted {
		landed[deltas[i]] = patch.IsEmpty() || slices.Contains(made, patch)
	}
	return landed, nil
}

// commitsTouching leaves out merges and root commits.
func (r *HistoryReader) commitsTouching(ctx context.Context, tips []Hash, paths []Path, since int64) ([]Delta, error) {
	span := Range{Include: tips}
	if span.isEmpty() || len(paths) == 0 {
		return nil, nil
	}
	pathspecs := []string{"--"}
	for _, path := range paths {
		pathspecs = append(pathspecs, ":(literal)"+string(path))
	}
	const most = 1000
	out, err := r.git.Run(ctx, run.Command{
		Name: "rev-list",
		Flags: []string{
			"--full-history", "--min-parents=1", "--max-parents=1",
			"--max-count=" + strconv.Itoa(most), "--max-age=" + strconv.FormatInt(since, 10), "--stdin",
		},
		Stdin: io.MultiReader(span.input(), run.Records(pathspecs, '\n')),
	})
	var commits []Delta
	for _, id := range out.Records("\n") {
		commits = append(commits, Delta{Tip: Hash(id)})
	}
	return commits, err
}

// PatchID is the same for two deltas that add and remove the same lines in the same files,
// wherever in them. It is zero for one that changes nothing.
type PatchID struct {
	firstPath Path
	digest    [sha256.Size]byte
}

// IsEmpty reports whether the delta changes nothing.
func (id PatchID) IsEmpty() bool { return id.firstPath == "" }

// PatchIDs compares a delta that has no base with its commit's parent.
func (r *HistoryReader) PatchIDs(ctx context.Context, deltas []Delta) ([]PatchID, error) {
	return r.digestDeltas(ctx, deltas, "--raw", "--patch", "--unified=0", "--full-index")
}

// PathIDs is like [HistoryReader.PatchIDs], but goes only by which files change. It reads no
// file, and so is far quicker.
func (r *HistoryReader) PathIDs(ctx context.Context, deltas []Delta) ([]PatchID, error) {
	return r.digestDeltas(ctx, deltas, "--name-status")
}

func (r *HistoryReader) digestDeltas(ctx context.Context, deltas []Delta, format ...string) ([]PatchID, error) {
	if len(deltas) == 0 {
		return nil, nil
	}
	pairs := make([]string, len(deltas))
	for i, delta := range deltas {
		pairs[i] = strings.TrimSpace(string(delta.Tip + " " + delta.Base))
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
	ids := make([]PatchID, len(patches))
	for i, lines := range patches {
		ids[i] = patchIDOf(lines)
	}
	return ids, nil
}

func patchIDOf(lines []string) PatchID {
	if len(lines) == 0 {
		return PatchID{}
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
	return PatchID{firstPath: unquotePath(path), digest: sha256.Sum256([]byte(essence.String()))}
}
