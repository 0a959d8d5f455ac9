// Package forge is pull requests, as GitHub, GitLab and Gitea have them in common. An adapter for
// each is in a package below, and all pass the scenarios of forgetest.
package forge

import (
	"context"
	"strings"

	"belay/backend/git"
)

// Forge is one repository on a server. Each list is read to its end, and each error has a code of this package.
type Forge interface {
	About(context.Context) (About, error)
	// List returns the open pull requests.
	List(context.Context) ([]PullRequest, error)
	Get(ctx context.Context, number int) (PullRequest, error)
	Checks(context.Context, git.Hash) ([]Check, error)
	// Verdicts has each reviewer's last, by name.
	Verdicts(ctx context.Context, number int) (map[string]Decision, error)
	Threads(ctx context.Context, number int) ([]Thread, error)

	// Create, Review, Reply and Merge are called through [Once].
	Create(context.Context, Proposal) error
	Review(context.Context, PullRequest, Review) error
	Reply(ctx context.Context, pull PullRequest, to Thread, text string) error
	// Merge fails unless the pull request is still at its Commit.
	Merge(context.Context, PullRequest, Method) error
	Retarget(ctx context.Context, number int, base string) error
	Resolve(ctx context.Context, number int, thread Thread, isResolved bool) error

	// RefOf names the ref on the server that has a pull request's commits, also those of a fork.
	RefOf(number int) string
}

// About is what rarely changes.
type About struct {
	// User is whom the token belongs to.
	User string `json:"user"`
	// Trunk is the repository's default branch.
	Trunk string `json:"trunk"`
	// Parent is the path of the repository that it is a fork of, if any.
	Parent string `json:"parent"`
}

// Proposal is a pull request that is yet to be made.
type Proposal struct {
	// Fork is the path of the repository that has Head, if that is another.
	Fork       string
	Head, Base string
	Title      string
	Body       string
	IsDraft    bool
}

// QualifiedHead is OWNER:BRANCH for a fork's.
func (p Proposal) QualifiedHead() string {
	if owner, _, isFork := strings.Cut(p.Fork, "/"); isFork {
		return owner + ":" + p.Head
	}
	return p.Head
}

// Review is what a person publishes at once.
type Review struct {
	Verdict Verdict
	Text    string
	Lines   []LineComment
	// Reason is the text of a request for changes, also once that has been published. Some forges want it again.
	Reason string
}

// IsEmpty reports whether it has nothing to publish.
func (r Review) IsEmpty() bool { return r.Verdict == NoVerdict && r.Text == "" && len(r.Lines) == 0 }

// LineComment begins a thread. Its line counts in the pull request's commit, or if it is removed, in the base.
type LineComment struct {
	Path    git.Path `json:"path"`
	Line    int      `json:"line"`
	Removed bool     `json:"removed,omitempty"`
	Text    string   `json:"text"`
}

// Method is a way to merge.
type Method string

// Not every forge has each.
const (
	ByMerge  Method = "merge"
	BySquash Method = "squash"
	ByRebase Method = "rebase"
)

// AllPages calls read with 1, and then with each number that it returns, until that is zero.
func AllPages[T any](read func(page int) (items []T, next int, _ error)) (all []T, _ error) {
	for page := 1; ; {
		items, next, err := read(page)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if next <= page {
			return all, nil
		}
		page = next
	}
}
