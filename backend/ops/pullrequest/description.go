package pullrequest

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/ops/state"
)

const (
	listedCommits    = 50
	maxTemplateBytes = 32 << 10
)

// templatePath matches where the three forges look for one.
var templatePath = regexp.MustCompile(
	`(?i)^((\.github|\.gitea|\.forgejo|docs)/)?pull_request_template(\.md|\.txt)?$|^\.gitlab/merge_request_templates/default\.md$`)

// usualMessage has the title of the oldest commit. Its description is made of the commits, and then
// the template that the base has.
func usualMessage(ctx context.Context, s *state.State, base git.Hash, newestFirst []git.Commit) (string, error) {
	text := newestFirst[0].Message()
	if len(newestFirst) > 1 {
		lines := []string{newestFirst[len(newestFirst)-1].Subject, ""}
		for _, each := range slices.Backward(newestFirst) {
			lines = append(lines, "- "+each.Subject)
		}
		text = strings.Join(lines, "\n")
	}
	tree, err := s.Scratch.Tree(ctx, base)
	if err != nil {
		return "", err
	}
	paths := tree.Paths()
	i := slices.IndexFunc(paths, func(path git.Path) bool { return templatePath.MatchString(string(path)) && tree[path].IsFile() })
	if i < 0 {
		return textOf(text)
	}
	template, err := s.Scratch.ReadBlob(ctx, tree[paths[i]].ID, maxTemplateBytes)
	if err != nil {
		return "", err
	}
	return textOf(strings.TrimSpace(text) + "\n\n" + strings.TrimPrefix(string(template), "\ufeff"))
}
