package git

import (
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// Deltas compares changes, and remembers what each one does, which never goes out of date.
type Deltas struct{ paths, patches digests }

// NewDeltas knows of none yet.
func NewDeltas() *Deltas { return &Deltas{paths: digests{}, patches: digests{}} }

// Landings has, for each delta that has landed, the commits that made it again.
type Landings map[Delta][]Hash

// Landed says which of the deltas one of some commits has made again, as a squash, a rebase or
// a cherry-pick does. It does not matter what has changed since.
func (d *Deltas) Landed(ctx context.Context, repo *Repository, deltas, commits []Delta) (Landings, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	// Only two that change the same files need their lines compared.
	if err := d.paths.read(ctx, slices.Concat(deltas, commits), repo.pathIDs); err != nil {
		return nil, err
	}
	deltas = d.paths.alike(deltas, commits)
	commits = d.paths.alike(commits, deltas)
	if err := d.patches.read(ctx, slices.Concat(deltas, commits), repo.patchIDs); err != nil {
		return nil, err
	}

	var matches []match
	var sides []Delta
	for _, delta := range d.patches.alike(deltas, commits) {
		for _, commit := range d.patches.alike(commits, []Delta{delta}) {
			m := match{delta: delta, commit: commit}
			matches = append(matches, m)
			sides = append(sides, m.before(), m.after())
		}
	}
	if err := d.patches.read(ctx, sides, repo.patchIDs); err != nil {
		return nil, err
	}

	landed := Landings{}
	for _, m := range matches {
		if !d.patches.areEqual(m.before(), m.after()) || slices.Contains(landed[m.delta], m.commit.Tip) {
			continue
		}
		// A change that was made before the branch began has been reverted since, and is new again.
		later, err := repo.Walk(ctx, WalkRequest{Range: Between(m.delta.Tip, m.commit.Tip), Limit: 1})
		if err != nil {
			return nil, err
		}
		if len(later) > 0 {
			landed[m.delta] = append(landed[m.delta], m.commit.Tip)
		}
	}
	return landed, nil
}

// match is a delta, and a commit that adds and removes the same lines. It may do so in another
// part of the file. If it is the same change, the two differ after it just as they did before.
type match struct{ delta, commit Delta }

func (m match) before() Delta { return Delta{Base: m.delta.Base, Tip: m.commit.Base} }

func (m match) after() Delta { return Delta{Base: m.delta.Tip, Tip: m.commit.Tip} }

// Candidates lists the commits that the tips reach, from a time on, which may have made one of
// the deltas again. It leaves out merges and root commits.
func (d *Deltas) Candidates(ctx context.Context, repo *Repository, deltas []Delta, tips []Hash, since int64) ([]Delta, error) {
	if err := d.paths.read(ctx, deltas, repo.pathIDs); err != nil {
		return nil, err
	}
	// A commit that makes a change again touches each of its paths, so one of them will do.
	pathspecs := map[string]bool{}
	for _, delta := range deltas {
		if path := string(d.paths[delta].firstPath); path != "" && !strings.Contains(path, "\n") {
			pathspecs[":(literal)"+path] = true
		}
	}
	span := Range{Include: tips}
	if span.isEmpty() || len(pathspecs) == 0 {
		return nil, nil
	}

	const most = 1000
	out, err := repo.git.Run(ctx, run.Command{
		Name: "rev-list",
		Flags: []string{
			"--full-history", "--min-parents=1", "--max-parents=1", "--no-commit-header", "--format=%P %H",
			"--max-count=" + strconv.Itoa(most), "--max-age=" + strconv.FormatInt(since, 10), "--stdin",
		},
		Stdin: io.MultiReader(span.input(), strings.NewReader("--\n"), run.Records(slices.Collect(maps.Keys(pathspecs)), '\n')),
	})
	var commits []Delta
	for _, line := range out.Records("\n") {
		parent, id, _ := strings.Cut(line, " ")
		commits = append(commits, Delta{Base: Hash(parent), Tip: Hash(id)})
	}
	return commits, err
}

// IsEmpty reports whether a delta is known to change nothing.
func (d *Deltas) IsEmpty(delta Delta) bool {
	id, isKnown := d.paths[delta]
	return isKnown && id.isEmpty()
}
