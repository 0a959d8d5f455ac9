package github

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	sdk "github.com/google/go-github/v92/github"

	"belay/backend/forge"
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

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// shows is false for a file whose patch the server has left out as too large.
func shows(patch string, comment forge.LineComment) bool {
	return slices.ContainsFunc(hunkHeader.FindAllStringSubmatch(patch, -1), func(header []string) bool {
		if comment.Removed {
			return isInRange(comment.Line, header[1], header[2])
		}
		return isInRange(comment.Line, header[3], header[4])
	})
}

// isInRange takes one side of a hunk's header, where a count of one is left out.
func isInRange(line int, start, count string) bool {
	first, _ := strconv.Atoi(start) // it is all digits
	lines, err := strconv.Atoi(count)
	if err != nil {
		lines = 1
	}
	return first <= line && line < first+lines
}
