// Package policy decides what a model may see.
package policy

import (
	"context"
	"regexp"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/sensitive"
)

// Reasons to withhold a file's content.
const (
	ErrSecret     fault.Code = "secret_withheld"
	ErrNotSharing fault.Code = "content_not_shared"
)

// Policy guards the content of one repository's files. Names and commit
// messages are not content.
type Policy struct {
	ShareContent bool
}

// Lineage finds the earlier names of a file.
type Lineage interface {
	FormerPaths(ctx context.Context, commit git.Hash, path git.Path) ([]git.Path, error)
}

// CheckFile fails unless the model may read file as of commit. A file that was
// renamed or copied from a secret one is still secret.
func (p Policy) CheckFile(ctx context.Context, lineage Lineage, commit git.Hash, file git.Change) error {
	if !p.ShareContent {
		return ErrNotSharing
	}
	if slices.ContainsFunc(file.Paths(), sensitive.IsSecret) {
		return ErrSecret.With("path", file.Path)
	}
	for _, path := range file.Paths() {
		former, err := lineage.FormerPaths(ctx, commit, path)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(former, sensitive.IsSecret) {
			return ErrSecret.With("path", file.Path)
		}
	}
	return nil
}

var privateKey = regexp.MustCompile(`-----(BEGIN|END) [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----`)

// CheckContent fails if content shows a private key, whatever its file is called.
func CheckContent(path git.Path, content []byte) error {
	if privateKey.Match(content) {
		return ErrSecret.With("path", path)
	}
	return nil
}

var email = regexp.MustCompile(`<[^<>\s@]+@[^<>\s@]+>|[\pL\d._%+-]+@[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}`)

// WithoutEmails removes the addresses from a commit message or an author's name.
func WithoutEmails(text string) string { return email.ReplaceAllString(text, "[email]") }
