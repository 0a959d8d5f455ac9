// Package gitea is the adapter for Gitea and Forgejo.
package gitea

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "gitea.dev/sdk"

	"belay/backend/forge"
	"belay/backend/forge/wire"
	"belay/backend/git"
)

// pageSize is the most that a server gives by default.
const pageSize = 50

// draftPrefix marks a draft, by default.
const draftPrefix = "WIP: "

// Forge is a repository on such a server.
type Forge struct {
	client      *sdk.Client
	owner, name string
}

// New takes the server's own address, and a path such as "owner/name".
func New(account wire.Account, path string) (forge.Forge, error) {
	// With no version, the library asks for none and assumes none. Forgejo counts in another way.
	client, err := sdk.NewClient(account.API.String(), sdk.SetHTTPClient(account.Client()), sdk.SetGiteaVersion(""))
	owner, name, _ := strings.Cut(path, "/")
	return &Forge{client: client, owner: owner, name: name}, err
}

func allPages[T any](read func(sdk.ListOptions) ([]T, *sdk.Response, error)) ([]T, error) {
	return forge.AllPages(func(page int) ([]T, int, error) {
		items, response, err := read(sdk.ListOptions{Page: page, PageSize: pageSize})
		if err != nil {
			return nil, 0, err
		}
		// Some lists have no links, and only say how long they are.
		total, _ := strconv.Atoi(response.Header.Get("X-Total-Count"))
		if response.Header.Get("Link") == "" && len(items) > 0 && len(items) < total && page*pageSize < total {
			return items, page + 1, nil
		}
		return items, response.NextPage, nil
	})
}

func nameOf(user *sdk.User) string { return cmp.Or(user, new(sdk.User)).UserName }

// About implements [forge.Forge].
func (f *Forge) About(ctx context.Context) (forge.About, error) {
	user, _, err := f.client.Users.GetMyUserInfo(ctx)
	if err != nil {
		return forge.About{}, err
	}
	repo, _, err := f.client.Repositories.GetRepo(ctx, f.owner, f.name)
	if err != nil {
		return forge.About{}, err
	}
	return forge.About{User: user.UserName, Trunk: repo.DefaultBranch, Parent: cmp.Or(repo.Parent, new(sdk.Repository)).FullName}, nil
}

// List implements [forge.Forge].
func (f *Forge) List(ctx context.Context) (open []forge.PullRequest, _ error) {
	pulls, err := allPages(func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
		return f.client.PullRequests.ListRepoPullRequests(ctx, f.owner, f.name, sdk.ListPullRequestsOptions{ListOptions: page, State: sdk.StateOpen})
	})
	for _, pull := range pulls {
		if pull != nil { // it stands for one that the server could not read
			open = append(open, pullRequestOf(pull))
		}
	}
	return open, err
}

// Get implements [forge.Forge].
func (f *Forge) Get(ctx context.Context, number int) (forge.PullRequest, error) {
	pull, _, err := f.client.PullRequests.GetPullRequest(ctx, f.owner, f.name, int64(number))
	if err != nil {
		return forge.PullRequest{}, err
	}
	found := pullRequestOf(pull)
	found.Body = pull.Body
	return found, nil
}

func pullRequestOf(pull *sdk.PullRequest) forge.PullRequest {
	head := cmp.Or(pull.Head, new(sdk.PRBranchInfo))
	base := cmp.Or(pull.Base, new(sdk.PRBranchInfo))
	found := forge.PullRequest{
		Number:  int(pull.Index),
		Title:   strings.TrimPrefix(pull.Title, draftPrefix),
		Head:    head.Name,
		Base:    base.Ref,
		State:   forge.State(pull.State),
		Draft:   pull.Draft,
		URL:     pull.HTMLURL,
		Author:  nameOf(pull.Poster),
		Commit:  git.Hash(head.Sha),
		Updated: *cmp.Or(pull.Updated, new(time.Time)),
	}
	if pull.HasMerged {
		found.State = forge.Merged
	}
	if head.RepoID != base.RepoID {
		found.Fork = cmp.Or(head.Repository, &sdk.Repository{FullName: forge.LostFork}).FullName
	}
	for _, reviewer := range pull.RequestedReviewers {
		found.Reviewers = append(found.Reviewers, nameOf(reviewer))
	}
	return found
}

var outcomes = map[sdk.StatusState]forge.Outcome{sdk.StatusPending: forge.Pending, sdk.StatusError: forge.Failed, sdk.StatusFailure: forge.Failed}

// Checks implements [forge.Forge].
func (f *Forge) Checks(ctx context.Context, commit git.Hash) (checks []forge.Check, _ error) {
	statuses, err := allPages(func(page sdk.ListOptions) ([]*sdk.Status, *sdk.Response, error) {
		return f.client.Repositories.ListStatuses(ctx, f.owner, f.name, string(commit), sdk.ListStatusesOption{ListOptions: page})
	})
	// A check has a status for each time that it has reported.
	slices.SortFunc(statuses, func(a, b *sdk.Status) int { return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(b.ID, a.ID)) })
	for _, status := range slices.CompactFunc(statuses, func(a, b *sdk.Status) bool { return a.Context == b.Context }) {
		outcome := cmp.Or(outcomes[status.State], forge.Passed)
		checks = append(checks, forge.Check{Name: status.Context, Outcome: outcome, Summary: status.Description, URL: status.TargetURL})
	}
	return checks, err
}

// Create implements [forge.Forge].
func (f *Forge) Create(ctx context.Context, proposal forge.Proposal) error {
	options := sdk.CreatePullRequestOption{Head: proposal.QualifiedHead(), Base: proposal.Base, Title: proposal.Title, Body: proposal.Body}
	if proposal.IsDraft {
		options.Title = draftPrefix + options.Title
	}
	_, _, err := f.client.PullRequests.CreatePullRequest(ctx, f.owner, f.name, options)
	return err
}

// Retarget implements [forge.Forge].
func (f *Forge) Retarget(ctx context.Context, number int, base string) error {
	_, _, err := f.client.PullRequests.EditPullRequest(ctx, f.owner, f.name, int64(number), sdk.EditPullRequestOption{Base: base})
	return err
}

// Merge implements [forge.Forge].
func (f *Forge) Merge(ctx context.Context, pull forge.PullRequest, method forge.Method) error {
	options := sdk.MergePullRequestOption{Style: sdk.MergeStyle(method), HeadCommitId: string(pull.Commit), DeleteBranchAfterMerge: new(false)}
	_, _, err := f.client.PullRequests.MergePullRequest(ctx, f.owner, f.name, int64(pull.Number), options)
	return err
}

// RefOf implements [forge.Forge].
func (*Forge) RefOf(number int) string { return fmt.Sprintf("refs/pull/%d/head", number) }
