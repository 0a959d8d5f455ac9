package compare

import (
	"bytes"
	"context"
	"maps"

	"belay/backend/git"
	"belay/backend/view/diff"
)

// converted compares the versions through the user's textconv program, if the file has one. Where
// that fails, the file is shown as it is stored.
func (c comparison) converted(ctx context.Context) (_ Result, isConverted bool) {
	if c.AsStored || diff.IsImage(string(c.File.Path)) {
		return Result{}, false
	}
	driver := textconvDrivers(ctx, c.repo, c.File.Path)[c.File.Path]
	if driver == "" {
		return Result{}, false
	}

	request := c.patchRequest()
	request.Driver = driver
	patch, err := c.repo.Patch(ctx, request)
	result := Result{Diff: diff.Parse(patch, diff.Options{MaxLineLength: c.line}), Driver: driver}
	result.Diff.Versions = "" // its lines are not the file's
	return result, err == nil && len(result.Diff.Hunks) > 0 && bytes.IndexByte(patch, 0) < 0
}

// textconvDrivers returns the driver of each of some files that has a textconv program.
func textconvDrivers(ctx context.Context, repo *git.Repository, paths ...git.Path) map[git.Path]string {
	programs, _ := repo.Config(ctx, `^diff\..+\.textconv$`) // the patch reports a broken config
	if len(programs) == 0 {
		return nil
	}
	drivers, _ := repo.Attributes(ctx, paths, "diff") // without them, files are shown as they are stored
	maps.DeleteFunc(drivers, func(_ git.Path, driver string) bool { return programs.Get("diff."+driver+".textconv") == "" })
	return drivers
}
