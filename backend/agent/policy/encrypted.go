package policy

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"belay/backend/git"
)

// maxRulesBytes bounds a .gitattributes or a .gitignore file.
const maxRulesBytes = 4 << 20

// encryptingFilter matches the filters of git-crypt, transcrypt, git-agecrypt and their like.
var encryptingFilter = regexp.MustCompile(`filter=\S*(?:crypt|sops|strongbox|vault)`)

// mayEncrypt looks for such a filter in the attributes files. Asking git about every
// path is slow, and few repositories need it.
func mayEncrypt(repo *git.Repository, paths []git.Path) bool {
	if encryptingFilter.Match(repo.PrivateAttributes()) {
		return true
	}
	return slices.ContainsFunc(paths, func(path git.Path) bool {
		if !strings.HasSuffix(string(path), ".gitattributes") {
			return false
		}
		attributes, err := readPlainFile(repo.Root(), path, maxRulesBytes)
		return err != nil || encryptingFilter.Match(attributes) // git reads a missing one from the index
	})
}

// findEncrypted notes the paths that git stores encrypted. On disk they are plain text.
func (r *Reader) findEncrypted(ctx context.Context, paths []git.Path) error {
	if !r.mayEncrypt {
		return nil
	}
	filters, err := r.repo.Attributes(ctx, paths, "filter")
	for path, filter := range filters {
		if encryptingFilter.MatchString("filter=" + filter) {
			r.encrypted[path] = true
		}
	}
	return err
}
