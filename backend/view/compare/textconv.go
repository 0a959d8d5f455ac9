package compare

import (
	"bytes"
	"context"

	"belay/backend/view/diff"
)

// converted compares the versions through the user's textconv program, if the file has one. Where
// that fails, the file is shown as it is stored.
func (c comparison) converted(ctx context.Context) (_ Result, isConverted bool) {
	if c.AsStored || diff.IsImage(string(c.File.Path)) {
		return Result{}, false
	}
	programs, _ := c.repo.Config(ctx, `^diff\..+\.textconv$`) // the patch reports a broken config
	if len(programs) == 0 {
		return Result{}, false
	}
	driver, err := c.repo.Attribute(ctx, c.File.Path, "diff")
	if err != nil || programs.Get("diff."+driver+".textconv") == "" {
		return Result{}, false
	}

	request := c.patchRequest()
	request.Driver = driver
	patch, err := c.repo.Patch(ctx, request)
	result := Result{Diff: diff.Parse(patch, diff.Options{MaxLineLength: c.line}), Driver: driver}
	result.Diff.Versions = "" // its lines are not the file's
	return result, err == nil && len(result.Diff.Hunks) > 0 && bytes.IndexByte(patch, 0) < 0
}
