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
	// Compare returns what makes the patches of a comparison.
	Compare(context.Context, *git.Repository, policy.Comparison) (policy.Patcher, error)
}

// Plain is the view of the user's own program, which sees everything.
type Plain struct{}

// Text implements [View].
func (Plain) Text(text string) string { return text }

// Compare implements [View].
func (Plain) Compare(_ context.Context, repo *git.Repository, c policy.Comparison) (policy.Patcher, error) {
	return func(ctx context.Context, file git.Change) (string, error) {
		patch, err := repo.Patch(ctx, git.PatchRequest{
			File:   file,
			From:   c.From,
			To:     c.To,
			Staged: c.Staged,
		})
		return string(patch), err
	}, nil
}

// Redacted is a model's view.
type Redacted struct {
	Policy   policy.Policy
	Past     *policy.Past
	Redactor policy.Redactor
}

// Text implements [View].
func (v Redacted) Text(text string) string { return v.Redactor.Redact(text) }

// Compare implements [View].
func (v Redacted) Compare(ctx context.Context, repo *git.Repository, c policy.Comparison) (policy.Patcher, error) {
	reader, err := v.Policy.Reader(ctx, repo, v.Past, c.From, c.To)
	if err != nil {
		return nil, err
	}
	return reader.Compare(ctx, c)
}
