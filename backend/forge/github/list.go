package github

import (
	"cmp"
	"context"
	"time"

	"belay/backend/forge"
	"belay/backend/git"
)

const listQuery = `query List($owner: String!, $name: String!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: OPEN, first: 50, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        number title url isDraft updatedAt author { login }
        headRefName headRefOid baseRefName isCrossRepository headRepository { nameWithOwner }
        reviewRequests(first: 20) { nodes { requestedReviewer { ... on User { login } } } }
        latestOpinionatedReviews(first: 20) { nodes { state } }
        commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }
      }
    }
  }
}`

type listed struct {
	Number                   int
	Title, URL               string
	IsDraft                  bool
	UpdatedAt                time.Time
	Author                   actor
	HeadRefName, BaseRefName string
	HeadRefOid               git.Hash
	IsCrossRepository        bool
	HeadRepository           struct{ NameWithOwner string }
	ReviewRequests           connection[struct{ RequestedReviewer actor }]
	LatestOpinionatedReviews connection[struct{ State string }]
	Commits                  connection[struct{ Commit checked }]
}

type checked struct{ StatusCheckRollup *struct{ State string } }

// List implements [forge.Forge]. It has each one's checks and verdict too.
func (f *Forge) List(ctx context.Context) (open []forge.PullRequest, _ error) {
	type data struct {
		Repository struct{ PullRequests connection[listed] }
	}
	pick := func(d data) connection[listed] { return d.Repository.PullRequests }
	nodes, err := allNodes(ctx, f, listQuery, variables{"owner": f.owner, "name": f.name}, pick)
	for _, node := range nodes {
		open = append(open, node.pullRequest())
	}
	return open, err
}

func (l listed) pullRequest() forge.PullRequest {
	pull := forge.PullRequest{
		Number:  l.Number,
		Title:   l.Title,
		Head:    l.HeadRefName,
		Base:    l.BaseRefName,
		State:   forge.Open,
		Draft:   l.IsDraft,
		URL:     l.URL,
		Checks:  forge.NoChecks,
		Author:  l.Author.Login,
		Commit:  l.HeadRefOid,
		Updated: l.UpdatedAt,
	}
	if l.IsCrossRepository {
		pull.Fork = cmp.Or(l.HeadRepository.NameWithOwner, forge.LostFork)
	}
	for _, node := range l.Commits.Nodes {
		if rollup := node.Commit.StatusCheckRollup; rollup != nil {
			pull.Checks = outcomeOf(rollup.State)
		}
	}
	for _, node := range l.ReviewRequests.Nodes {
		pull.Reviewers = append(pull.Reviewers, node.RequestedReviewer.Login)
	}
	var said []forge.Decision
	for _, node := range l.LatestOpinionatedReviews.Nodes {
		said = append(said, forge.Decision{Verdict: verdicts[node.State]})
	}
	pull.Verdict = forge.VerdictOf(said)
	return pull
}
