package github

import (
	"context"
	"slices"

	sdk "github.com/google/go-github/v92/github"

	"belay/backend/forge"
	"belay/backend/view/diff"
)

// splitByDiff sets apart the comments on lines that the server's own diff does not show. For one of
// those, it would refuse the whole review.
func (f *Forge) splitByDiff(ctx context.Context, number int, all []forge.LineComment) (inside, outside []forge.LineComment, _ error) {
	if len(all) == 0 {
		return nil, nil, nil
	}
	files, err := allPages(func(page sdk.ListOptions) ([]*sdk.CommitFile, *sdk.Response, error) {
		return f.client.PullRequests.ListFiles(ctx, f.owner, f.name, number, &page)
	})
	for _, comment := range all {
		showsIt := func(file *sdk.CommitFile) bool {
			return file.GetFilename() == string(comment.Path) && shows(file.GetPatch(), comment)
		}
		if slices.ContainsFunc(files, showsIt) {
			inside = append(inside, comment)
		} else {
			outside = append(outside, comment)
		}
	}
	return inside, outside, err
}

// shows is false for a file whose patch the server has left out as too large.
func shows(patch string, comment forge.LineComment) bool {
	for line := range diff.Parse([]byte(patch), diff.Options{}).Lines() {
		number := line.New
		if comment.Removed {
			number = line.Old
		}
		if number == comment.Line {
			return true
		}
	}
	return false
}
