// Package gitlab is the adapter for GitLab, also on one's own server.
package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"
	"golang.org/x/time/rate"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/forge/wire"
	"belay/backend/git"
)

const (
	pageSize    = 100
	draftPrefix = "Draft: "
)

// Forge is a project on such a server.
type Forge struct {
	client *sdk.Client
	path   string
	// forks has the path of each project that a merge request has come from, by its id.
	forks sync.Map
}

// New takes the server's own address, and a path such as "group/subgroup/name".
func New(account wire.Account, path string) (forge.Forge, error) {
	client, err := sdk.NewClient("",
		sdk.WithBaseURL(account.API.String()),
		sdk.WithHTTPClient(account.Client()),
		sdk.WithoutRetries(), // they could repeat a write
		sdk.WithCustomLimiter(rate.NewLimiter(rate.Inf, 0)),
	)
	return &Forge{client: client, path: path}, err
}

func allPages[T any](read func(sdk.ListOptions) ([]T, *sdk.Response, error)) ([]T, error) {
	return forge.AllPages(func(page int) ([]T, int, error) {
		items, response, err := read(sdk.ListOptions{Page: int64(page), PerPage: pageSize})
		if err != nil {
			return nil, 0, err
		}
		return items, int(response.NextPage), nil
	})
}

// About implements [forge.Forge].
func (f *Forge) About(ctx context.Context) (forge.About, error) {
	user, _, err := f.client.Users.CurrentUser(sdk.WithContext(ctx))
	if err != nil {
		return forge.About{}, err
	}
	project, _, err := f.client.Projects.GetProject(f.path, nil, sdk.WithContext(ctx))
	if err != nil {
		return forge.About{}, err
	}
	parent := cmp.Or(project.ForkedFromProject, new(sdk.ForkParent))
	return forge.About{User: user.Username, Trunk: project.DefaultBranch, Parent: parent.PathWithNamespace}, nil
}

// List implements [forge.Forge].
func (f *Forge) List(ctx context.Context) (open []forge.PullRequest, _ error) {
	requests, err := allPages(func(page sdk.ListOptions) ([]*sdk.BasicMergeRequest, *sdk.Response, error) {
		options := &sdk.ListProjectMergeRequestsOptions{ListOptions: page, State: new("opened")}
		return f.client.MergeRequests.ListProjectMergeRequests(f.path, options, sdk.WithContext(ctx))
	})
	for _, request := range requests {
		pull, err := f.pullRequestOf(ctx, request)
		if err != nil {
			return nil, err
		}
		open = append(open, pull)
	}
	return open, err
}

// Get implements [forge.Forge].
func (f *Forge) Get(ctx context.Context, number int) (forge.PullRequest, error) {
	request, _, err := f.client.MergeRequests.GetMergeRequest(f.path, int64(number), nil, sdk.WithContext(ctx))
	if err != nil {
		return forge.PullRequest{}, err
	}
	pull, err := f.pullRequestOf(ctx, &request.BasicMergeRequest)
	pull.Body = asTyped(request.Description)
	return pull, err
}

var states = map[string]forge.State{"merged": forge.Merged, "closed": forge.Closed}

func (f *Forge) pullRequestOf(ctx context.Context, request *sdk.BasicMergeRequest) (pull forge.PullRequest, err error) {
	pull = forge.PullRequest{
		Number:  int(request.IID),
		Title:   strings.TrimPrefix(request.Title, draftPrefix),
		Head:    request.SourceBranch,
		Base:    request.TargetBranch,
		State:   cmp.Or(states[request.State], forge.Open),
		Draft:   request.Draft,
		URL:     request.WebURL,
		Author:  nameOf(request.Author),
		Commit:  git.Hash(request.SHA),
		Updated: *cmp.Or(request.UpdatedAt, new(time.Time)),
	}
	for _, reviewer := range request.Reviewers {
		pull.Reviewers = append(pull.Reviewers, nameOf(reviewer))
	}
	if request.SourceProjectID != request.TargetProjectID {
		pull.Fork, err = f.pathOfFork(ctx, request.SourceProjectID)
	}
	return pull, err
}

func nameOf(user *sdk.BasicUser) string { return cmp.Or(user, new(sdk.BasicUser)).Username }

func (f *Forge) pathOfFork(ctx context.Context, id int64) (string, error) {
	if path, isKnown := f.forks.Load(id); isKnown {
		return path.(string), nil
	}
	path := forge.LostFork
	project, _, err := f.client.Projects.GetProject(id, nil, sdk.WithContext(ctx))
	if err == nil {
		path = project.PathWithNamespace
	} else if !errors.Is(err, forge.ErrNotFound) {
		return "", err
	}
	f.forks.Store(id, path)
	return path, nil
}

// outcomes lacks those of a job that is yet to end.
var outcomes = map[string]forge.Outcome{
	"success":  forge.Passed,
	"skipped":  forge.Passed,
	"failed":   forge.Failed,
	"canceled": forge.Failed,
}

// Checks implements [forge.Forge].
func (f *Forge) Checks(ctx context.Context, commit git.Hash) (checks []forge.Check, _ error) {
	statuses, err := allPages(func(page sdk.ListOptions) ([]*sdk.CommitStatus, *sdk.Response, error) {
		return f.client.Commits.GetCommitStatuses(f.path, string(commit), &sdk.GetCommitStatusesOptions{ListOptions: page}, sdk.WithContext(ctx))
	})
	for _, status := range statuses {
		outcome := cmp.Or(outcomes[status.Status], forge.Pending)
		// A job that may fail, or that nobody need start, holds nothing up.
		if outcome == forge.Passed || !status.AllowFailure {
			checks = append(checks, forge.Check{Name: status.Name, Outcome: outcome, Summary: status.Description, URL: status.TargetURL})
		}
	}
	return checks, err
}

// Create implements [forge.Forge]. A fork's is made in the fork.
func (f *Forge) Create(ctx context.Context, proposal forge.Proposal) error {
	options := &sdk.CreateMergeRequestOptions{
		Title:        &proposal.Title,
		Description:  new(asText(proposal.Body)),
		SourceBranch: &proposal.Head,
		TargetBranch: &proposal.Base,
	}
	if proposal.IsDraft {
		options.Title = new(draftPrefix + proposal.Title)
	}
	if proposal.Fork != "" {
		target, _, err := f.client.Projects.GetProject(f.path, nil, sdk.WithContext(ctx))
		if err != nil {
			return err
		}
		options.TargetProjectID = &target.ID
	}
	_, _, err := f.client.MergeRequests.CreateMergeRequest(cmp.Or(proposal.Fork, f.path), options, sdk.WithContext(ctx))
	return err
}

// Retarget implements [forge.Forge].
func (f *Forge) Retarget(ctx context.Context, number int, base string) error {
	options := &sdk.UpdateMergeRequestOptions{TargetBranch: &base}
	_, _, err := f.client.MergeRequests.UpdateMergeRequest(f.path, int64(number), options, sdk.WithContext(ctx))
	return err
}

// Merge implements [forge.Forge]. Whether it makes a merge commit is the project's own setting.
func (f *Forge) Merge(ctx context.Context, pull forge.PullRequest, method forge.Method) error {
	if method == forge.ByRebase {
		return forge.ErrCannotRebase
	}
	options := &sdk.AcceptMergeRequestOptions{
		SHA:                      new(string(pull.Commit)),
		Squash:                   new(method == forge.BySquash),
		ShouldRemoveSourceBranch: new(false),
	}
	_, _, err := f.client.MergeRequests.AcceptMergeRequest(f.path, int64(pull.Number), options, sdk.WithContext(ctx))
	return f.asForbidden(err)
}

// asForbidden is for approving and merging, where the server answers 401 to a user who may not.
// Each follows a read with the same token.
func (f *Forge) asForbidden(err error) error {
	if !errors.Is(err, forge.ErrBadToken) {
		return err
	}
	return forge.ErrForbidden.With("host", f.client.BaseURL().Host).Detailed(fault.From(err).Detail)
}

// RefOf implements [forge.Forge].
func (*Forge) RefOf(number int) string { return fmt.Sprintf("refs/merge-requests/%d/head", number) }
