package branches

import (
	"context"
	"errors"
	"maps"
	"slices"

	"belay/backend/git"
)

// searched is how many of the main branch's newest commits a squash is looked for among.
const searched = 5000

// changes remembers what deltas change. That never goes out of date.
type changes struct{ paths, patches digests }

// landings has, for each delta that has landed, the commits of the main branch that made it again.
type landings map[git.Delta][]git.Hash

// landed does not mind what has changed on the main branch since.
func (c *changes) landed(ctx context.Context, repo *git.Repository, deltas []git.Delta, trunk git.Trunk) (landings, error) {
	commits, err := commitsSince(ctx, repo, deltas, trunk)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	if c.paths == nil {
		*c = changes{paths: digests{}, patches: digests{}}
	}
	// Only two that change the same files need their lines compared.
	if err := c.paths.read(ctx, slices.Concat(deltas, commits), repo.PathIDs); err != nil {
		return nil, err
	}
	deltas = c.paths.alike(deltas, commits)
	commits = c.paths.alike(commits, deltas)
	if err := c.patches.read(ctx, slices.Concat(deltas, commits), repo.PatchIDs); err != nil {
		return nil, err
	}

	var matches []match
	var sides []git.Delta
	for _, delta := range c.patches.alike(deltas, commits) {
		for _, commit := range c.patches.alike(commits, []git.Delta{delta}) {
			m := match{delta: delta, commit: commit}
			matches = append(matches, m)
			sides = append(sides, m.before(), m.after())
		}
	}
	if err := c.patches.read(ctx, sides, repo.PatchIDs); err != nil {
		return nil, err
	}

	landed := landings{}
	for _, m := range matches {
		if !c.patches.areEqual(m.before(), m.after()) || slices.Contains(landed[m.delta], m.commit.Tip) {
			continue
		}
		// A change that was made before the branch began has been reverted since, and is new again.
		later, err := repo.Walk(ctx, git.WalkRequest{Range: git.Between(m.delta.Tip, m.commit.Tip), Limit: 1})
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
type match struct{ delta, commit git.Delta }

func (m match) before() git.Delta { return git.Delta{Base: m.delta.Base, Tip: m.commit.Base} }

func (m match) after() git.Delta { return git.Delta{Base: m.delta.Tip, Tip: m.commit.Tip} }

// commitsSince lists the main branch's commits that may be newer than one of some deltas.
func commitsSince(ctx context.Context, repo *git.Repository, deltas []git.Delta, trunk git.Trunk) (commits []git.Delta, _ error) {
	if len(deltas) == 0 {
		return nil, nil
	}
	recent := git.WalkRequest{Range: git.Range{Include: trunk.Tips()}}
	// Most branches began lately, and a long walk is slow.
	var oldest git.Hash
	for _, limit := range []int{100, searched} {
		recent.Limit = limit
		nodes, err := repo.Walk(ctx, recent)
		if err != nil {
			return nil, err
		}
		if oldest = oldestBase(deltas, nodes); oldest != "" {
			break
		}
	}
	recent.Limit = searched
	recent.Exclude = []git.Hash{oldest}
	nodes, err := repo.Walk(ctx, recent)
	for _, node := range nodes {
		if len(node.Parents) == 1 {
			commits = append(commits, git.Delta{Base: node.Parents[0], Tip: node.ID})
		}
	}
	return commits, err
}

// oldestBase returns the last of some nodes at which a delta leaves them, or nothing if one
// leaves from further back.
func oldestBase(deltas []git.Delta, nodes []git.Node) (oldest git.Hash) {
	unmet := map[git.Hash]bool{}
	for _, delta := range deltas {
		unmet[delta.Base] = true
	}
	for _, delta := range deltas {
		delete(unmet, delta.Tip)
	}
	for _, node := range nodes {
		if unmet[node.ID] {
			delete(unmet, node.ID)
			oldest = node.ID
		}
	}
	if len(unmet) > 0 {
		return ""
	}
	return oldest
}

// digests has one for each delta that has been read.
type digests map[git.Delta]git.PatchID

type digester = func(context.Context, []git.Delta) ([]git.PatchID, error)

// read fills in those that are missing.
func (d digests) read(ctx context.Context, deltas []git.Delta, digest digester) error {
	missing := map[git.Delta]bool{}
	for _, delta := range deltas {
		if _, isKnown := d[delta]; !isKnown {
			missing[delta] = true
		}
	}
	return d.readAll(ctx, slices.Collect(maps.Keys(missing)), digest)
}

// readAll halves a list that is too much for one run of git, down to the delta that is too large
// itself. That one, like any that a partial clone lacks, counts as unlike all others.
func (d digests) readAll(ctx context.Context, deltas []git.Delta, digest digester) error {
	ids, err := digest(ctx, deltas)
	switch {
	case errors.Is(err, git.ErrOutputTooLarge) && len(deltas) > 1:
		half := len(deltas) / 2
		return errors.Join(d.readAll(ctx, deltas[:half], digest), d.readAll(ctx, deltas[half:], digest))
	case errors.Is(err, git.ErrOutputTooLarge), errors.Is(err, git.ErrNotDownloaded):
		return nil
	case err != nil:
		return err
	}
	for i, id := range ids {
		d[deltas[i]] = id
	}
	return nil
}

func (d digests) areEqual(a, b git.Delta) bool {
	first, hasFirst := d[a]
	second, hasSecond := d[b]
	return hasFirst && hasSecond && first == second
}

// alike keeps the deltas that change something, and have the digest of one of the others.
func (d digests) alike(deltas, others []git.Delta) []git.Delta {
	isWanted := map[git.PatchID]bool{}
	for _, other := range others {
		isWanted[d[other]] = !d[other].IsEmpty()
	}
	return slices.DeleteFunc(slices.Clone(deltas), func(delta git.Delta) bool { return !isWanted[d[delta]] })
}
