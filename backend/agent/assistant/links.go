package assistant

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"belay/backend/git"
)

const maxLinks = 40

// Link is a word of an answer that names a commit, or else a file.
type Link struct {
	Text   string   `json:"text"`
	Commit git.Hash `json:"commit,omitempty"`
}

var (
	commitID = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)
	pathLike = regexp.MustCompile("`([^`\n]+)`|([\\w./-]*[./][\\w./-]*\\w)")
)

// findLinks checks each candidate against the repository, so that what a model made
// up leads nowhere. An answer is of use without links, so it reports no error.
func findLinks(ctx context.Context, repo *git.Repository, parts []Part) (links []Link) {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text + "\n")
	}
	ids := commitID.FindAllString(text.String(), maxLinks)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if commit, err := repo.Resolve(ctx, git.Revision(id)); err == nil {
			links = append(links, Link{Text: id, Commit: commit})
		}
	}
	candidates := pathLike.FindAllStringSubmatch(text.String(), -1)
	if len(candidates) == 0 {
		return links
	}
	files, _ := repo.Files(ctx)
	unlinked := git.NewPathSet(files)
	for _, match := range candidates {
		if path := git.Path(match[1] + match[2]); unlinked[path] {
			links = append(links, Link{Text: path.String()})
			delete(unlinked, path)
		}
	}
	return links
}
