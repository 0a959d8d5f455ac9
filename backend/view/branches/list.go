package branches

import (
	"context"

	"belay/backend/git"
)

// Listed is a local branch as `belay branches --json` prints it.
type Listed struct {
	Name git.RawText `json:"name"`
	// Upstream is empty if it has none. Ahead and Behind count against that, as of the last fetch.
	Upstream git.RawText `json:"upstream"`
	Ahead    int         `json:"ahead"`
	Behind   int         `json:"behind"`
	// Gone is set if its upstream has been deleted.
	Gone   bool        `json:"gone"`
	Merged bool        `json:"merged"`
	Parent git.RawText `json:"parent"`
	// Worktree is the folder in which it is checked out, if any.
	Worktree git.Path `json:"worktree"`
}

// List describes the local branches, in the order of their names.
func (s *Surveyor) List(ctx context.Context, repo *git.Repository) ([]Listed, error) {
	facts, err := ReadFacts(ctx, repo)
	if err != nil {
		return nil, err
	}
	survey, err := s.Survey(ctx, repo, facts)
	if err != nil {
		return nil, err
	}
	summaries, err := repo.RefSummaries(ctx)
	if err != nil {
		return nil, err
	}
	summaryOf := map[git.RefName]git.RefSummary{}
	for _, summary := range summaries {
		summaryOf[summary.Name] = summary
	}

	list := []Listed{}
	for _, branch := range survey.Branches {
		summary := summaryOf[branch.Name]
		list = append(list, Listed{
			Name:     git.RawText(branch.Name.Short()),
			Upstream: git.RawText(summary.Upstream.Short()),
			Ahead:    summary.Ahead,
			Behind:   summary.Behind,
			Gone:     summary.UpstreamGone,
			Merged:   branch.Merged,
			Parent:   git.RawText(branch.Parent.Short()),
			Worktree: summary.Worktree,
		})
	}
	return list, nil
}
