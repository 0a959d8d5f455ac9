// Package github is the adapter for GitHub, and its Enterprise servers.
package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	sdk "github.com/google/go-github/v92/github"

	"belay/backend/forge"
	"belay/backend/forge/wire"
	"belay/backend/git"
)

const pageSize = 100

// Forge is a repository on such a server. It uses GraphQL for what the REST API lacks, or has only one by one.
type Forge struct {
	client      *sdk.Client
	graph       *url.URL
	owner, name string
}

// API returns the address of the REST API of a server.
func API(server *url.URL) *url.URL {
	if server.Host == "github.com" || strings.HasSuffix(server.Host, ".ghe.com") {
		return &url.URL{Scheme: server.Scheme, Host: "api." + server.Host, Path: "/"}
	}
	return server.JoinPath("api/v3/")
}

// New takes an account at [API], and a path such as "owner/name".
func New(account wire.Account, path string) (forge.Forge, error) {
	address := account.API.String()
	client, err := sdk.NewClient(sdk.WithHTTPClient(account.Client()), sdk.WithURLs(&address, &address), sdk.WithDisableRateLimitCheck())
	owner, name, _ := strings.Cut(path, "/")
	return &Forge{client: client, graph: account.API.JoinPath("../graphql"), owner: owner, name: name}, err
}

func allPages[T any](read func(sdk.ListOptions) ([]T, *sdk.Response, error)) ([]T, error) {
	return forge.AllPages(func(page int) ([]T, int, error) {
		items, response, err := read(sdk.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, 0, err
		}
		return items, response.NextPage, nil
	})
}

// About implements [forge.Forge].
func (f *Forge) About(ctx context.Context) (forge.About, error) {
	user, _, err := f.client.Users.Get(ctx, "")
	if err != nil {
		return forge.About{}, err
	}
	repo, _, err := f.client.Repositories.Get(ctx, f.owner, f.name)
	return forge.About{User: user.GetLogin(), Trunk: repo.GetDefaultBranch(), Parent: repo.GetParent().GetFullName()}, err
}

// Get implements [forge.Forge].
func (f *Forge) Get(ctx context.Context, number int) (forge.PullRequest, error) {
	pull, _, err := f.client.PullRequests.Get(ctx, f.owner, f.name, number)
	found := forge.PullRequest{
		Number:  pull.GetNumber(),
		Title:   pull.GetTitle(),
		Head:    pull.GetHead().GetRef(),
		Base:    pull.GetBase().GetRef(),
		State:   forge.State(pull.GetState()),
		Draft:   pull.GetDraft(),
		URL:     pull.GetHTMLURL(),
		Author:  pull.GetUser().GetLogin(),
		Commit:  git.Hash(pull.GetHead().GetSHA()),
		Updated: pull.GetUpdatedAt().Time,
		Body:    pull.GetBody(),
	}
	if pull.GetMerged() {
		found.State = forge.Merged
	}
	if from := pull.GetHead().GetRepo().GetFullName(); from != pull.GetBase().GetRepo().GetFullName() {
		found.Fork = cmp.Or(from, forge.LostFork)
	}
	return found, err
}

// outcomes are by the conclusion of a check run, or the state of a status. Any other is a failure.
var outcomes = map[string]forge.Outcome{
	"":         forge.Pending,
	"pending":  forge.Pending,
	"expected": forge.Pending,
	"success":  forge.Passed,
	"neutral":  forge.Passed,
	"skipped":  forge.Passed,
}

func outcomeOf(state string) forge.Outcome {
	return cmp.Or(outcomes[strings.ToLower(state)], forge.Failed)
}

// Checks implements [forge.Forge]. They come as check runs, or in the older way as statuses.
func (f *Forge) Checks(ctx context.Context, commit git.Hash) (checks []forge.Check, _ error) {
	runs, err := allPages(func(page sdk.ListOptions) ([]*sdk.CheckRun, *sdk.Response, error) {
		found, response, err := f.client.Checks.ListCheckRunsForRef(ctx, f.owner, f.name, string(commit), &sdk.ListCheckRunsOptions{ListOptions: page})
		return found.GetCheckRuns(), response, err
	})
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		summary := strings.TrimSpace(run.GetOutput().GetTitle() + "\n" + run.GetOutput().GetSummary())
		checks = append(checks, forge.Check{Name: run.GetName(), Outcome: outcomeOf(run.GetConclusion()), Summary: summary, URL: run.GetHTMLURL()})
	}
	statuses, err := allPages(func(page sdk.ListOptions) ([]*sdk.RepoStatus, *sdk.Response, error) {
		found, response, err := f.client.Repositories.GetCombinedStatus(ctx, f.owner, f.name, string(commit), &page)
		return found.GetStatuses(), response, err
	})
	for _, s := range statuses {
		checks = append(checks, forge.Check{Name: s.GetContext(), Outcome: outcomeOf(s.GetState()), Summary: s.GetDescription(), URL: s.GetTargetURL()})
	}
	return checks, err
}

// Create implements [forge.Forge].
func (f *Forge) Create(ctx context.Context, proposal forge.Proposal) error {
	_, _, err := f.client.PullRequests.Create(ctx, f.owner, f.name, sdk.CreatePullRequest{
		Title: &proposal.Title,
		Body:  &proposal.Body,
		Head:  proposal.QualifiedHead(),
		Base:  proposal.Base,
		Draft: &proposal.IsDraft,
	})
	return err
}

// Retarget implements [forge.Forge].
func (f *Forge) Retarget(ctx context.Context, number int, base string) error {
	_, _, err := f.client.PullRequests.Edit(ctx, f.owner, f.name, number, &sdk.PullRequest{Base: &sdk.PullRequestBranch{Ref: &base}})
	return err
}

// Merge implements [forge.Forge].
func (f *Forge) Merge(ctx context.Context, pull forge.PullRequest, method forge.Method) error {
	options := &sdk.PullRequestOptions{SHA: string(pull.Commit), MergeMethod: string(method)}
	_, _, err := f.client.PullRequests.Merge(ctx, f.owner, f.name, pull.Number, "", options)
	return err
}

// RefOf implements [forge.Forge].
func (*Forge) RefOf(number int) string { return fmt.Sprintf("refs/pull/%d/head", number) }
