package gitcall

import (
	"context"

	"belay/backend/agent/policy"
	"belay/backend/git"
)

// View is how much of a repository a caller may see.
type View interface {
	// Text passes a message, a name or an address.
	Text(string) string
	// Patcher returns what makes the patches between commits and the files on disk.
	Patcher(ctx context.Context, repo *git.Repository, commits ...git.Hash) (Patcher, error)
}

// Patcher returns one file's patch.
type Patcher func(context.Context, git.PatchRequest) (string, error)

// Plain is the view of the user's own program, which sees everything.
type Plain struct{}

// Text implements [View].
func (Plain) Text(text string) string { return text }

// Patcher implements [View].
func (Plain) Patcher(_ context.Context, repo *git.Repository, _ ...git.Hash) (Patcher, error) {
	return func(ctx context.Context, req git.PatchRequest) (string, error) {
		patch, err := repo.Patch(ctx, req)
		return string(patch), err
	}, nil
}

// Guarded is a model's view.
type Guarded struct {
	Policy policy.Policy
	Past   *policy.Past
}

// Text implements [View].
func (Guarded) Text(text string) string { return policy.Redact(text) }

// Patcher implements [View].
func (v Guarded) Patcher(ctx context.Context, repo *git.Repository, commits ...git.Hash) (Patcher, error) {
	guard, err := v.Policy.Guard(ctx, repo, v.Past, commits...)
	return guard.Patch, err
}
