package gitlab

import (
	"context"
	"slices"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"belay/backend/forge"
	"belay/backend/view/diff"
)

// changes is the server's own diff of a merge request, by which it places a comment.
type changes struct {
	refs  sdk.MergeRequestDiffRefs
	files []*sdk.MergeRequestDiff
}

func (f *Forge) changesOf(ctx context.Context, number int) (changes, error) {
	request, _, err := f.client.MergeRequests.GetMergeRequest(f.path, int64(number), nil, sdk.WithContext(ctx))
	if err != nil {
		return changes{}, err
	}
	files, err := allPages(func(page sdk.ListOptions) ([]*sdk.MergeRequestDiff, *sdk.Response, error) {
		options := &sdk.ListMergeRequestDiffsOptions{ListOptions: page}
		return f.client.MergeRequests.ListMergeRequestDiffs(f.path, int64(number), options, sdk.WithContext(ctx))
	})
	return changes{refs: request.DiffRefs, files: files}, err
}

// positionOf names a renamed file by both paths, and an unchanged line by both numbers.
func (c changes) positionOf(comment forge.LineComment) *sdk.PositionOptions {
	path := string(comment.Path)
	file := &sdk.MergeRequestDiff{OldPath: path} // the list may have been cut short
	if i := slices.IndexFunc(c.files, func(file *sdk.MergeRequestDiff) bool { return file.NewPath == path }); i >= 0 {
		file = c.files[i]
	}
	position := &sdk.PositionOptions{
		PositionType: new("text"),
		BaseSHA:      &c.refs.BaseSha,
		StartSHA:     &c.refs.StartSha,
		HeadSHA:      &c.refs.HeadSha,
		OldPath:      &file.OldPath,
		NewPath:      &path,
	}
	if comment.Removed {
		position.OldLine = new(int64(comment.Line))
		return position
	}
	position.NewLine = new(int64(comment.Line))
	// The server leaves out a diff that is too large.
	if before, isUnchanged := lineBefore(file.Diff, comment.Line); isUnchanged && file.Diff != "" {
		position.OldLine = new(int64(before))
	}
	return position
}

// lineBefore returns the number that a line had before a patch, unless that has added it.
func lineBefore(patch string, number int) (before int, isUnchanged bool) {
	before = number
	for line := range diff.Parse([]byte(patch), diff.Options{}).Lines() {
		if line.New == number {
			return line.Old, line.Old != 0
		}
		if line.New > number {
			break
		}
		if line.Old == 0 {
			before--
		}
		if line.New == 0 {
			before++
		}
	}
	return before, true
}
