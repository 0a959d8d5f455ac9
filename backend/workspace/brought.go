package workspace

import (
	"context"
	"slices"

	"belay/backend/git"
)

// Brought is what a fetch changed among the remote branches.
type Brought struct {
	// Grown has the main branch and the current one's upstream, if they got commits.
	Grown []Growth `json:"grown"`
	// Moved counts the other branches that did.
	Moved int `json:"moved"`
	New   int `json:"new"`
	Gone  int `json:"gone"`
}

// Growth is a remote branch's new commits.
type Growth struct {
	Name    git.RawText `json:"name"`
	Commits int         `json:"commits"`
}

// broughtSince compares the refs with those before a fetch. branch is the current one.
func broughtSince(ctx context.Context, repo *git.Repository, before git.Refs, remotes git.Remotes, branch git.RefName) (Brought, error) {
	brought := Brought{Grown: []Growth{}}
	after, err := repo.Refs(ctx)
	if err != nil || slices.Equal(before, after) {
		return brought, err
	}
	named := []git.RefName{repo.Trunk(ctx, after, remotes).Upstream.Name, remotes.Tracking(remotes.Upstream(branch))}
	earlier := map[git.RefName]git.Hash{}
	for _, ref := range before {
		if ref.Name.Kind() == git.RemoteBranch {
			earlier[ref.Name] = ref.Commit
		}
	}

	for _, ref := range after {
		old := earlier[ref.Name]
		delete(earlier, ref.Name)
		switch {
		case ref.Name.Kind() != git.RemoteBranch, old == ref.Commit:
		case old == "":
			brought.New++
		default:
			count := 0
			if slices.Contains(named, ref.Name) {
				if count, err = repo.Count(ctx, git.Between(old, ref.Commit)); err != nil {
					return Brought{}, err
				}
			}
			if source, _ := remotes.Source(ref.Name); count > 0 {
				brought.Grown = append(brought.Grown, Growth{Name: git.RawText(source.Ref.Short()), Commits: count})
			} else {
				brought.Moved++
			}
		}
	}
	brought.Gone = len(earlier)
	return brought, nil
}
